"""Where the figures are on a page of a report, and which words belong to each."""

from collections.abc import Iterable, Sequence

from reviewchain.documents.layout.geometry import Box, around
from reviewchain.documents.layout.page import is_sentence
from reviewchain.documents.plans.plan import Words
from reviewchain.documents.plans.signs import CAPTION, SIGNS, judge_title, names_drawing, without_number
from reviewchain.documents.plans.surface import Phrase
from reviewchain.documents.vocabulary import words_of

# In points: how close are the marks of one figure, its caption, and the text that may be about it
_TOUCHING, _CAPTION_GAP, _NEARBY = 8, 50, 90
# A logo or an icon is smaller.
_LEAST_SIDE, _LEAST_AREA = 60, 12_000
# A mark under so many characters of sentences, which cover such a share of it, is a panel or a background.
_PANEL_CHARACTERS, _PANEL_INK = 400, 0.05
_TITLE_WORDS = 12


def regions_of(marks: Iterable[Box], phrases: Sequence[Phrase]) -> list[Box]:
    """From the top of the page down."""
    prose = [each for each in phrases if is_sentence(each.text)]
    regions: list[Box] = []
    # The largest come first, so that most of a plan's many shapes fall inside a region that is there already.
    for mark in sorted(marks, key=lambda box: -box.area):
        if any(each.within(mark) == mark for each in regions) or (_is_large(mark) and _is_panel(mark, prose)):
            continue
        grown = mark
        while touching := [each for each in regions if _touch(each, grown)]:
            regions = [each for each in regions if each not in touching]
            grown = around([grown, *touching])
        regions.append(grown)
    return sorted(filter(_is_large, regions), key=lambda box: (-box.top, box.left))


def _is_large(box: Box) -> bool:
    return box.area >= _LEAST_AREA and min(box.width, box.height) >= _LEAST_SIDE


def _touch(one: Box, other: Box) -> bool:
    """Two pictures side by side are parted by a hair, and the strips of one picture are not."""
    if not one.meets(other.grown(_TOUCHING)):
        return False
    return one.meets(other.grown(1)) or not (_is_large(one) and _is_large(other))


def _is_panel(mark: Box, prose: Sequence[Phrase]) -> bool:
    over = [each for each in prose if mark.holds(*each.box.middle)]
    is_long = sum(len(each.text) for each in over) > _PANEL_CHARACTERS
    return is_long and sum(each.box.area for each in over) > _PANEL_INK * mark.area


def text_in(box: Box, phrases: Iterable[Phrase]) -> str:
    return " ".join(each.text for each in phrases if box.holds(*each.box.middle))


def only_seen(text: str, seen: set[str]) -> str:
    """Without any words that the reader found to be hidden, and so left out of `seen`."""
    return " ".join(word for word in text.split() if seen.issuperset(words_of(word)))


def is_title(text: str) -> bool:
    is_worded = sum(map(str.isalpha, text)) > 3 and not text[0].islower()
    is_prose = text.endswith((".", ",", ";")) and text.count(" ") > 4
    return is_worded and not is_prose and text.count(" ") < _TITLE_WORDS


def words_for(region: Box, regions: Sequence[Box], phrases: Sequence[Phrase]) -> tuple[Words, Box]:
    """Its words, and its box with its labels and caption."""
    inside = [each for each in phrases if region.grown(_TOUCHING).holds(*each.box.middle)]
    outside = [each for each in phrases if not any(box.holds(*each.box.middle) for box in regions)]
    column = sorted(
        (each for each in outside if each.box.left < region.right and region.left < each.box.right),
        key=lambda each: _gap(each.box, region),
    )
    nearby = {each for each in column if _gap(each.box, region) < _NEARBY}
    caption = _caption(region, regions, phrases, column, inside)
    words = Words(
        " ".join(each.text for each in caption),
        " ".join(each.text for each in inside),
        _heading(region, column, outside),
        " ".join(each.text for each in outside if each in nearby),
    )
    return words, around([region, *(each.box for each in (*inside, *caption))])


def _gap(one: Box, other: Box) -> float:
    shared = one.within(other)
    return max(-shared.width, 0) / 4 + max(-shared.height, 0)


def _caption(
    region: Box,
    regions: Sequence[Box],
    phrases: Sequence[Phrase],
    column: Sequence[Phrase],
    inside: Sequence[Phrase],
) -> list[Phrase]:
    """A numbered caption; else a title just beside the figure, or on it."""
    numbered = [each for each in phrases if CAPTION.match(each.text)]
    near = sorted(
        (each for each in numbered if _gap(each.box, region) < _CAPTION_GAP),
        key=lambda each: _gap(each.box, region),
    )
    # Between two figures, a caption belongs to the one that has no other.
    alone = [
        each
        for each in near
        if not any(box is not region and _gap(each.box, box) < _CAPTION_GAP for box in regions)
    ]
    if near:
        return _continued((alone or near)[0], phrases)
    titles = [
        each
        for each in column[:4]
        if is_title(each.text)
        and _gap(each.box, region) <= min(_CAPTION_GAP / 2, *(_gap(each.box, box) for box in regions))
    ]
    on_it = [each for each in inside if is_title(each.text) and names_drawing(each.text)]
    named = [each for each in titles if names_drawing(each.text)]
    return (named or sorted(on_it, key=lambda each: -each.size) or titles)[:1]


def _continued(first: Phrase, phrases: Sequence[Phrase]) -> list[Phrase]:
    """A caption's words may follow its number after a tab, or run on to a second line."""
    following = phrases[phrases.index(first) + 1 :][:1]
    is_bare = not without_number(first.text)
    for each in following:
        is_close = -each.size * 2 < first.box.bottom - each.box.top < each.size * (1.5 if is_bare else 0.6)
        if is_close and not CAPTION.match(each.text) and (is_bare or first.text.count(" ") > 7):
            return [first, each]
    return [first]


def _heading(region: Box, column: Sequence[Phrase], outside: Sequence[Phrase]) -> str:
    """A title beside it that says what it is about; else the nearest heading above it, in larger type."""
    near = [each.text for each in column[:3] if _gap(each.box, region) < _NEARBY and is_title(each.text)]
    if telling := [text for text in near if not is_sentence(text) and judge_title(text).is_clear]:
        return telling[0]
    sizes = sorted(each.size for each in outside if is_sentence(each.text))
    body = sizes[len(sizes) // 2] if sizes else 0
    titles = [each for each in column if is_title(each.text) and each.box.bottom > region.top - _TOUCHING]
    if larger := [each for each in titles if each.size > body * 1.1]:
        return max(larger[:2], key=lambda each: each.size).text
    return ""


def sheet_title(phrases: Sequence[Phrase]) -> str:
    """The largest words that name a kind of drawing. Among equals, those nearest the title block's corner."""
    titles = [
        each
        for each in phrases
        if is_title(each.text)
        and not SIGNS["notes"].count_in(each.text)
        and (names_drawing(each.text) or SIGNS["side_views"].count_in(each.text))
    ]
    largest = max((each.size for each in titles), default=0)
    titles = [each for each in titles if each.size > 0.9 * largest]
    titles.sort(key=lambda each: (-judge_title(each.text).worth, each.box.bottom - each.box.right))
    return titles[0].text if titles else ""
