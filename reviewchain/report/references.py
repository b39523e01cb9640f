"""Page references in prose, as a planning officer gives them: "(Transport Assessment, p. 21)"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from reviewchain.review.placing import Placed, place_sources
from reviewchain.review.reading.fallback_report import parse_report
from reviewchain.schemas.review import Review
from reviewchain.text.markdown.escaping import escape, one_line
from reviewchain.text.sentences import split_sentences

# The kinds of source that a reader of the report could not look up
_NOT_CITED = ("context", "positions", "details", "working", "unknown")
# The sections of a fallback report that are prose. The others are its counterparts of tables and lists.
_PROSE_SECTIONS = ("aspect", "detailed", "")
# A reference never stands inside a quotation, a link, a piece of code, brackets or emphasis.
_ENCLOSED = re.compile(
    r"“[^“”\n]*+”|\"[^\"\n]*+\"|(?<!\w)‘[^‘\n]*?’(?!\w)|`[^`\n]*+`|\[[^][\n]*+\]\([^()\s]*+\)|\([^()\n]*+\)"
)
_END_OF_EMPHASIS = re.compile(r"(?:[.,;:!?]?[*_]++(?!\w))?")
_BLANK_LINE = re.compile(r"\n[ >]*\n")

# The pages of each document, both in the order of their first use
_Cited = dict[str, list[str]]


@dataclass(frozen=True)
class Referenced:
    """A text, and the references to print in it, each by its offset in that text."""

    plain: str
    references: tuple[tuple[int, str], ...] = ()

    @property
    def text(self) -> str:
        return self.before(len(self.plain))

    def before(self, offset: int) -> str:
        """`plain[:offset]`, with its references."""
        pieces, start = [], 0
        for position, reference in self.references:
            if position <= offset:
                pieces += [self.plain[start:position], reference]
                start = position
        return "".join([*pieces, self.plain[start:offset]])


class References:
    def __init__(self, review: Review) -> None:
        # Each finding in a field asks for that field's references.
        self._made: dict[tuple[str, str, int, bool], Referenced] = {}
        self._placed: dict[str, list[Placed]] = defaultdict(list)
        for each in sorted(place_sources(review), key=lambda each: each.end):
            if each.source.kind not in _NOT_CITED and one_line(each.source.document or ""):
                self._placed[each.where].append(each)
        self._titles = {_title(each) for placed in self._placed.values() for each in placed}
        if in_fallback := self._placed["fallback_text"]:
            sections = parse_report(review.fallback_text or "").sections
            prose = [each for each in sections if each.kind in _PROSE_SECTIONS]
            self._placed["fallback_text"] = [
                each for each in in_fallback if any(s.body_start < each.end <= s.end for s in prose)
            ]

    def within(self, where: str, text: str, offset: int = 0, *, is_markdown: bool = True) -> Referenced:
        """`text` is the value at `where`, or the part of it that starts at `offset`.

        A paragraph gives each page once, and a table gives none.
        """
        if (key := (where, text, offset, is_markdown)) not in self._made:
            self._made[key] = Referenced(text, tuple(self._references(*key)))
        return self._made[key]

    def _references(self, where: str, text: str, offset: int, is_markdown: bool) -> Iterator[tuple[int, str]]:
        placed = [each for each in self._placed[where] if offset < each.end <= offset + len(text)]
        # With no page to give, a policy document is named once: the prose has the policy's number.
        policies: set[str] = set()
        given, last_end = set[tuple[str, str]](), 0
        for sentence in split_sentences(text, "en") if placed else ():
            if _BLANK_LINE.search(text, last_end, sentence.start):
                given.clear()
            words, last_end = text[sentence.start : sentence.end], sentence.end
            start = offset + sentence.start
            own = [each for each in placed if start < each.end <= start + len(words)]
            own = [each for each in own if not (_is_unpaged_policy(each) and _title(each) in policies)]
            policies.update(_title(each) for each in own if _is_unpaged_policy(each))
            printed, reached = "", 0
            for end, cited in () if words.startswith("|") else _clauses(words, own, start):
                printed, reached = printed + words[reached:end], end
                if reference := _reference(cited, words, end, given, _last_named(printed, self._titles)):
                    printed += f" {reference}"
                    yield sentence.start + end, f" {escape(reference) if is_markdown else reference}"


def _clauses(sentence: str, placed: list[Placed], offset: int) -> Iterator[tuple[int, _Cited]]:
    """Where references go in a sentence. Neighbouring clauses from the same documents share one."""
    by_end: dict[int, _Cited] = defaultdict(dict)
    for each in placed:
        pages = by_end[_outside_marks(sentence, each.end - offset)].setdefault(_title(each), [])
        pages += filter(None, map(one_line, (each.source.pages or "").split(",")))
    clauses = sorted(by_end.items())
    for (end, cited), (_, following) in zip(clauses, [*clauses[1:], (0, {})], strict=False):
        if cited.keys() <= following.keys():
            following.update({title: [*pages, *following[title]] for title, pages in cited.items()})
        else:
            yield end, cited


def _is_unpaged_policy(placed: Placed) -> bool:
    return placed.source.kind == "policy" and not placed.source.pages


def _title(placed: Placed) -> str:
    return one_line(placed.source.document or "")


def _outside_marks(sentence: str, end: int) -> int:
    end = next((each.end() for each in _ENCLOSED.finditer(sentence) if each.start() < end < each.end()), end)
    emphasis = _END_OF_EMPHASIS.match(sentence, end)
    return emphasis.end() if emphasis else end


def _last_named(text: str, titles: Iterable[str]) -> str | None:
    """The document to which a reader would give a bare page at the end of `text`."""
    text = text.lower()
    ends = [
        (text.rindex(each.lower()) + len(each), len(each), each) for each in titles if each.lower() in text
    ]
    return max(ends)[2] if ends else None


def _reference(
    cited: _Cited, sentence: str, end: int, given: set[tuple[str, str]], last_named: str | None
) -> str:
    """Leaves out what the sentence itself says, and what is in `given`, to which it adds."""
    parts = []
    for title, pages in cited.items():
        is_named = re.search(rf"(?<!\w){re.escape(title)}(?!\w)", sentence[:end], re.IGNORECASE)
        new = [page for page in dict.fromkeys(pages or [""]) if (title, page) not in given]
        given.update((title, page) for page in [*pages, ""])
        if is_named:
            new = [page for page in new if page and not _names_page(sentence, page)]
        if new:
            is_plain_which = is_named and len(cited) == 1 and title == last_named
            parts.append(", ".join(filter(None, ["" if is_plain_which else title, _pages(new)])))
    return f"({'; '.join(parts)})" if parts else ""


def _names_page(sentence: str, page: str) -> bool:
    return bool(re.search(rf"\b(?:pages? |pp?\. ?){re.escape(page)}\b", sentence, re.IGNORECASE))


def _pages(pages: Iterable[str]) -> str:
    """Such as "p. 21", or "pp. 4–6, 21"."""
    pages = [page for page in pages if page]
    numbers = sorted({int(page) for page in pages if page.isdecimal() and len(page) < 10})
    firsts = [number for number in numbers if number - 1 not in numbers]
    lasts = [number for number in numbers if number + 1 not in numbers]
    runs = [str(a) if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True)]
    listed = ", ".join([*runs, *(page for page in pages if not (page.isdecimal() and len(page) < 10))])
    return listed and f"{'p.' if listed.isalnum() else 'pp.'} {listed}"
