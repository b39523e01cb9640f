"""The steps of `merge_verdict`, one by one, for callers that keep or change what lies between them."""

from collections.abc import Iterable

from pydantic import ValidationError

from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.verdict import ParsedSuggestion, ParsedVerdict, Resolution
from reviewchain.verdict.answers import Answer
from reviewchain.verdict.merge import checked, merge, merge_verdict
from reviewchain.verdict.reading import Verdict, read_verdict


def parse_verdict(verdict_text: str) -> ParsedVerdict:
    """Raises InputError (`unreadable_verdict`) if the status cannot be told."""
    read = read_verdict(checked("verdict", verdict_text))
    return ParsedVerdict(
        status=read.status,
        resolutions=_resolutions(read),
        suggestions=_of_tier(read, 3),
        raw_text=verdict_text,
    )


def extract_resolutions(verdict_text: str) -> list[Resolution]:
    """The answers in a verdict, or in a part of one, whatever its status."""
    return _resolutions(read_verdict(checked("verdict", verdict_text), with_status=False))


def extract_suggestions(verdict_text: str, tier: int = 3) -> list[ParsedSuggestion]:
    """Tier 1 is blocking, Tier 2 of high priority and Tier 3 optional. The status does not matter."""
    return _of_tier(read_verdict(checked("verdict", verdict_text), with_status=False), tier)


def update_draft_with_resolutions(draft_content: str, resolutions: Iterable[object]) -> str:
    """The draft with each answer at its question. An answer that fits none clearly is left out."""
    return _merged(draft_content, {"status": "APPROVED", "resolutions": resolutions}, finish=False)


def incorporate_suggestions(draft_content: str, suggestions: Iterable[object]) -> str:
    """The draft with each Tier 3 suggestion in its section, else under Reviewer Suggestions."""
    items = [{"content": each} if isinstance(each, str) else each for each in suggestions]
    return _merged(draft_content, {"status": "APPROVED", "suggestions": items}, finish=False)


def finalize_draft_after_approval(draft_content: str, verdict: object) -> str:
    """The draft as `merge_verdict` leaves it. `verdict` is its text, or what `parse_verdict` gives."""
    if isinstance(verdict, str):
        return merge_verdict(draft_content, verdict).draft
    return _merged(draft_content, verdict, finish=True)


def _resolutions(read: Verdict) -> list[Resolution]:
    return [Resolution(**vars(answer)) for answer in read.answers if answer.resolution]


def _of_tier(read: Verdict, tier: int) -> list[ParsedSuggestion]:
    # A remark such as "Open Question 2: reword it" answers nothing, whatever the draft.
    remarks = [
        ParsedSuggestion(content=a.source) for a in read.answers if a.may_be_remark and not a.resolution
    ]
    return [each for each in read.suggestions + remarks if each.tier == tier]


def _merged(draft: str, verdict: object, *, finish: bool) -> str:
    try:
        parsed = ParsedVerdict.model_validate(verdict)
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, each['loc'])) or 'verdict'}: {each['msg']}" for each in error.errors()
        ]
        raise InputError(ErrorCode.INVALID_REQUEST, "The verdict's parts are not valid.", problems) from None
    read = Verdict(parsed.status, [Answer(**vars(each)) for each in parsed.resolutions], parsed.suggestions)
    return merge(checked("draft", draft), read, checked("verdict", parsed.raw_text) if finish else None).draft
