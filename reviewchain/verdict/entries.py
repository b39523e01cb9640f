"""Cuts a markdown verdict's answer and suggestion sections into entries."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from reviewchain.verdict.answers import begins_with_marker, has_marker
from reviewchain.verdict.markup import numbered_parts, plain, without_box
from reviewchain.verdict.outline import Block, Outline, Section
from reviewchain.verdict.roles import Role, own_role

# Markdown reads these lines as more of the paragraph above; their writer meant a new entry.
_NEW_ANSWER = re.compile(r"\n(?=\[[ xX]\] |~~|• |\d+[.)] |\**(?:O?Q|(?:Open )?Question)[ -]?\d*[:.)* ])")
_NEW_SUGGESTION = re.compile(r"\n(?=• |\*\*[^*\n]{1,80}(?::\*\*|\*\*:))")
_FENCED_ANSWERS = re.compile(r"```(?:markdown|md|text)?\n[-*] \[[xX]\] ~~")
_FIRST_TIER = re.compile(r"\btier ?(?:1|i|one)\b|^\W*(?:blocking|critical)", re.IGNORECASE)
_STATUS_BOX = re.compile(r"^\[[ xX]\] \W{0,3}(?:APPROVED|REVISE|DISCUSS|REJECT|BLOCK).*", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    text: str
    is_item: bool = False
    place: int | None = None
    is_heading: bool = False
    is_open: bool = False
    # The question, where the verdict has it apart from the answer
    asked: str | None = None


def answer_entries(outline: Outline, roles: Mapping[Section, Role | None]) -> Iterator[Entry]:
    """Each has a question together with its answer, even where the verdict has them in separate blocks."""
    for section in (section for section, role in roles.items() if role == "answers"):
        groups: list[list[Entry]] = []
        if own_role(section) is None or re.match(r"\W*open question \d", section.heading, re.IGNORECASE):
            groups.append([Entry(re.sub(r"^\d+[.)] ", "", section.heading), is_heading=True)])
        for source, block in _unfenced(outline, section):
            for entry in _answer_parts(source, block):
                if groups and _continues(groups[-1], entry, block):
                    groups[-1].append(entry)
                else:
                    groups.append([entry])
        for first, *rest in groups:
            text = "\n\n".join([first.text, *(f"- {e.text}" if e.is_item else e.text for e in rest)])
            # Under a bare "Open Questions" heading, what follows a question may be only a comment on it.
            yield replace(first, text=text, is_open=first.is_item and not _says_resolved(section))


def suggestion_entries(outline: Outline, roles: Mapping[Section, Role | None]) -> Iterator[tuple[str, int]]:
    """Each with its tier."""
    for section in (section for section, role in roles.items() if role in ("suggestions", "issues")):
        is_first = any(_FIRST_TIER.search(outer.heading) for outer in section.lineage() if own_role(outer))
        tier = 3 if roles[section] == "suggestions" else 1 if is_first else 2
        has_list = any(block.kind == "item" for block in section.blocks)
        groups: list[list[str]] = []
        if inline := re.match(r"[^:]*suggestions?\W{0,2}:\W{0,2} (.+)", section.heading, re.IGNORECASE):
            groups += [[inline[1]]] if section.level == 6 else []
        for block in section.blocks:
            text = _STATUS_BOX.sub("", outline.text_of(block)).strip()
            if block.kind == "item":
                # The list's own first number may have begun a whole list on one line.
                run_in = block.text == "1" and "\n" not in text and numbered_parts(f"1. {text}")
                groups += [[part] for part in run_in or [text]]
            elif block.kind == "table":
                groups += [[": ".join(c for c in row if c and not c.isdigit())] for row in block.rows[1:]]
            elif block.kind == "code" and groups:
                groups[-1].append(text)
            elif block.kind == "paragraph":
                groups += [[part] for part in _paragraph_suggestions(text, beside_list=has_list)]
        yield from (("\n\n".join(group), tier) for group in groups)


def _unfenced(outline: Outline, section: Section) -> Iterator[tuple[Outline, Block]]:
    """Its blocks. Answers may come in a fence, ready to paste; after the first answer, a fence is code."""
    has_begun = False
    for block in section.blocks:
        if block.kind == "code" and not has_begun and _FENCED_ANSWERS.match(outline.text_of(block)):
            inner = Outline(outline.lines[block.start + 1 : block.end - 1])
            yield from ((inner, each) for each in inner.blocks)
        else:
            has_begun = has_begun or block.kind == "item" or has_marker(outline.text_of(block))
            yield outline, block


def _says_resolved(section: Section) -> bool:
    return any(re.search(r"(?i)\b(?:resol|answer|respon)", plain(each.heading)) for each in section.lineage())


def _paragraph_suggestions(text: str, *, beside_list: bool) -> Iterator[str]:
    """Beside a list, a paragraph without a label only introduces it or signs off."""
    for part in _NEW_SUGGESTION.split(text):
        if not beside_list or (_NEW_SUGGESTION.match(f"\n{part}") and not plain(part).endswith(":")):
            yield part.removeprefix("• ")


def _answer_parts(outline: Outline, block: Block) -> Iterator[Entry]:
    text = _STATUS_BOX.sub("", outline.text_of(block)).strip()
    nested = [child for child in block.children if child.kind == "item"]
    if block.kind == "table":
        yield from _table_answers(block.rows)
    elif nested and _is_group(outline, block, nested):
        for child in nested:
            yield from _answer_parts(outline, child)
    elif block.kind == "item":
        # The item's own lines are outdented, and its nested lists must stay in it.
        first, *later = re.split(r"\n(?=\[[ xX]\] ~~|~~)", text)
        yield Entry(first, is_item=True, place=int(block.text) if block.text else None)
        yield from (Entry(part, is_item=True) for part in later)
    elif block.kind == "paragraph":
        yield from (Entry(re.sub(r"^(?:•|\d+[.)]) ", "", part)) for part in _NEW_ANSWER.split(text) if part)
    elif block.kind in ("code", "quote"):
        yield Entry(text)


def _is_group(outline: Outline, item: Block, nested: list[Block]) -> bool:
    """A bullet that only heads the answers nested in it."""
    line, first = outline.lines[item.start], without_box(outline.text_of(nested[0]))[1]
    return "?" not in line and "~~" not in line and not has_marker(line) and first.startswith("~~")


def _continues(group: list[Entry], entry: Entry, block: Block) -> bool:
    first, last = group[0], group[-1]
    if block.kind in ("code", "table"):
        return block.kind == "code"
    if begins_with_marker(entry.text):
        return len(group) == 1 and not has_marker(first.text) and not _only_introduces(first)
    if "~~" in entry.text or has_marker(entry.text) or _NEW_ANSWER.match(f"\n{entry.text}"):
        return False
    if first.is_heading:
        return not _only_introduces(first)
    ending = last.text[-200:].rstrip("*_~ ")
    leads_on = ending.endswith(":") and has_marker(last.text)
    in_its_list = len(group) > 1 and last.is_item and not first.is_item
    return (leads_on or in_its_list) if entry.is_item else (leads_on or ending.endswith("?"))


def _only_introduces(entry: Entry) -> bool:
    return "?" not in entry.text and not re.search(r"\d|~~|\*\*", entry.text) and not entry.is_item


def _table_answers(rows: list[list[str]]) -> Iterator[Entry]:
    header = [plain(cell).lower() for cell in rows[0]]
    asked = next((i for i, name in enumerate(header) if re.search(r"question(?! ?#)|topic", name)), None)
    told = [i for i, name in enumerate(header) if re.search(r"resolution|answer|decision|rationale", name)]
    for row in rows[1:]:
        if asked is None or not told or any(re.fullmatch(r"\W*(?:open|unresolved)\W*", c, re.I) for c in row):
            yield Entry("", is_item=True, asked=" | ".join(row))
        else:
            yield Entry(" ".join(row[i] for i in told), is_item=True, asked=row[asked])
