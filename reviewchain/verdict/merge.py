"""The merge, from two texts to the result."""

from collections.abc import Iterator, Sequence

from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.verdict import MergeResult, ParsedSuggestion, ResolvedQuestion, Suggestion
from reviewchain.schemas.warning import JobWarning
from reviewchain.verdict import review_log
from reviewchain.verdict.edits import DraftEditor, contained_lines
from reviewchain.verdict.markup import heading_name
from reviewchain.verdict.matching import Matcher, Matches
from reviewchain.verdict.outline import Outline, Section, split_lines
from reviewchain.verdict.placement import SectionFinder, is_chore
from reviewchain.verdict.questions import Question, find_questions
from reviewchain.verdict.reading import Verdict, read_verdict
from reviewchain.verdict.wrapping import unwrapped

MAX_BYTES = 2 * 1024 * 1024
_IN_PROSE = "The verdict speaks of the open questions in prose. Copy any answers from it by hand."


def merge_verdict(draft: str, verdict: str) -> MergeResult:
    """Write an approval's answers and suggestions into the draft. Any other verdict leaves it as it is.

    Raises InputError: `unreadable_verdict` if the status cannot be told, `request_too_large` past 2 MB.
    """
    return merge(checked("draft", draft), read_verdict(checked("verdict", verdict)), verdict)


def merge(draft: str, read: Verdict, verdict: str | None) -> MergeResult:
    """`verdict` is the text for the Review Log. With None, the draft is changed but not finished."""
    outline = _outline(draft)
    questions = find_questions(outline)
    unchanged = MergeResult(status=read.status, draft=draft, still_open=_open(questions))
    if read.status != "APPROVED":
        return unchanged
    entry = review_log.log_entry(verdict) if verdict and verdict.strip() else []
    if entry and review_log.is_logged(entry, outline.lines):
        message = "The Review Log already holds this verdict, so nothing was changed."
        return unchanged.model_copy(update={"warnings": [JobWarning(code="already_merged", message=message)]})

    editor = DraftEditor(draft, outline)
    matches = Matcher(read.answers, questions).matches()
    answered = {q: editor.resolve(q, a.resolution) for q in questions if (a := matches.answered.get(q))}
    log = review_log.find_review_log(outline)
    used = set(matches.answered.values())
    remarks = [ParsedSuggestion(content=r.source) for r in read.answers if r.may_be_remark and r not in used]
    suggestions = _add_suggestions(editor, outline, read.suggestions + (remarks if verdict else []), log)
    if entry:
        editor.add(*((editor.end_of(log), entry) if log else (editor.end, [review_log.HEADING, "", *entry])))

    # Validation reads the merged text afresh, as any later reader will.
    still_open = _open(find_questions(_outline(editor.text())))
    if verdict is not None and not still_open:
        editor.approve()
    prose = read.prose if still_open else []
    return MergeResult(
        status=read.status,
        draft=editor.text(),
        resolved=[ResolvedQuestion(question=q.text, resolution=text) for q, text in answered.items()],
        suggestions=suggestions,
        still_open=still_open,
        unmatched=[*(answer.source for answer in matches.unmatched), *prose],
        warnings=list(_warnings(read, matches, prose, outline)),
    )


def checked(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise InputError(ErrorCode.INVALID_REQUEST, f"The {name} must be text, not {type(text).__name__}.")
    if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
        message = f"The {name} is larger than 2 MB. Check that it is the right file, or shorten it."
        raise InputError(ErrorCode.REQUEST_TOO_LARGE, message)
    return text


def _outline(draft: str) -> Outline:
    return Outline(unwrapped(split_lines(draft)))


def _open(questions: Sequence[Question]) -> list[str]:
    return [question.text for question in questions if question.is_open]


def _add_suggestions(
    editor: DraftEditor, outline: Outline, given: Sequence[ParsedSuggestion], log: Section | None
) -> list[Suggestion]:
    finder = SectionFinder(outline)
    named = {each.content: each.section for each in given if each.tier == 3}
    placed = {text: finder.named_by(text, section) for text, section in named.items() if not is_chore(text)}
    present = set(outline.lines)
    general: list[str] = []
    # Where a section and its last subsection end together, the subsection's come first.
    for text, section in sorted(placed.items(), key=lambda pair: -pair[1].level if pair[1] else 0):
        first, *more = contained_lines(text)
        if section:
            # Quoted, so that it cannot pass for one more requirement or question in the section's own list.
            lines = [f"> {line}".rstrip() for line in (f"**Reviewer suggestion:** {first}", *more)]
        else:
            lines = [f"- {first}".rstrip(), *(line and f"  {line}" for line in more)]
        if present.issuperset(filter(None, lines)):
            continue
        if section:
            editor.add(editor.end_of(section), lines)
        else:
            general += lines
    if general:
        _add_general(editor, outline, general, log)
    headings = {text: section.heading for text, section in placed.items() if section}
    return [Suggestion(content=text, section=headings.get(text)) for text in named]


def _add_general(editor: DraftEditor, outline: Outline, lines: Sequence[str], log: Section | None) -> None:
    for section in outline.sections:
        if heading_name(section.heading) == "reviewer suggestions" and not review_log.in_review_log(section):
            editor.add(editor.end_of(section), lines)
            return
    # A new second-level heading must not cut the log off from an appendix that holds it.
    above_log = next((outer for outer in log.lineage() if outer.level <= 2), None) if log else None
    below = above_log if above_log and not above_log.is_title else log
    editor.add(below.start if below else editor.end, ["## Reviewer Suggestions", "", *lines])


def _warnings(read: Verdict, matches: Matches, prose: list[str], outline: Outline) -> Iterator[JobWarning]:
    for number, reason in enumerate(matches.unmatched.values(), 1):
        yield JobWarning(code="answer_unmatched", message=f"Unmatched entry {number} was left out: {reason}.")
    for code, cause, message in (
        ("answers_in_prose", prose, _IN_PROSE),
        ("already_closed", matches.repeated, "Answers to questions already closed were left out: {}."),
        ("blocking_issues", read.blocking_issues, "The verdict approves, yet lists blocking issues: {}."),
        ("block_closed", outline.closer(), "The draft ended in a code or HTML block, now closed with {}."),
    ):
        if cause:
            yield JobWarning(code=code, message=message.format(cause))
