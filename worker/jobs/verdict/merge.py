"""The merge, from two texts to the result."""

from collections.abc import Iterator, Sequence

from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.verdict import MergeResult, ResolvedQuestion, Suggestion
from reviewchain.schemas.warning import JobWarning
from reviewchain.worker.jobs.verdict import review_log
from reviewchain.worker.jobs.verdict.edits import DraftEditor, contained_lines
from reviewchain.worker.jobs.verdict.markup import heading_name
from reviewchain.worker.jobs.verdict.matching import Matcher, Matches
from reviewchain.worker.jobs.verdict.outline import Outline, Section, split_lines
from reviewchain.worker.jobs.verdict.placement import SectionFinder
from reviewchain.worker.jobs.verdict.questions import Question, find_questions
from reviewchain.worker.jobs.verdict.reading import Verdict, read_verdict
from reviewchain.worker.jobs.verdict.wrapping import unwrapped

MAX_BYTES = 2 * 1024 * 1024
_SUGGESTIONS_HEADING = "## Reviewer Suggestions"
_SUGGESTION_LABEL = "**Reviewer suggestion:**"


def merge_verdict(draft: str, verdict: str) -> MergeResult:
    """Write an approval's answers and suggestions into the draft. Any other verdict leaves it as it is.

    Raises InputError: `unreadable_verdict` if the status cannot be told, `request_too_large` past 2 MB.
    """
    _check_text("draft", draft)
    _check_text("verdict", verdict)
    read = read_verdict(verdict)
    outline = _outline(draft)
    questions = find_questions(outline)
    unchanged = MergeResult(status=read.status, draft=draft, still_open=_open(questions))
    if read.status != "APPROVED":
        return unchanged
    entry = review_log.log_entry(verdict)
    if review_log.is_logged(entry, outline.lines):
        message = "The Review Log already holds this verdict, so nothing was changed."
        return unchanged.model_copy(update={"warnings": [JobWarning(code="already_merged", message=message)]})

    editor = DraftEditor(draft, outline)
    matches = Matcher(read.answers, questions).matches()
    answered = [(q, matches.answered[q].text) for q in questions if q in matches.answered]
    for question, answer in answered:
        editor.resolve(question, answer)
    log = review_log.find_review_log(outline)
    suggestions = _add_suggestions(editor, outline, read.suggestions, log)
    if log:
        editor.add(editor.end_of(log), entry)
    else:
        editor.add(editor.end, [review_log.HEADING, "", *entry])
    merged = editor.text()

    # Validation reads the merged text afresh, as any later reader will.
    still_open = _open(find_questions(_outline(merged)))
    prose = read.prose if still_open else []
    return MergeResult(
        status=read.status,
        draft=merged,
        resolved=[
            ResolvedQuestion(question=q.text, resolution=_as_written(answer)) for q, answer in answered
        ],
        suggestions=suggestions,
        still_open=still_open,
        unmatched=[*(answer.source for answer in matches.unmatched), *prose],
        warnings=list(_warnings(read, matches, prose, outline)),
    )


def _check_text(name: str, text: object) -> None:
    if not isinstance(text, str):
        raise InputError(ErrorCode.INVALID_REQUEST, f"The {name} must be text, not {type(text).__name__}.")
    if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
        message = f"The {name} is larger than 2 MB. Check that it is the right file, or shorten it."
        raise InputError(ErrorCode.REQUEST_TOO_LARGE, message)


def _outline(draft: str) -> Outline:
    return Outline(unwrapped(split_lines(draft)))


def _as_written(answer: str) -> str:
    return "\n".join(contained_lines(answer)).strip()


def _open(questions: Sequence[Question]) -> list[str]:
    return [question.text for question in questions if question.is_open]


def _add_suggestions(
    editor: DraftEditor, outline: Outline, texts: Sequence[str], log: Section | None
) -> list[Suggestion]:
    finder = SectionFinder(outline)
    placed = {text: finder.named_by(text) for text in texts}
    present = set(outline.lines)
    general: list[str] = []
    # Where a section and its last subsection end together, the subsection's come first.
    for text, section in sorted(placed.items(), key=lambda pair: -pair[1].level if pair[1] else 0):
        first, *more = contained_lines(text)
        if section:
            # Quoted, so that it cannot pass for one more requirement or question in the section's own list.
            lines = [f"> {line}".rstrip() for line in (f"{_SUGGESTION_LABEL} {first}", *more)]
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
    return [Suggestion(content=text, section=to.heading if to else None) for text, to in placed.items()]


def _add_general(editor: DraftEditor, outline: Outline, lines: Sequence[str], log: Section | None) -> None:
    for section in outline.sections:
        if heading_name(section.heading) == "reviewer suggestions" and not review_log.in_review_log(section):
            editor.add(editor.end_of(section), lines)
            return
    # A new second-level heading must not cut the log off from an appendix that holds it.
    above_log = next((outer for outer in log.lineage() if outer.level <= 2), None) if log else None
    before = above_log.start if above_log and (above_log is log or not above_log.is_title) else None
    if before is None:
        before = log.start if log else editor.end
    editor.add(before, [_SUGGESTIONS_HEADING, "", *lines])


def _warnings(
    read: Verdict, matches: Matches, prose: Sequence[str], outline: Outline
) -> Iterator[JobWarning]:
    for number, reason in enumerate(matches.unmatched.values(), 1):
        yield JobWarning(code="answer_unmatched", message=f"Unmatched entry {number} was left out: {reason}.")
    if prose:
        message = "The verdict speaks of the open questions in prose. Copy any answers from it by hand."
        yield JobWarning(code="answers_in_prose", message=message)
    if matches.repeated:
        message = f"Answers to questions that were already closed were left out: {len(matches.repeated)}."
        yield JobWarning(code="already_closed", message=message)
    if read.blocking_issues:
        message = f"The verdict approves, yet lists blocking issues: {read.blocking_issues}."
        yield JobWarning(code="blocking_issues", message=message)
    if closer := outline.closer():
        message = f"The draft ended inside a code or HTML block, which was closed with {closer}."
        yield JobWarning(code="block_closed", message=message)
