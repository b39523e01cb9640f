"""Reading all the request files of a command before any is acted on."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reviewchain.documents.options import GatherOptions
from reviewchain.documents.reading import DOCUMENT_ENDINGS
from reviewchain.files import read_request
from reviewchain.local.private_stack import private_settings
from reviewchain.schemas.account import Account
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.job import content_hash, id_from
from reviewchain.schemas.request import ReviewRequest


@dataclass(frozen=True)
class RequestFile:
    path: str
    request: ReviewRequest
    content_hash: str
    # If it was gathered from documents
    account: Account | None = None

    @property
    def id(self) -> str:
        """The request's own id, or one that is the same whenever the content is."""
        return self.request.review_id or id_from(self.content_hash)


def read_requests(paths: Sequence[str]) -> list[RequestFile]:
    """Each distinct request once. Raises one `InputError` for all that is wrong with them."""
    files: dict[str, RequestFile] = {}
    errors: list[InputError] = []
    for path in dict.fromkeys(paths):
        try:
            request = read_request(path)
        except InputError as error:
            errors.append(_as_document(path) if _is_document(path) else error)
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


def requests_to_run(
    paths: Sequence[str], options: GatherOptions, *, stand_in: bool, dry_run: bool
) -> list[RequestFile]:
    """With a reference, the paths are one application's documents; without, each is a request."""
    if not options.reference:
        requests = read_requests(paths)
        if options != GatherOptions(options.reference):
            message = (
                "--policies, --positions, --notes, --earlier, --address, --proposal and the like are "
                "for documents. A request holds its own: edit it, or name the documents and --reference."
            )
            raise InputError(ErrorCode.INVALID_REQUEST, message)
        return requests
    if request := next((path for path in paths if path == "-" or path.lower().endswith(".json")), None):
        message = (
            f"{request} is a request, which holds its own reference. Leave out --reference, or that file."
        )
        raise InputError(ErrorCode.INVALID_REQUEST, message)
    from reviewchain.cli.inputs.folder_request import gather_aloud

    # A missing key is better found before the reading than after.
    private_settings(calls_api=not (stand_in or dry_run))
    # A dry run lists the files itself.
    gathered = gather_aloud(paths, options, list_files=not dry_run)
    return [RequestFile(", ".join(paths), gathered.request, content_hash(gathered.request), gathered.account)]


def _is_document(name: str) -> bool:
    """Notepad may save a request as request.json.txt, which is still to be read as a request."""
    path = Path(name)
    with suppress(OSError, ValueError):
        if path.suffix.lower() in DOCUMENT_ENDINGS and path.is_file():
            with path.open("rb") as file:
                start = file.read(16)
            return b"{" not in start or start.startswith((b"{\\rtf", b"PK"))
        return path.is_dir()
    return False


def _as_document(path: str) -> InputError:
    message = (
        f"{path} is a directory or a document, not a request. Give it to `reviewchain run` or "
        "`reviewchain gather` with the application's reference, such as `--reference 26/00412/F`."
    )
    return InputError(ErrorCode.UNREADABLE_FILE, message)
