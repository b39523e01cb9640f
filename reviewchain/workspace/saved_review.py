"""A review on disk: open it, edit it, accept its findings and save it."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from reviewchain.files import read_request
from reviewchain.report.declaration import checker_of, text_digest
from reviewchain.report.formats import ResponseOptions
from reviewchain.report.renderer import Renderer
from reviewchain.review.checking import accept_findings, check_again, checking, evidence_of, follow_findings
from reviewchain.review.where import Where
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.review import PersonsCheck, ReviewResult
from reviewchain.text.markdown.escaping import one_line
from reviewchain.workspace.record import Formats, problems_in, read_review
from reviewchain.workspace.review_files import REQUEST, ReviewFiles, Saved

_LONGEST_NAME = 120
_UNKNOWN_NAMED = 5


class SavedReview:
    """Opening it, and each edit, checks its text again. No report is written until `save`.

    `path` is a review.json, or "-" for standard input. Raises `InputError` if it holds no valid review.
    """

    def __init__(self, path: str | Path, renderer: Renderer) -> None:
        self.path = Path(path)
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
        self.on_disk = self.formats = Formats(renderer, result, evidence, record)
        self._check(result.model_copy(deep=True))

    @property
    def result(self) -> ReviewResult:
        return self.formats.result

    @property
    def checked_by(self) -> str | None:
        return checker_of(self.result)

    def edit(self, where: str, value: object) -> None:
        """Sets the value at a path such as `aspects.2.detail`. A whole list, as at `recommendations`, too."""
        place = Where.parse(where)
        if place.field in ("", "findings", "checked_by", "full_markdown"):
            raise InputError(ErrorCode.INVALID_REQUEST, f"{where!r} is not a value that can be edited.")
        try:
            review = place.set(self.result.review, value)
        except LookupError as error:
            raise InputError(ErrorCode.INVALID_REQUEST, str(error)) from None
        except ValidationError as error:
            message = f"That value does not fit at {where}:"
            raise InputError(ErrorCode.INVALID_REQUEST, message, problems_in(error)) from None
        record = deepcopy(self.formats.record)
        _copy_value(self.result.model_copy(update={"review": review}), ["review", *place.steps], record)
        self.formats = replace(self.formats, record=record)
        self._check(self.result.model_copy(update={"review": review}, deep=True))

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
            self.files.remember(ResponseOptions(max_characters or was.max_characters, to or was.to), [path])

    def save(self) -> Saved:
        """Writes review.json and each report that a person has not edited, and renumbers the findings."""
        saved = self.files.update(self.formats, self.on_disk)
        self.result.review.full_markdown = self.formats.markdown
        self.on_disk = self.formats
        self.findings = dict(enumerate(self.findings.values(), 1))
        self._last_number = len(self.findings)
        return saved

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


def _copy_value(result: ReviewResult, steps: Sequence[Any], record: Any) -> None:
    """Changes only this value in the file's own JSON, so that keys which its owner has added are kept."""
    value: Any = result.model_dump(mode="json")
    while len(steps) > 1 and (isinstance(steps[0], int) or steps[0] in record):
        value, record, steps = value[steps[0]], record[steps[0]], steps[1:]
    record[steps[0]] = value[steps[0]]
