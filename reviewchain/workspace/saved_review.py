"""A review on disk: open it, edit it, accept its findings and save it."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from reviewchain.files import read_request
from reviewchain.report.renderer import Renderer
from reviewchain.review.checking import accept_findings, check_again, checking, evidence_of, follow_findings
from reviewchain.review.where import Where
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.review import ReviewResult
from reviewchain.workspace.record import Formats, problems_in, read_review
from reviewchain.workspace.review_files import REQUEST, ReviewFiles, Saved


class SavedReview:
    """Opening it, and each edit, checks its text again. Nothing is written until `save`.

    `path` is a review.json, or "-" for standard input. Raises `InputError` if it holds no valid review.
    """

    def __init__(self, path: str | Path, renderer: Renderer) -> None:
        self.path = Path(path)
        result, record = read_review(path)
        self.files = ReviewFiles(self.path)
        # Why the text could not be checked again, if it could not. Its findings are then as they were.
        self.not_checked: str | None = None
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

    def edit(self, where: str, value: object) -> None:
        """Sets the value at a path such as `aspects.2.detail`. A whole list, as at `recommendations`, too."""
        place = Where.parse(where)
        if place.field in ("", "findings", "full_markdown"):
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
        if unknown := [str(number) for number in numbers if not 1 <= number <= last]:
            held = f"Its findings are numbered from 1 to {last}." if last else "It has no findings."
            message = f"{self.path} has no finding {' or '.join(unknown)}, so nothing was accepted. {held}"
            raise InputError(ErrorCode.INVALID_REQUEST, message)
        chosen = {number: self.findings[number] for number in numbers if number in self.findings}
        result = self.result.model_copy(deep=True)
        accept_findings(result, chosen.values())
        self.findings = dict(zip(self.findings, result.review.findings, strict=True))
        self.formats = replace(self.formats, result=result)
        return chosen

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
