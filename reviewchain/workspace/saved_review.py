"""A review on disk: open it, edit it, accept its findings and save it."""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Self

from reviewchain.files import MAX_REQUEST_FILE_BYTES, read_request
from reviewchain.report.declaration import checker_of, text_digest
from reviewchain.report.formats import ResponseOptions
from reviewchain.report.renderer import Renderer
from reviewchain.review.checking import (
    accept_findings,
    check_again,
    checking,
    evidence_of,
    follow_findings,
    renew_citation_marks,
)
from reviewchain.review.checks import claims_of
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim, Finding
from reviewchain.schemas.request import Application
from reviewchain.schemas.review import PersonsCheck, Review, ReviewResult
from reviewchain.text.markdown.escaping import one_line
from reviewchain.workspace.account_file import read_account
from reviewchain.workspace.history import version_of
from reviewchain.workspace.record import Formats, read_review
from reviewchain.workspace.review_files import REQUEST, ReviewFiles, Saved

_LONGEST_NAME = 120
_UNKNOWN_NAMED = 5


class SavedReview:
    """Opening it, and each edit, checks its text again. No report is written until `save`.

    `path` is a review.json, or "-" for standard input. Raises `InputError` if it holds no valid review.
    """

    def __init__(self, path: str | Path, renderer: Renderer) -> None:
        self.path = Path(path)
        # Of the file as it was read, by which to notice a change that someone else has made since
        self.version = self._version_on_disk()
        result, record = read_review(path)
        self.files = ReviewFiles(self.path)
        # Why the text could not be checked again, if it could not. Its findings are then as they were.
        self.not_checked: str | None = None
        # The person whose check a change to the text has withdrawn, since it was opened or last checked
        self.withdrawn_check: str | None = None
        # The findings by the numbers that `accept` takes. They keep their numbers until the review is
        # saved, so that mending finding 1 does not make `accept 2` mean another. New ones follow.
        self.findings = dict(enumerate(result.review.findings, 1))
        self._last_number = len(self.findings)
        try:
            evidence = self._evidence(result)
        except InputError as error:
            evidence, self.not_checked = None, error.message
        account = read_account(self.path.parent) if evidence else None
        self.on_disk = self.formats = Formats(renderer, result, evidence, record, account)
        self._check(result.model_copy(deep=True))

    @property
    def result(self) -> ReviewResult:
        return self.formats.result

    @property
    def checked_by(self) -> str | None:
        return checker_of(self.result)

    def copy(self) -> Self:
        """One to change, while other threads go on reading this one."""
        other = copy(self)
        other.formats = replace(self.formats, result=self.result.model_copy(deep=True))
        return other

    def claims(self) -> list[Claim]:
        """All that the checks looked at. There are none if they could not be run."""
        if self.not_checked or not self.formats.evidence:
            return []
        return claims_of(
            self.result.review, self.formats.evidence, self.result.metadata.generation.completed_at
        )

    def correct(self, **parts: Review | Application) -> None:
        """Takes a changed `review`, as `corrections` makes one, or a changed `application`."""
        result = self.result.model_copy(update=parts, deep=True)
        self.formats = replace(self.formats, record=self.formats.record_of(result))
        self._check(result)

    def accept(self, numbers: Iterable[int]) -> dict[int, Finding]:
        """Gives those that it accepted. A finding that is gone since the last save needs no accepting."""
        numbers, last = list(numbers), self._last_number
        if unknown := [str(number) for number in numbers if not 1 <= number <= last][:_UNKNOWN_NAMED]:
            held = f"Its findings are numbered from 1 to {last}." if last else "It has no findings."
            message = f"{self.path} has no finding {' or '.join(unknown)}, so nothing was accepted. {held}"
            raise InputError(ErrorCode.INVALID_REQUEST, message)
        chosen = {number: self.findings[number] for number in numbers if number in self.findings}
        result = self.result.model_copy(deep=True)
        accept_findings(result, chosen.values())
        self.findings = dict(zip(self.findings, result.review.findings, strict=True))
        self.formats = replace(self.formats, result=result)
        return chosen

    def reopen(self, number: int) -> None:
        """Withdraws the acceptance of a finding."""
        result = self.result.model_copy(deep=True)
        for its_number, finding in zip(self.findings, result.review.findings, strict=True):
            finding.accepted &= its_number != number
        renew_citation_marks(result)
        self._check(result)

    def mark_checked(self, name: str) -> None:
        """Has the declaration say that this person has checked the text. Any change to it withdraws that."""
        if not 0 < len(name := one_line(name)) <= _LONGEST_NAME:
            message = f"Give the name of the person who checked it, in at most {_LONGEST_NAME} characters."
            raise InputError(ErrorCode.INVALID_REQUEST, message)
        self._set_check(PersonsCheck(name=name, digest=text_digest(self.result)))
        self.withdrawn_check = None

    def withdraw_check(self) -> None:
        self._set_check(None)

    def set_response(self, max_characters: int | None = None, to: str | None = None) -> None:
        """For the two response files, from the next `save` on. None leaves a choice as it was."""
        # Refuses a limit that is too low, before it is remembered.
        self.formats.renderer.response(self.result, max_characters)
        for path in (self.files.reports["response"], self.files.reports["response_docx"]):
            was = self.files.receipt().responses.get(path.name, ResponseOptions())
            self.files.remember(
                ResponseOptions(max_characters or was.max_characters, was.to if to is None else to), [path]
            )

    def response_options(self) -> ResponseOptions:
        """What a person last asked of the Word response."""
        return self.files.receipt().responses.get(self.files.reports["response_docx"].name, ResponseOptions())

    def save(self) -> Saved:
        """Writes review.json and each report that a person has not edited, and renumbers the findings."""
        if self.version != self._version_on_disk():
            raise changed_meanwhile(self.path)
        saved = self.files.update(self.formats, self.on_disk)
        self.version = self._version_on_disk()
        self.result.review.full_markdown = self.formats.markdown
        self.on_disk = self.formats
        self.renumber()
        return saved

    def renumber(self) -> None:
        """Gives each finding the number of its place in `review.findings`, as it is checked now."""
        self.findings = dict(enumerate(self.findings.values(), 1))
        self._last_number = len(self.findings)

    def _version_on_disk(self) -> str:
        with suppress(OSError):
            if self.path.is_file() and self.path.stat().st_size <= MAX_REQUEST_FILE_BYTES:
                return version_of(self.path.read_bytes())
        return ""

    def _check(self, result: ReviewResult) -> None:
        if self.formats.evidence:
            self.not_checked = None
            with checking(result, self._note_fault):
                check_again(result, self.formats.evidence)
        kept = follow_findings(self.findings, result.review.findings)
        new = [finding for finding in result.review.findings if finding not in kept.values()]
        self.findings = kept | dict(enumerate(new, self._last_number + 1))
        self._last_number += len(new)
        result.review.findings = list(self.findings.values())
        self.formats = replace(self.formats, result=result)
        if result.review.checked_by and not self.checked_by:
            self.withdrawn_check = result.review.checked_by.name
            self.withdraw_check()

    def _set_check(self, check: PersonsCheck | None) -> None:
        result = self.result.model_copy(deep=True)
        result.review.checked_by = check
        self.formats = replace(self.formats, result=result)

    def _note_fault(self, error: Exception) -> None:
        self.not_checked = f"A check failed ({type(error).__name__}), which is a fault in reviewchain."

    def _evidence(self, result: ReviewResult) -> Evidence:
        path = self.files.request
        if str(self.path) == "-" or not path.exists():
            raise InputError(ErrorCode.UNREADABLE_FILE, f"That needs its {REQUEST} in the same folder.")
        request = read_request(path)
        same_id = request.review_id in (None, result.review_id)
        if not same_id or request.application.reference != result.application_ref:
            raise InputError(ErrorCode.ID_CONFLICT, f"{path} is the request of another review.")
        return evidence_of(result, request)


def changed_meanwhile(path: Path) -> InputError:
    message = f"{path} was changed by someone else meanwhile, so this change was not saved. Make it again."
    return InputError(ErrorCode.ID_CONFLICT, message)
