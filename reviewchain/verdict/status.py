"""Whether a verdict approves. In doubt it is unreadable: a refusal must never pass for an approval."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.verdict import VerdictStatus
from reviewchain.text.sentences import split_sentences
from reviewchain.verdict.markup import BOX, plain
from reviewchain.verdict.outline import Outline, Section, lines_in
from reviewchain.verdict.roles import OWN_VERDICT, Role, own_role

_WORD = re.compile(
    r"(?:(?P<REJECTED>not[ _-](?:yet )?(?:approved|accepted)|(?:un|dis)approved|reject(?:ed)?"
    r"|block(?:ed)?|denied|declined|fail(?:ed)?)"
    r"|(?P<FEEDBACK>revise|discuss|feedback|(?:needs?|requires?|request(?:ed)?)[ _-]"
    r"(?:revisions?|changes|work|discussion)|(?:revisions?|changes)[ _-](?:requested|required|needed)"
    r"|revision|(?:conditional(?:ly)?|partial(?:ly)?)[ _]approv(?:ed|al))"
    r"|(?P<APPROVED>approved?|accepted|lgtm))(?![^\W_])",
    re.IGNORECASE,
)
# The patterns from here to _REASON read the words after an approval, in lower case.
_IN_DOUBT = re.compile(
    r" ?(?:\?|~~|[:=-] ?(?:no|false)\W*$|\((?:previous|prior|last|earlier)"
    rf"|(?:[/|,→]|->|or\b) ?{_WORD.pattern}(?! [a-z]+ed\b))"
)
_NO_FAULT = re.compile(
    r"\b(?:(?:no|zero|without|nothing|none)(?: (?!but|until|unless|if|once)\w+){0,3} (?:issue|block|concern"
    r"|change|condition|problem|objection|finding|gap|reservation|revision|fix|question|comment|action)\w*"
    r"(?: (?:is |are )?(?:needed|required|pending))?|(?:non|not)[ -]block\w+|pending nothing)"
)
_WITHHELD = re.compile(
    r" (?!(?:with|for|as|by|to|and|because|since|on|at|in|ready|fine)\b)[a-z]"
    r"| (?:for|to|on|at|in) (?:(?!as |because |since )\w+ )+(?:is|was|will|remains|has)\b"
    r"|\W*(?:if|once|after|when|unless|until|pending|provided|assuming|subject|contingent|conditional\w*"
    r"|(?:but )?only (?:if|once|after|when|in part)|but (?:not|fix|must)|except|in part|on condition"
    r"|with (?:\w+ )?(?:conditions?|changes|revisions?|fixes))\b"
)
_TAKEN_BACK = re.compile(
    r"\W*(?:(?:but|this|that|it|approval|is|was|has|been|would|be|now) )*(?:can ?not|can['’]t|not|never"
    r"|refused|denied|declined|rejected|withheld|withdrawn|revoked|rescinded|premature|deferred|on hold)\b"
)
_HEDGE = re.compile(
    r"n['’]t\b|\b(?:not|no|never|cannot|nothing|but|however|if|once|after|when|unless|until|before|pending"
    r"|provided|assuming|subject|except|must|would|needs?|requires?|yet|far|almost|nearly|soon|as long)\b"
    r"|\b(?:refus|reject|denied|declin|withh[eo]ld|withdraw|revok|premature|impossible|revise\b|on hold)"
)
_REASON = re.compile(
    r"^\W*(?:[.!]|by\b|because\b|since\b|as\b|(?:round|revision|iteration|v)?[\W\d]*$)|\b(?:fine|good|great"
    r"|ready|sound|solid|strong|excellent|clear|clean|correct|complete|thorough|comprehensive|robust|safe"
    r"|well|lgtm|ship|proceed|implement(?:ation)?|merg(?:e|ing)|release|build|meets?|met|covers?|pass(?:es)?"
    r"|(?:address|resolv|fix|answer|cover|pass|satisfi|verifi)ed|satisfies|addresses|follows|minor|optional"
    r"|(?:suggestion|recommendation|comment|note|nit|observation)s?)\b"
)
_RUN_ON = re.compile(r"(?:is|was|would|will|can|cannot|if|once|when|unless|subject|provided|pending) .*")
_LABEL = re.compile(
    rf"(?:\d+\. )?(?:{OWN_VERDICT}|(?P<topic>(?:[\w-]+ ){{1,3}}))"
    r"(?:verdict(?: is)?|(?P<vague>status|decision|outcome|review))(?: ?\([^)]*\))?"
    r"(?: ?[:=|—–-]+| (?=(?-i:[A-Z]{4})))",
    re.IGNORECASE,
)
_BULLET = re.compile(r"\s*+(?:(?:[-*+]|\d+[.)]) |\|)?")
_SYMBOLS = str.maketrans({"☑": "[x]", "☒": "[x]", "☐": "[ ]", "⬜": "[ ]", "\ufe0f": ""})
# Strikes and crosses are not stripped as decoration: ~~APPROVED~~ is no approval.
_DECORATION = re.compile(r"[^\w~❌✗✘]*+")
_REMEDY = "Give it a line with only `Verdict: APPROVED` or the like, or tick one box under Verdict."


@dataclass(frozen=True)
class _Statement:
    """`status` is None for an APPROVED box left empty. An `aside` may be about one topic only."""

    status: VerdictStatus | None
    line: int
    ticked: bool = False
    aside: bool = False


def unreadable(problem: str, remedy: str = _REMEDY) -> InputError:
    return InputError(ErrorCode.UNREADABLE_VERDICT, f"{problem}, so the draft is unchanged. {remedy}")


def status_word(value: str, *, ticked: bool = False) -> VerdictStatus | None:
    """The status that a value begins with. An approval counts only if what follows is a reason for it."""
    value = _DECORATION.sub("", value, count=1)
    if not (word := _WORD.match(value.lstrip("❌✗✘ "))):
        return None
    if not word["APPROVED"]:
        return "REJECTED" if word["REJECTED"] else "FEEDBACK"
    rest = _NO_FAULT.sub("fine", word.string[word.end() :].replace("_", " ").lower())
    if value.startswith(("❌", "✗", "✘")) or _IN_DOUBT.match(rest):
        return None
    # After a ticked box, what follows a dash describes the choice, and is no condition on it.
    if _WITHHELD.match(re.split(r" [—–-] ", rest)[0] if ticked else rest) or _TAKEN_BACK.match(rest):
        return "FEEDBACK"
    reason = next((rest[:end] for _, end, _ in split_sentences(rest, "en")), "")
    return "APPROVED" if ticked or (_REASON.search(reason) and not _HEDGE.search(reason)) else None


def markdown_status(outline: Outline, roles: Mapping[Section, Role | None]) -> VerdictStatus:
    current = (section for section, role in roles.items() if role != "history")
    statements = [each for section in current for each in _statements(outline, section, roles[section])]
    approvals = [s for s in statements if s.status == "APPROVED" and not s.aside]
    refusals = [s for s in statements if s.status in ("REJECTED", "FEEDBACK")]
    if any(approval.ticked for approval in approvals):
        against = [s for s in refusals if not s.aside]
    else:
        against = refusals or [s for s in statements if s.status is None]
    if approvals and against:
        lines = f"line {approvals[0].line + 1} but not on line {against[0].line + 1}"
        raise unreadable(f"The verdict approves on {lines}", "Remove the one that is wrong.")
    if approvals:
        return "APPROVED"
    if not refusals:
        raise unreadable("The verdict's status cannot be told")
    # A ticked box is the reviewer's own choice, where a heading may be a tool's.
    best = max(refusals, key=lambda s: (not s.aside, s.ticked, s.status == "REJECTED"))
    return "REJECTED" if best.status == "REJECTED" else "FEEDBACK"


def _statements(outline: Outline, section: Section, role: Role | None) -> Iterator[_Statement]:
    around = {own_role(outer) for outer in section.lineage()}
    is_verdict = role == "verdict"
    # A verdict line that closes the text is the final one, whichever tier came last.
    aside = "aside" in around or ("issues" in around and not (is_verdict and section is outline.sections[-1]))
    is_overall = is_verdict or role == "summary" or section.level == 0 or section.is_title
    heading, box_aside = plain(section.heading), aside and not is_verdict
    awaits_status = is_verdict and not _WORD.search(heading)
    # Quotes are not the reviewer's word. Nor is code, unless a Verdict section holds nothing else.
    code = ["code"] if awaits_status and len(section.blocks) == 1 else []
    for index, number in enumerate([section.start, *lines_in(section.blocks, "paragraph", "table", *code)]):
        line = plain(_BULLET.sub("", outline.lines[number], count=1)) if index else heading
        # A sentence may run on in the next line.
        run_on = _RUN_ON.match("".join(outline.lines[number + 1 : number + 2]))
        line = (f"{line} {plain(run_on[0])}" if run_on else line).translate(_SYMBOLS)
        label = _LABEL.match(_DECORATION.sub("", line, count=1))
        value = label.string[label.end() :].strip() if label else line
        if BOX.match(value):
            yield from _boxes(value, number, trusted=bool(is_verdict or label), aside=box_aside)
        elif not (status := status_word(value)):
            continue
        elif label and _is_own_verdict(label, value, is_overall=is_overall):
            is_final = label[0].lower().startswith(("final", "overall"))
            on_topic = aside or bool(label["topic"]) or role in ("answers", "suggestions", "other")
            yield _Statement(status, number, aside=on_topic and not is_final)
        elif not label and _is_bare_verdict(section, line, index, awaited=awaits_status):
            yield _Statement(status, number, aside=aside)


def _is_own_verdict(label: re.Match[str], value: str, *, is_overall: bool) -> bool:
    if re.search(r"previous|prior|earlier|last|original|\bwas\b", label[0], re.IGNORECASE):
        return False
    # "Status:" may be any item's, and in "Review: Block storage" the words are a design's name.
    return not label["vague"] or (is_overall and not label["topic"] and _stands_alone(value))


def _is_bare_verdict(section: Section, line: str, index: int, *, awaited: bool) -> bool:
    """The word with no label, where it opens the text or a Verdict section. Index 0 is the heading."""
    if not _stands_alone(line) or re.match(r"\W*(?:feedback|revision)\W+\w", line, re.IGNORECASE):
        return False
    in_capitals = re.match(r"\W*[A-Z]{3}", line) is not None
    if index == 0:
        is_placed = section.parent is None or own_role(section.parent) == "verdict"
        return is_placed and in_capitals and line != "FEEDBACK"
    if awaited:
        return index == 1 or in_capitals
    return section.level == 0 and index == 1


def _stands_alone(text: str) -> bool:
    """The status word is not just the first word of a sentence."""
    word = _WORD.search(text)
    return bool(word and not re.match(r"-\w" if word[0].isupper() else r"[ -]?\w", text[word.end() :]))


def _boxes(line: str, number: int, *, trusted: bool, aside: bool) -> Iterator[_Statement]:
    """Outside a Verdict section, `[x] Approved by legal` is an item on some checklist."""
    for box in BOX.finditer(line):
        choice = _DECORATION.sub("", line[box.end() :], count=1)
        word = _WORD.match(choice)
        if not word or not (trusted or (word[0].isupper() and not re.match(r" \w", choice[word.end() :]))):
            continue
        if box["tick"] and _stands_alone(choice) and not _IN_DOUBT.match(choice[word.end() :].lower()):
            yield _Statement(status_word(choice, ticked=True), number, ticked=True, aside=aside)
        elif not box["tick"] and word["APPROVED"] and not aside:
            yield _Statement(None, number)
