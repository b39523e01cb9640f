"""What kind of document a file is, going by its name and its first words."""

import re
from collections.abc import Sequence

from reviewchain.documents.lines import Line
from reviewchain.documents.vocabulary import KINDS, OTHER_KIND, SMALL_WORDS, TITLES, DocumentKind, words_of

_COVER_CHARACTERS = 200


def kind_of(title: str, lines: Sequence[Line] = ()) -> DocumentKind:
    """Where the title names no kind, the opening words decide."""
    for text in (title, " ".join(line.text for line in lines[:200])[:_COVER_CHARACTERS]):
        for kind in KINDS:
            if kind.titles.count_in(text):
                return kind
    return OTHER_KIND


def is_document_title(title: str) -> bool:
    """True for "Elevations" and "Heritage Statement", but not for "J Smith statement"."""
    if TITLES["documents"].count_in(title):
        return True
    rest = words_of(TITLES["papers"].removed_from(title))
    is_bare = all(len(word) < 2 or not word.isalpha() or word in SMALL_WORDS for word in rest)
    has_subject = TITLES["subjects"].count_in(title) or kind_of(title) is not OTHER_KIND
    return bool(TITLES["papers"].count_in(title) and (is_bare or has_subject))


def is_policy_folder(name: str) -> bool:
    name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name)
    return bool(TITLES["policy_folders"].count_in(name)) and not TITLES["not_policy"].count_in(name)
