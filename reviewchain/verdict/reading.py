"""Reads a verdict, markdown or JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from reviewchain.schemas.verdict import ParsedSuggestion, VerdictStatus
from reviewchain.verdict.answers import Answer, paired_answer, read_answer
from reviewchain.verdict.entries import Entry, answer_entries, suggestion_entries
from reviewchain.verdict.leads import led_answers
from reviewchain.verdict.markup import numbered_parts, plain, says_none, without_box
from reviewchain.verdict.outline import BOM, LINE_END, split_lines
from reviewchain.verdict.roles import section_roles, verdict_outline
from reviewchain.verdict.status import markdown_status, status_word, unreadable
from reviewchain.verdict.wrapping import STATUS_KEYS, embedded_json

_ANSWER_KEYS = ("open_questions_resolved", "resolved_questions", "open_questions", "resolutions", "answers")
_SUGGESTION_KEYS = ("suggestions", "tier3", "tier_3", "tier3_suggestions", "tier_3_suggestions")
# Unlike suggestions, the items under these keys have a severity, which gives their tier.
_TIER_OF_KEY = {"blocking_issues": 1, "feedback_items": 3}
_TIER_OF_SEVERITY = {"blocking": 1, "critical": 1, "high": 2, "major": 2, "suggestion": 3, "minor": 3}
_TEXT_KEYS = ("suggestion", "content", "text", "description", "message", "issue", "detail", "recommendation")
_HIGHER_TIER = re.compile(r"\W{0,3}tier ?([12])(?:\*\*)? ?[:\])(—–-]", re.IGNORECASE)
_LIST_LABEL = re.compile(r"^\W*(?:\w+ ){0,3}(?:suggestions|improvements|points|nits)\W{0,2}:\W{0,2}\s", re.I)
_TELLS_OF_ANSWERS = re.compile(r"\bopen questions?\b|\bo?q\d", re.IGNORECASE)
_MAX_COMPARED = 100


@dataclass
class Verdict:
    status: VerdictStatus
    answers: list[Answer] = field(default_factory=list)
    # Of every tier
    suggestions: list[ParsedSuggestion] = field(default_factory=list)
    # Passages that may answer questions, but not in a form that can be merged
    prose: list[str] = field(default_factory=list)
    blocking_issues: int = 0

    def add_suggestion(self, entry: str, tier: int, section: str | None, *, is_markdown: bool) -> None:
        for part in numbered_parts(_LIST_LABEL.sub("", entry)) or [entry]:
            text = without_box(part)[1].strip()
            if tier == 3 and (answers := led_answers(part, only_declared=is_markdown)):
                self.answers += answers
            elif tier == 3 and len(answers := led_answers(part)) == 1 and answers[0].number:
                self.answers.append(answers[0].model_copy(update={"source": text, "may_be_remark": True}))
            elif re.search(r"\w", text) and not _is_no_suggestion(text):
                own_tier = int(tag[1]) if (tag := _HIGHER_TIER.match(text)) else tier
                self.suggestions.append(ParsedSuggestion(content=text, section=section, tier=own_tier))

    def add_summary(self, text: str) -> None:
        """Answers count here only after a colon, with numbers that no other answer has."""
        if (mention := _TELLS_OF_ANSWERS.search(text)) and not says_none(text):
            passage = text[text.rfind(". ", 0, mention.start()) + 1 :].strip()
            answers = led_answers(passage, only_declared=True) if re.match(r"[^.]*:", passage) else []
            taken = {answer.number for answer in self.answers[-_MAX_COMPARED:]}
            if answers and None not in taken and all(a.number and a.number not in taken for a in answers):
                self.answers += answers
            else:
                self.prose.append(passage)


def read_verdict(text: str, *, with_status: bool = True) -> Verdict:
    """Raises InputError (`unreadable_verdict`) if its status is wanted and cannot be told."""
    text = text.removeprefix(BOM)
    if (embedded := embedded_json(text)) or text.lstrip().startswith("{"):
        fields = _json_object(embedded or text)
        return _from_json(fields, Verdict(_json_status(fields) if with_status else "FEEDBACK"))
    outline = verdict_outline(split_lines(text))
    roles = section_roles(outline)
    verdict = Verdict(markdown_status(outline, roles) if with_status else "FEEDBACK")
    for entry in answer_entries(outline, roles):
        _add_answer(verdict, entry)
    has_answers = bool(verdict.answers)
    for passage, tier in suggestion_entries(outline, roles):
        verdict.add_suggestion(passage, tier, None, is_markdown=True)
    for section, role in roles.items():
        for block in section.blocks if role in ("summary", "verdict", None) and not has_answers else ():
            passage = outline.text_of(block)
            if block.kind == "item" and (answers := led_answers(passage, only_declared=True)):
                verdict.answers += [answer for answer in answers if not answer.may_be_unrelated]
            elif block.kind == "paragraph":
                verdict.add_summary(passage)
    return verdict


def _add_answer(verdict: Verdict, entry: Entry) -> None:
    if entry.asked is None:
        answer, led = read_answer(entry.text, entry.place, is_open=entry.is_open), led_answers(entry.text)
    else:
        answer, led = paired_answer(entry.asked, entry.text), []
    if says_none(answer.question or without_box(entry.text)[1]):
        return
    if led and (led[0].number or not answer.resolution) and "~~" not in entry.text:
        verdict.answers += led
    elif answer.question or answer.resolution or entry.is_item:
        verdict.answers.append(answer)
    elif not entry.text.endswith(":"):
        verdict.prose.append(entry.text)


def _is_no_suggestion(text: str) -> bool:
    """As in "No suggestions." or "**Security:** None"; but "None, though consider X" does suggest."""
    after_label = re.sub(r"^[^:]{1,40}: ", "", plain(text), count=1)
    is_bare = says_none(after_label) and len(after_label.split()) <= 4
    goes_on = re.search(r"\b(?:but|though|consider|however|except)\b", text, re.IGNORECASE)
    return (says_none(text) or is_bare) and not goes_on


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
        repeated = name in STATUS_KEYS and fields.get(name, value) != value
        fields[name] = [fields[name], value] if repeated else value
    return fields


def _json_status(fields: dict[str, Any]) -> VerdictStatus:
    statuses = [status_word(plain(_text(fields[key]))) for key in STATUS_KEYS if key in fields]
    if not statuses or statuses[0] is None:
        remedy = 'Set its "verdict" to APPROVED, REVISE or BLOCKED.'
        raise unreadable("The verdict's status cannot be told", remedy)
    refuses = {"REJECTED", "FEEDBACK"} & set(statuses) or fields.get("approved") is False
    if statuses[0] == "APPROVED" and refuses:
        raise unreadable("The verdict both approves and refuses", "Remove the field that is wrong.")
    return statuses[0]


def _from_json(fields: dict[str, Any], verdict: Verdict) -> Verdict:
    for value in _values(fields, _ANSWER_KEYS):
        if isinstance(value, dict):
            verdict.answers += _json_answer(value)
        else:
            _add_answer(verdict, Entry(_text(value), is_item=True))
    for key in (*_SUGGESTION_KEYS, *_TIER_OF_KEY):
        for value in _values(fields, [key]):
            _add_json_suggestion(verdict, value, key)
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
    return [answer.model_copy(update={"resolution": ""}) if fields.get("resolved") is False else answer]


def _add_json_suggestion(verdict: Verdict, value: object, key: str) -> None:
    item = value if isinstance(value, dict) else {"text": value}
    severity = _first(item, "severity", "priority").lower() if key in _TIER_OF_KEY else ""
    tier = _TIER_OF_SEVERITY.get(severity, _TIER_OF_KEY.get(key, 3))
    tier = int(stated[0]) if (stated := re.search(r"[123]$", str(item.get("tier")))) else tier
    verdict.blocking_issues += key in _TIER_OF_KEY and tier < 3
    text = " ".join(filter(None, (_text(item.get(name)) for name in _TEXT_KEYS)))
    section = _first(item, "section")
    label = "Section " * section[:1].isdigit() + _first(item, "section", "title", "label", "category")
    text = f"**{label}:** {text}" if label and text else text or (json.dumps(item) if item is value else "")
    verdict.add_suggestion(text, tier, section or None, is_markdown=False)
