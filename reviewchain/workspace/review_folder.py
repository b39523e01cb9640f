"""One review's folder under `run`'s --out. What a person has changed there is never lost."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reviewchain.files import read_request
from reviewchain.report.renderer import Renderer
from reviewchain.review.checking import accept_findings, evidence_of
from reviewchain.schemas.account import Account
from reviewchain.schemas.errors import ErrorCode, InputError, SetupError
from reviewchain.schemas.job import content_hash
from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.review import ReviewResult
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.workspace.account_file import read_account, write_account
from reviewchain.workspace.record import Formats, read_review
from reviewchain.workspace.review_files import Contents, Receipt, ReviewFiles, Saved
from reviewchain.writing import as_bytes, as_request_file


class ReviewFolder:
    def __init__(self, out: Path, review_id: str, *, stand_in: bool, account: Account | None = None) -> None:
        self.path = out / review_id
        self._files = ReviewFiles(self.path / "review.json")
        self._paths = [self._files.review, *self._files.reports.values(), self._files.request]
        self._stand_in = stand_in
        self._account = account

    def files(self) -> list[Path]:
        """Those that exist, review.json first."""
        return list(filter(Path.exists, self._paths))

    def review(self) -> ReviewResult | None:
        """As the folder has it, with any corrections."""
        with suppress(InputError):
            return read_review(self._files.review)[0]
        return None

    def check_usable(self, *, fresh: bool) -> None:
        """Finds, before anything is spent, what would stop the files from being written."""
        if os.path.lexists(self.path) and not (self.path.is_dir() and os.access(self.path, os.W_OK)):
            message = f"{self.path} is not a folder that can be written to. Move it, or choose another --out."
            raise InputError(ErrorCode.MISCONFIGURED, message)
        if self._stand_in and not fresh and self.holds_real_review():
            raise InputError(
                ErrorCode.ID_CONFLICT,
                f"{self.path} holds a real review, which the stand-in's would replace. "
                "Choose another --out, or add --fresh to set it aside.",
            )

    def finished(self, request: ReviewRequest) -> ReviewResult | None:
        """The review here, or None if there is none by this kind of writer, model or stand-in.

        Raises `InputError` for one that cannot be read, or that cannot be seen to be of this request.
        """
        if not self._files.review.exists() or self.holds_real_review() == self._stand_in:
            return None
        if (found := self.review()) and self._is_of(found, request):
            return found
        if found:
            cause = "is not known to be of this request. Give the request a new review_id"
        else:
            cause = "cannot be read, and `reviewchain check` says why. Correct it"
        message = f"{self._files.review} {cause}, or add --fresh to set it aside and pay for a new review."
        raise InputError(ErrorCode.ID_CONFLICT, message)

    def write_missing(self, renderer: Renderer, result: ReviewResult, request: ReviewRequest) -> Saved:
        contents, unmade = self._contents(renderer, result, request)[1:]
        missing = {path: content for path, content in contents.items() if not path.exists()}
        self._files.write(missing)
        self._write_account()
        return Saved(list(missing), unmade={path: why for path, why in unmade.items() if not path.exists()})

    def write(self, renderer: Renderer, result: ReviewResult, request: ReviewRequest, edition: str) -> Saved:
        """`edition` changes when the model writes the review anew."""
        files, receipt = self._files, self._files.receipt()
        self._write_account()
        if earlier := self.review():
            accept_findings(result, [each for each in earlier.review.findings if each.accepted])
        formats, contents, unmade = self._contents(renderer, result, request)
        edited = files.edited(contents)
        saved = Saved(unmade=unmade)

        if receipt.edition == edition:
            saved.kept = edited
            if files.review in edited:
                return Saved(kept=edited)
            contents = {path: content for path, content in contents.items() if path not in edited}
        else:
            replaces = files.review.is_file() and files.review.read_bytes() != as_bytes(
                contents[files.review]
            )
            if replaces or edited or any(map(Path.exists, unmade)):
                saved.set_aside = files.set_aside([*contents, *unmade])
            receipt = Receipt(
                edition=edition, stand_in=self._stand_in, digests=receipt.digests, responses=receipt.responses
            )
        files.write(contents, receipt, formats)
        saved.written = list(contents)
        return saved

    def _write_account(self) -> None:
        """On every run, since the documents may have moved."""
        if self._account:
            write_account(self.path, self._account)

    def _contents(
        self, renderer: Renderer, result: ReviewResult, request: ReviewRequest
    ) -> tuple[Formats, Contents, dict[Path, SetupError]]:
        formats = Formats(renderer, result, account=self._account or read_account(self.path))
        with suppress(InputError):
            formats = replace(formats, evidence=evidence_of(result, request))
        reports, unmade = self._files.contents(formats)
        contents: Contents = {self._files.review: formats.content("json"), **reports}
        if not self._holds_request(request):
            contents[self._files.request] = as_request_file(request)
        return formats, contents, unmade

    def _is_of(self, result: ReviewResult, request: ReviewRequest) -> bool:
        if recorded := result.metadata.generation.request_hash:
            return recorded == content_hash(request)
        # Earlier releases recorded no hash. An id that was made from the content is as good.
        if request.review_id is None:
            return True
        is_known = self._files.request.name in self._files.receipt().digests
        return self._holds_request(request) and not (
            is_known and self._files.edited({self._files.request: b""})
        )

    def _holds_request(self, request: ReviewRequest) -> bool:
        """It may be the user's own file, spelt in their own way."""
        with suppress(InputError):
            return read_request(self._files.request) == request
        return False

    def holds_real_review(self) -> bool:
        if not set(self.files()) - {self._files.request}:
            return False
        receipt, found = self._files.receipt(), self.review()
        if found is None:
            return not receipt.stand_in
        return found.review.model != STAND_IN_MODEL or bool(receipt.edition and not receipt.stand_in)
