"""Reads a verdict, markdown or JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from reviewchain.schemas.verdict import VerdictStatus
from reviewchain.worker.jobs.verdict.answers import Answer, paired_answer, read_answer
from reviewchain.worker.jobs.verdict.entries import Entry, answer_entries, suggestion_entries
from reviewchain.worker.jobs.verdict.leads import led_answers
from reviewchain.worker.jobs.verdict.markup import plain, says_none, without_box
from reviewchain.worker.jobs.verdict.outline import BOM, LINE_END, Outline, split_lines
from reviewchain.worker.jobs.verdict.roles import section_roles, verdict_outline
from reviewchain.worker.jobs.verdict.status import markdown_status, status_word, unreadable
from reviewchain.worker.jobs.verdict.wrapping import APPROVING_HEADER

_STATUS_KEYS = ("verdict", "final_verdict", "decision", "status")
_ANSWER_KEYS = ("open_questions_resolved", "resolved_questions", "open_questions", "resolutions", "answers")
_SUGGESTION_KEYS = ("suggestions", "tier3", "tier_3", "tier3_suggestions", "tier_3_suggestions")
_TEXT_KEYS = ("suggestion", "content", "text", "description", "message", "issue", "detail", "recommendation")
_HIGHER_TIER = re.compile(r"\W{0,3}tier ?[12](?:\*\*)? ?[:\])(—–-]", re.IGNORECASE)
_TELLS_OF_ANSWERS = re.compile(r"\bopen questions?\b|\bo?q\d", re.IGNORECASE)
_JSON_OPENING = re.compile(r"^ {0,3}\{", re.MULTILINE)
_JSON_STATUS = re.compile(rf'"(?:{"|".join(_STATUS_KEYS)}|finalVerdict)" ?:', re.IGNORECASE)
# Around JSON, these show another verdict, more JSON, or a markdown verdict that only quotes some.
_DOUBT = re.compile(
    r'approv|reject|revis|block|discuss|fail|denied|declin|example|format|previous|\bnot\b|[{"]|\n[-*] ',
    re.IGNORECASE,
)
# In characters
_MAX_CHAT = 500


@dataclass
class Verdict:
    status: VerdictStatus
    answers: list[Answer] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)
    # Passages that may answer questions, but not in a form that can be merged
    prose: list[str] = field(default_factory=list)
    blocking_issues: int = 0

    def add_suggestion(self, entry: str, *, only_declared: bool) -> None:
        text = without_box(entry)[1].strip()
        if answers := led_answers(entry, only_declared=only_declared):
            self.answers += answers
        elif re.search(r"\w", text) and not _is_no_suggestion(text) and not _HIGHER_TIER.match(text):
            self.suggestions.append(text)

    def add_summary(self, text: str) -> None:
        if (mention := _TELLS_OF_ANSWERS.search(text)) and not says_none(text):
            self.prose.append(text[text.rfind(". ", 0, mention.start()) + 1 :].strip())


def read_verdict(text: str) -> Verdict:
    """Raises InputError (`unreadable_verdict`) if its status cannot be told."""
    text = text.removeprefix(BOM)
    if (embedded := _embedded_json(text)) or text.lstrip().startswith("{"):
        return _from_json(_json_object(embedded or text))
    return _from_markdown(verdict_outline(split_lines(text)))


def _from_markdown(outline: Outline) -> Verdict:
    roles = section_roles(outline)
    verdict = Verdict(markdown_status(outline, roles))
    for entry in answer_entries(outline, roles):
        _add_answer(verdict, entry)
    has_answers = bool(verdict.answers)
    for text in suggestion_entries(outline, roles):
        verdict.add_suggestion(text, only_declared=True)
    for section, role in roles.items():
        for block in section.blocks if role in ("summary", "verdict", None) and not has_answers else ():
            text = outline.text_of(block)
            if block.kind == "item" and (answers := led_answers(text, only_declared=True)):
                verdict.answers += [answer for answer in answers if not answer.may_be_unrelated]
            elif block.kind == "paragraph":
                verdict.add_summary(text)
    return verdict


def _add_answer(verdict: Verdict, entry: Entry) -> None:
    if entry.asked is None:
        answer, led = read_answer(entry.text, entry.place, is_open=entry.is_open), led_answers(entry.text)
    else:
        answer, led = paired_answer(entry.asked, entry.text), []
    if says_none(answer.question or without_box(entry.text)[1]):
        return
    if led and (led[0].number or not answer.text) and "~~" not in entry.text:
        verdict.answers += led
    elif answer.question or answer.text or entry.is_item:
        verdict.answers.append(answer)
    elif not entry.text.endswith(":"):
        verdict.prose.append(entry.text)


def _is_no_suggestion(text: str) -> bool:
    """As in "No suggestions." or "**Security:** None"; but "None, though consider X" does suggest."""
    after_label = re.sub(r"^[^:]{1,40}: ", "", plain(text), count=1)
    is_bare = says_none(after_label) and len(after_label.split()) <= 4
    return (says_none(text) or is_bare) and not re.search(
        r"\b(?:but|though|consider|however|except)\b", text, re.I
    )


def _embedded_json(text: str) -> str | None:
    """JSON, fenced or bare, with at most a few words around it that raise no doubt of its verdict."""
    opening = _JSON_OPENING.search(text, 0, _MAX_CHAT)
    if not opening or not _JSON_STATUS.search(text):
        return None
    start, end = opening.end() - 1, text.rfind("}") + 1
    around = APPROVING_HEADER.sub("", f"{text[:start]} {text[end:]}")
    return None if end < start or len(around) > _MAX_CHAT or _DOUBT.search(around) else text[start:end]


def _json_object(text: str) -> dict[str, Any]:
    try:
        fields: dict[str, Any] = json.loads(text, strict=False, object_pairs_hook=_fields)
    except (ValueError, RecursionError) as error:
        where = f" (line {error.lineno}: {error.msg})" if isinstance(error, json.JSONDecodeError) else ""
        raise unreadable(f"The verdict is not valid JSON{where}", "Mend it, or get it again whole.") from None
    return fields


def _fields(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """Keys in snake case. A repeated status is kept as a list, which no status word matches."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        name = re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]", "_", key).lower()
        repeated = name in _STATUS_KEYS and fields.get(name, value) != value
        fields[name] = [fields[name], value] if repeated else value
    return fields


def _from_json(fields: dict[str, Any]) -> Verdict:
    statuses = [status_word(plain(_text(fields[key]))) for key in _STATUS_KEYS if key in fields]
    if not statuses or statuses[0] is None:
        raise unreadable(
            "The verdict's status cannot be told", 'Set its "verdict" to APPROVED, REVISE or BLOCKED.'
        )
    if statuses[0] == "APPROVED" and (
        {"REJECTED", "FEEDBACK"} & set(statuses) or fields.get("approved") is False
    ):
        raise unreadable("The verdict both approves and refuses", "Remove the field that is wrong.")
    verdict = Verdict(statuses[0], blocking_issues=len(list(_values(fields, ["blocking_issues"]))))
    for value in _values(fields, _ANSWER_KEYS):
        if isinstance(value, dict):
            verdict.answers += _json_answer(value)
        else:
            _add_answer(verdict, Entry(_text(value), is_item=True))
    for value in _values(fields, _SUGGESTION_KEYS):
        verdict.add_suggestion(_json_suggestion(value), only_declared=False)
    for value in _values(fields, ["summary", "rationale"]):
        verdict.add_summary(_text(value))
    return verdict


def _values(fields: dict[str, Any], keys: Sequence[str]) -> Iterator[Any]:
    for key in keys:
        value = fields.get(key)
        yield from filter(None, value if isinstance(value, list) else [value])


def _text(value: object) -> str:
    """JSON can hold half a surrogate pair, which no file can."""
    text = value if isinstance(value, str) else ""
    return LINE_END.sub("\n", text).encode(errors="replace").decode().strip()


def _first(fields: dict[str, Any], *keys: str) -> str:
    return next(filter(None, (_text(fields.get(key)) for key in keys)), "")


def _json_answer(fields: dict[str, Any]) -> list[Answer]:
    question, text = _first(fields, "question", "text"), _first(fields, "resolution", "answer", "decision")
    if not (question or text):
        # A mapping from each question to its answer; its keys have lost their spaces.
        return [paired_answer(key.replace("_", " "), _text(told)) for key, told in fields.items()]
    number = fields["number"] if isinstance(fields.get("number"), int) else None
    answer = paired_answer(question, text, number)
    return [replace(answer, text="") if fields.get("resolved") is False else answer]


def _json_suggestion(value: object) -> str:
    if not isinstance(value, dict):
        return _text(value)
    if str(value.get("tier")).endswith(("1", "2")):
        return ""
    text = " ".join(filter(None, (_text(value.get(key)) for key in _TEXT_KEYS)))
    label = _first(value, "section", "title", "label", "category")
    label = f"Section {label}" if label[:1].isdigit() else label
    return f"**{label}:** {text}" if label and text else text or json.dumps(value)
