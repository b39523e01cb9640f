"""The normal reply to each step: an example's own where the prompt is that example's, else a placeholder."""

import json
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from reviewchain.prompts.review import structure_prompt
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.request import parse_request
from reviewchain.stand_in import placeholder
from reviewchain.stand_in.fallback import fallback_report
from reviewchain.stand_in.renumbering import renumbered, sentences_in

# A wheel carries the examples beside this file; a checkout has them at its top.
_PACKAGED = Path(__file__).parent / "examples"
EXAMPLES = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "examples"

_REPLY_FILES = {
    "structure": "structure.json",
    "report": "report.md",
    "with_picture": "with-picture.json",
    "summary": "summary.json",
    "insights": "insights.json",
}
_PLACEHOLDERS = {
    "structure": json.dumps(placeholder.STRUCTURE),
    "report": placeholder.REPORT,
    "fallback": fallback_report(placeholder.APPLICATION, placeholder.STRUCTURE, placeholder.REPORT),
    "summary": json.dumps(placeholder.SUMMARY),
    "insights": json.dumps(placeholder.INSIGHTS),
}
_EARLIER_REQUESTS = re.compile(r"^# The earlier requests\n.*? made (\d{1,4}) ", re.MULTILINE)
# A prompt may escape or rewrap its evidence, but leaves a run of plain words alone.
_PLAIN_WORDS = re.compile(r"\w+(?:,? \w+){5,}")
_FIRST_PICTURE = re.compile(r"^\[p1\] ", re.MULTILINE)


@dataclass(frozen=True)
class Example:
    reference: str
    passages: list[str]
    replies: dict[str, str]
    # By the ids that the replies use
    sentences: dict[str, str] = field(default_factory=dict)
    # What its replies say instead, once the prompt has a picture
    with_picture: dict[str, str] = field(default_factory=dict)

    def reply(self, step: str, prompt: str) -> str:
        reply = self.replies[step]
        for old, new in self.with_picture.items() if _FIRST_PICTURE.search(prompt) else ():
            reply = reply.replace(old, new)
        return renumbered(reply, self.sentences, prompt)

    def is_in(self, prompt: str) -> bool:
        return self.reference in prompt and any(passage in prompt for passage in self.passages)


def normal_text(step: str | None, prompt: str) -> str:
    if step not in _PLACEHOLDERS:
        return "OK"
    for example in _articles() if step in ("summary", "insights") else _reviews():
        if step in example.replies and example.is_in(prompt):
            return _followed_up(example.reply(step, prompt), step, prompt)
    return _followed_up(_PLACEHOLDERS[step], step, prompt)


def _followed_up(reply: str, step: str, prompt: str) -> str:
    """In a second round, with a placeholder for each earlier request."""
    if not (asked := _EARLIER_REQUESTS.search(prompt)):
        return reply
    answers = [{"request": number + 1, **placeholder.FOLLOW_UP} for number in range(int(asked[1]))]
    if step == "structure":
        return json.dumps(json.loads(reply) | {"follow_up": answers}, ensure_ascii=False)
    lines = (" | ".join(map(str, each.values())) for each in answers)
    return "\n".join([reply, "<follow_up>", *lines, "</follow_up>"]) if step == "fallback" else reply


@cache
def _reviews() -> list[Example]:
    examples = []
    for path in sorted(EXAMPLES.glob("reviews/*.json")):
        replies = _replies(path)
        if not {"structure", "report"} <= replies.keys():
            continue
        request = json.loads(path.read_text(encoding="utf-8"))
        application = request["application"]
        replies["fallback"] = fallback_report(
            application, json.loads(replies["structure"]), replies["report"]
        )
        # Policy extracts are the same in everyone's requests.
        own = (chunk["text"] for chunk in request["evidence"] if chunk.get("source") != "policy")
        whole = structure_prompt(prepare_evidence(parse_request(request), sys.maxsize)).evidence
        changes = json.loads(replies.pop("with_picture", "{}"))
        examples.append(
            Example(application["reference"], _passages(own), replies, sentences_in(whole), changes)
        )
    return examples


@cache
def _articles() -> list[Example]:
    examples = []
    for path in sorted(EXAMPLES.glob("summaries/*.md")):
        # With no reference to go by, only the longest passages are distinctive enough.
        passages = sorted(_passages(path.read_text(encoding="utf-8").split("\n\n")), key=len)[-3:]
        examples.append(Example("", passages, _replies(path)))
    return examples


def _replies(example: Path) -> dict[str, str]:
    paths = {step: example.parent / "replies" / example.stem / name for step, name in _REPLY_FILES.items()}
    return {step: _as_sent(path) for step, path in paths.items() if path.is_file()}


def _as_sent(path: Path) -> str:
    """The files are indented for their readers. The API writes JSON on one line, in fewer tokens."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".json":
        return text
    return json.dumps(json.loads(text), ensure_ascii=False, separators=(",", ":"))


def _passages(texts: Iterable[str]) -> list[str]:
    return [max(runs, key=len) for text in texts if (runs := _PLAIN_WORDS.findall(text))]
