"""A review.json whose text is checked again, against the request.json beside it."""

from dataclasses import dataclass, replace
from pathlib import Path

from reviewchain.cli.output import note
from reviewchain.cli.saved.findings import renew_citation_marks
from reviewchain.cli.saved.formats import Formats
from reviewchain.cli.saved.review_files import checked_renderer, note_contradictions, read_review
from reviewchain.cli.saved.siblings import REQUEST
from reviewchain.files import read_request
from reviewchain.local.private_stack import private_settings
from reviewchain.review.checks import findings_of
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.review import ReviewResult


@dataclass(frozen=True)
class Rechecked:
    as_read: Formats
    now: Formats
    # Today's findings by the numbers that `accept` takes. Those in the file keep theirs, so that
    # mending finding 1 does not make `accept 2` mean another. New ones follow.
    numbered: dict[int, Finding]


def recheck(file: str) -> Rechecked:
    result, record = read_review(file)
    settings = private_settings(calls_api=False)
    as_read = Formats(checked_renderer(settings), result, None, record)
    result = result.model_copy(deep=True)
    numbered = dict(enumerate(result.review.findings, 1))
    try:
        request = _request_beside(file, result)
    except InputError as error:
        note(f"The text could not be checked again, so its findings are as they were. {error.message}")
    else:
        evidence = prepare_evidence(request, settings.input_budget)
        as_read = replace(as_read, evidence=evidence)
        numbered = _renumbered(numbered, findings_of(result.review, evidence))
        result.review.findings = list(numbered.values())
        renew_citation_marks(result)
    note_contradictions(result)
    return Rechecked(as_read, replace(as_read, result=result), numbered)


def _request_beside(file: str, result: ReviewResult) -> ReviewRequest:
    path = Path(file).parent / REQUEST
    if file == "-" or not path.exists():
        raise InputError(ErrorCode.UNREADABLE_FILE, f"That needs its {REQUEST} in the same folder.")
    request = read_request(path)
    if request.application.reference != result.application_ref or request.review_id not in (
        None,
        result.review_id,
    ):
        raise InputError(ErrorCode.ID_CONFLICT, f"{path} is the request of another review.")
    return request


def _renumbered(stored: dict[int, Finding], found: list[Finding]) -> dict[int, Finding]:
    new = {finding.key: finding for finding in found}
    kept = {number: new.pop(each.key) for number, each in stored.items() if each.key in new}
    return kept | dict(enumerate(new.values(), len(stored) + 1))
