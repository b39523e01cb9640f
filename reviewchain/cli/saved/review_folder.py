"""One review's folder under `run`'s --out. What a person has changed there is never lost."""

import os
import shlex
from contextlib import suppress
from pathlib import Path

from reviewchain.cli.output import as_json
from reviewchain.cli.saved.findings import accept_findings
from reviewchain.cli.saved.formats import Formats
from reviewchain.cli.saved.review_files import read_review
from reviewchain.cli.saved.siblings import Contents, Receipt, Siblings
from reviewchain.files import read_request
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.review import ReviewResult
from reviewchain.schemas.usage import STAND_IN_MODEL


class ReviewFolder:
    def __init__(self, out: Path, review_id: str, *, stand_in: bool) -> None:
        self.path = out / review_id
        self._siblings = Siblings(self.path / "review.json")
        self._files = [self._siblings.review, *self._siblings.reports.values(), self._siblings.request]
        self._stand_in = stand_in

    def files(self) -> list[Path]:
        """Those that exist, review.json first."""
        return list(filter(Path.exists, self._files))

    def review(self) -> ReviewResult | None:
        """As the folder has it, with any corrections."""
        with suppress(InputError):
            return read_review(str(self._siblings.review))[0]
        return None

    def check_usable(self, *, fresh: bool) -> None:
        """Finds, before anything is spent, what would stop the files from being written."""
        if os.path.lexists(self.path) and not (self.path.is_dir() and os.access(self.path, os.W_OK)):
            message = f"{self.path} is not a folder that can be written to. Move it, or choose another --out."
            raise InputError(ErrorCode.MISCONFIGURED, message)
        if self._stand_in and not fresh and self._holds_real_review():
            raise InputError(
                ErrorCode.ID_CONFLICT,
                f"{self.path} holds a real review, which the stand-in's would replace. "
                "Choose another --out, or add --fresh to set it aside.",
            )

    def write(self, formats: Formats, request: ReviewRequest, edition: str) -> list[str]:
        """Says what became of any files that were in the way. `edition` changes when the review does."""
        siblings, receipt = self._siblings, self._siblings.receipt()
        if earlier := self.review():
            accept_findings(formats.result, [each for each in earlier.review.findings if each.accepted])
        reports, unmade = siblings.contents(formats)
        contents: Contents = {siblings.review: formats.content("json"), **reports}
        if not self._holds_request(request):
            contents[siblings.request] = as_json(request.model_dump(mode="json", exclude_none=True))
        edited = siblings.edited(contents)
        remarks = [f"{path.name} was not written. {error}" for path, error in unmade.items()]

        if receipt.edition == edition:
            if siblings.review in edited:
                return [f"{self._kept(edited)}, and nothing was written. {self._to_compare()}"]
            remarks += [f"{self._kept(edited)}. {self._to_compare()}"] if edited else []
            contents = {path: content for path, content in contents.items() if path not in edited}
        else:
            if edited or any(map(Path.exists, unmade)) or (self._stand_in and self._holds_real_review()):
                in_the_way = [path for path in self._files if path in contents or path in unmade]
                remarks.append(
                    f"The files that were here before are now in {siblings.set_aside(in_the_way)}."
                )
            receipt = Receipt(edition=edition, stand_in=self._stand_in, digests=receipt.digests)
        self.path.mkdir(exist_ok=True)
        siblings.write(contents, receipt)
        return remarks

    def _holds_request(self, request: ReviewRequest) -> bool:
        """It may be the user's own file, spelt in their own way."""
        with suppress(InputError):
            return read_request(self._siblings.request) == request
        return False

    def _kept(self, edited: list[Path]) -> str:
        return f"Your changes to {' and '.join(path.name for path in edited)} are kept"

    def _to_compare(self) -> str:
        return f"To compare the files: `reviewchain check {shlex.quote(str(self._siblings.review))}`"

    def _holds_real_review(self) -> bool:
        if not set(self.files()) - {self._siblings.request}:
            return False
        receipt, found = self._siblings.receipt(), self.review()
        if found is None:
            return not receipt.stand_in
        return found.review.model != STAND_IN_MODEL or bool(receipt.edition and not receipt.stand_in)
