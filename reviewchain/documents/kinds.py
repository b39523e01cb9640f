"""What kind of document a file is, going by its name and its first words."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from reviewchain.documents.lines import Line
from reviewchain.documents.vocabulary import (
    KINDS,
    OTHER_KIND,
    PRIVATE,
    SUPERSEDED,
    DocumentKind,
)

_COVER_CHARACTERS = 200
_OPENING_CHARACTERS = 1_500
_HOME_ADDRESS = re.compile(
    r"(?:flat \w+,? )?\d{1,3}[a-z]?,? (?:[a-z']+ ){1,3}"
    r"(?:road|rd|street|st|lane|close|avenue|ave|drive|way|crescent|gardens|terrace|place|court|grove)"
    r"(?: \(\d+\))?",
    re.IGNORECASE,
)
_LONGEST_LETTER = 10_000


def opening_of(lines: Sequence[Line]) -> str:
    return " ".join(line.text for line in lines[:200])[:_OPENING_CHARACTERS]


def kind_of(title: str, opening: str) -> DocumentKind:
    """Where the title says nothing, as in `document (3).pdf`, the opening words decide."""
    for text in (title, opening[:_COVER_CHARACTERS]):
        for kind in KINDS:
            if kind.titles.count_in(text):
                return kind
    return OTHER_KIND


def is_superseded(file: str) -> bool:
    return bool(SUPERSEDED.count_in(file))


def has_private_name(file: str, title: str) -> bool:
    """True if the name is enough, so that the file need not be opened."""
    return any(PRIVATE["titles"].count_in(name) for name in _names(file, title))


def _names(file: str, title: str) -> list[str]:
    """The title and its folders' names. A report filed among comments or forms goes by its title alone."""
    is_official = PRIVATE["reports"].count_in(title) or PRIVATE["bodies"].count_in(title)
    return [title] if is_official else [*PurePath(file).parent.parts, title]


def seems_private(file: str, title: str, lines: Sequence[Line]) -> bool:
    """A neighbour's comment, a form or a weekly list. The highway authority's comment is none of them."""
    opening = opening_of(lines)
    is_letter = sum(len(line.text) for line in lines) < _LONGEST_LETTER
    # A long report may quote a resident on its first page.
    if not is_letter and PRIVATE["reports"].count_in(title):
        return False
    if PRIVATE["openings"].count_in(opening):
        return True
    names = " / ".join(_names(file, title))
    if PRIVATE["bodies"].count_in(names):
        return False
    is_doubtful = PRIVATE["doubtful_titles"].count_in(names)
    if is_doubtful or PRIVATE["letters"].count_in(opening):
        return not PRIVATE["signatures"].count_in(opening)
    return bool(_HOME_ADDRESS.fullmatch(title)) and is_letter
