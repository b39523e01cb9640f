"""Reading all the request files of a command before any is acted on."""

from collections.abc import Sequence
from dataclasses import dataclass

from reviewchain.files import read_request
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.job import content_hash
from reviewchain.schemas.request import ReviewRequest


@dataclass(frozen=True)
class RequestFile:
    path: str
    request: ReviewRequest
    content_hash: str

    @property
    def id(self) -> str:
        """The request's own id, or one that is the same whenever the content is."""
        return self.request.review_id or f"rev_{self.content_hash[:20]}"


def read_requests(paths: Sequence[str]) -> list[RequestFile]:
    """Each distinct request once. Raises one `InputError` for all that is wrong with them."""
    files: dict[str, RequestFile] = {}
    errors: list[InputError] = []
    for path in dict.fromkeys(paths):
        try:
            request = read_request(path)
        except InputError as error:
            errors.append(error)
            continue
        file = RequestFile(path, request, content_hash(request))
        first = files.setdefault(file.id, file)
        if first.content_hash != file.content_hash:
            message = (
                f"{first.path} and {path} have the same review_id, {file.id}, and different content. "
                "Give each an id of its own."
            )
            errors.append(InputError(ErrorCode.ID_CONFLICT, message))
    if errors:
        raise InputError(errors[0].code, "\n".join(map(str, errors)))
    return list(files.values())
