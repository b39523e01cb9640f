"""Which of a document's versions is the latest, and what an addendum amends."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from pathlib import PurePosixPath
from typing import NamedTuple

from reviewchain.documents.shelf import ShelvedFile
from reviewchain.documents.vocabulary import MONTHS, SMALL_WORDS, TITLES, words_of

_COVER_LINES = 40
_SHORT = 70
# Versions of one document share this much of their words. Two parts of it do not.
_ALIKE = 0.6
# A "revised" file that is under this share of a long one holds only the changes.
_SMALLEST_SHARE, _LONG = 0.3, 5_000
_MOST_VERSIONS = 30
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept"
_DATES = [
    re.compile(rf"(?<![a-z\d]){pattern}(?![a-z\d])", re.IGNORECASE)
    for pattern in (
        r"(?P<year>20\d\d)[-_. ]?(?P<month>0[1-9]|1[0-2])[-_. ]?(?P<day>[0-3]\d)",
        r"(?P<day>[0-3]?\d)[-_./ ](?P<month>0?[1-9]|1[0-2])[-_./ ](?P<year>20\d\d|(?<=[./])[12]\d)",
        r"(?<![^/ ])(?<!\w )(?P<year>2\d)(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)(?=[ _][a-z])",
        rf"(?:(?P<day>[0-3]?\d)(?:st|nd|rd|th)?[-_ ])?(?P<month>{_MONTH})[-_, ]*"
        r"(?P<year>20\d\d|2\d(?![,.:]? ?\d))",
    )
]
_MARK = re.compile(
    r"\b(?:rev(?:ision)?|version|issue|v(?=\d))(?: no)?[ .:|-]*([a-z]?\d{1,2}(?:\.\d+)?|[a-z])\b"
    r"|(?<=.)\b([pc]\d\d)\b|\br(\d\d?)$|\b(\d)(?:st|nd|rd|th) (?:issue|revision)\b"
    # The letter after a drawing's number: "PL-210B", "2281-SK04 C"
    r"|(?:(?<=\d [a-z]{2} \d\d)|(?<=\b[a-z]{2}-\d\d)|(?<=\b[a-z]{2}-\d{3})|(?<=-[a-z]{2}\d\d))"
    r" ?((?-i:[A-Z]))\b",
    re.IGNORECASE,
)
_OLD = re.compile(r"^(?:SS|OLD) ?-|(?:\(|- )(?i:ss|old)\)?$|(?<=[a-z] )(?:SS|OLD)$")
_OF_ANOTHER = re.compile(r"\b(?:supersed(?:es|ing)|replac(?:es|ing))\b.*", re.IGNORECASE)


class Date(NamedTuple):
    year: int
    month: int
    # 0 if none is given
    day: int

    def __str__(self) -> str:
        return f"{self.day or ''} {MONTHS[self.month - 1]} {self.year}".strip()

    def is_after(self, other: "Date") -> bool:
        return self > other if self.day and other.day else self[:2] > other[:2]


class Amendment(NamedTuple):
    later: ShelvedFile
    earlier: ShelvedFile
    # False for two of a series, such as a consultee's first and second responses
    amends: bool


def is_marked_superseded(file: ShelvedFile) -> bool:
    """By its name, its folder or a stamp on its first page."""
    in_old_folder = any(
        TITLES["superseded"].count_in(folder) or TITLES["old_folders"].is_all_of(folder)
        for folder in file.folders
    )
    name = TITLES["not_superseded"].removed_from(file.title)
    is_stamped = any(line.upper() == line and TITLES["stamps"].is_all_of(line) for line in _cover(file))
    return in_old_folder or is_stamped or bool(TITLES["superseded"].count_in(name) or _OLD.search(file.title))


def date_of(file: ShelvedFile) -> Date | None:
    return _Version.of(file).date


def replaced(files: Sequence[ShelvedFile]) -> dict[ShelvedFile, ShelvedFile]:
    """Each file of which there is a later revision, with one such revision."""
    return {
        earlier.file: later.file
        for versions in _series(files, family_of)
        for later, earlier in permutations(versions, 2)
        if later.replaces(earlier) and not earlier.replaces(later)
    }


def amendments(files: Sequence[ShelvedFile]) -> Iterator[Amendment]:
    """What each addendum amends, and which is the later of two files with one title."""
    originals = [file for file in files if not _is_addendum(file)]
    for addendum in filter(_is_addendum, files):
        fits = {file: _fit(addendum, file) for file in originals}
        best = max(fits.values(), default=0)
        for file in (file for file, fit in fits.items() if fit and fit == best):
            own, other = date_of(addendum), date_of(file)
            # A statement that was issued again after its addendum is the later of the two.
            is_overtaken = bool(own and other and other.is_after(own))
            yield Amendment(file, addendum, False) if is_overtaken else Amendment(addendum, file, True)
    for versions in _series(files, _series_name):
        for one, other_one in combinations(versions, 2):
            if one.follows(other_one) != other_one.follows(one):
                later, earlier = (one, other_one) if one.follows(other_one) else (other_one, one)
                yield Amendment(later.file, earlier.file, False)


@dataclass(frozen=True)
class _Version:
    file: ShelvedFile
    # From its name, and from its first page
    named_mark: tuple[float, float] | None
    cover_mark: tuple[float, float] | None
    named_date: Date | None
    cover_date: Date | None
    # Below 0 for a draft, and above it for "Revised"
    standing: int

    @classmethod
    def of(cls, file: ShelvedFile) -> "_Version":
        names = " / ".join([*file.folders, PurePosixPath(file.found.name).stem])
        cover = "\n".join(_cover(file))
        words = " / ".join([*file.folders, file.title])
        standing = bool(TITLES["revised"].count_in(words)) - bool(TITLES["draft"].count_in(file.title))
        return cls(file, _mark(file.title), _mark(cover), _latest_date(names), _latest_date(cover), standing)

    @property
    def date(self) -> Date | None:
        return self.named_date or self.cover_date

    def replaces(self, other: "_Version") -> bool:
        size, other_size = self.file.characters, other.file.characters
        if other_size > _LONG and 0 < size < other_size * _SMALLEST_SHARE:
            return False
        # A later draft has not yet taken the place of what was issued.
        if self.standing < 0 <= other.standing:
            return False
        mark, other_mark = self.named_mark or self.cover_mark, other.named_mark or other.cover_mark
        is_named = bool(self.named_mark or other.named_mark or self.standing != other.standing)
        # A consultee's second response does not replace the first.
        is_reissued = not TITLES["serial"].count_in(self.file.title)
        if mark and other_mark and mark != other_mark and (mark[0] < 0) == (other_mark[0] < 0):
            return mark > other_mark and (is_named or self._is_like(other))
        if not is_reissued:
            return False
        if self.date and other.date and (self.date.is_after(other.date) or other.date.is_after(self.date)):
            is_named = is_named or bool(self.named_date and other.named_date)
            return self.date.is_after(other.date) and (is_named or self._is_like(other))
        return (self.standing, bool(self.named_mark)) > (other.standing, bool(other.named_mark))

    def follows(self, other: "_Version") -> bool:
        if self.date and other.date and self.date != other.date:
            return self.date.is_after(other.date)
        return (_ordinal(self.file.title), self.standing) > (_ordinal(other.file.title), other.standing)

    def _is_like(self, other: "_Version") -> bool:
        own, others = (
            {word for line in each.file.lines for word in words_of(line.text)} for each in (self, other)
        )
        return len(own & others) >= _ALIKE * max(len(own), len(others), 1)


def _series(files: Sequence[ShelvedFile], name_of: Callable[[str], str]) -> Iterator[list[_Version]]:
    groups: dict[str, list[ShelvedFile]] = defaultdict(list)
    for file in files:
        groups[name_of(file.title)].append(file)
    for name, group in groups.items():
        # Files that are all called "Document" have nothing in common.
        if 1 < len(group) <= _MOST_VERSIONS and TITLES["empty"].removed_from(name).strip(" 0123456789"):
            yield list(map(_Version.of, group))


def family_of(title: str) -> str:
    """The title without what tells its versions apart."""
    title = _MARK.sub(" ", _OF_ANOTHER.sub("", title))
    for pattern in _DATES:
        title = pattern.sub(" ", title)
    for words in ("revised", "draft", "trimmings"):
        title = TITLES[words].removed_from(title)
    return title


def _series_name(title: str) -> str:
    name = TITLES["ordinals"].removed_from(family_of(title)).strip()
    return re.sub(r"\b(addendum|comments|response)(?: no)? \d\b", r"\1", name)


def _ordinal(title: str) -> int:
    number = re.search(r"(?i)\b(?:addendum|comments|response)(?: no\.?)? (\d)\b", title)
    words = words_of(title)
    ranks = [rank for rank, word in enumerate(TITLES["ordinals"].phrases, start=1) if word in words]
    return int(number[1]) if number else min(ranks, default=1)


def _is_addendum(file: ShelvedFile) -> bool:
    return bool(TITLES["addenda"].count_in(file.title))


def _fit(addendum: ShelvedFile, file: ShelvedFile) -> int:
    """How surely it amends this file: by the words of its title, else by naming it in its first lines."""
    own, other = _subject(addendum.title), _subject(file.title)
    if TITLES["committee_reports"].count_in(file.title):
        return bool(TITLES["committee_updates"].count_in(addendum.title))
    if not other or TITLES["serial"].count_in(file.title):
        return 0
    if set(other) <= set(own) or _abbreviates(own, other) or _abbreviates(other, own):
        return 2 + len(other)
    opening = " ".join(_subject(" ".join(line.text for line in addendum.lines[:_COVER_LINES])))
    is_mentioned = len(other) > 1 and " ".join(other) in opening
    is_part_of_title = bool(own) and set(own) <= set(other)
    return is_part_of_title + is_mentioned if is_part_of_title or not own or is_mentioned else 0


def _abbreviates(short: list[str], long: list[str]) -> bool:
    return len(long) > 1 and "".join(word[0] for word in long) in short


def _subject(title: str) -> list[str]:
    words = words_of(TITLES["addenda"].removed_from(_series_name(title)))
    return [word for word in words if word.isalpha() and word not in SMALL_WORDS and word != "part"]


def _cover(file: ShelvedFile) -> list[str]:
    lines = [line.text for page in file.pages[:1] for line in page.lines[: _COVER_LINES * 2] if line.text]
    return [line for line in lines[:_COVER_LINES] if len(line) <= _SHORT]


def _mark(text: str) -> tuple[float, float] | None:
    """The highest revision. Letters count apart from numbers, and a drawing's P02 comes before its C01."""
    marks = []
    for found in _MARK.finditer(_OF_ANOTHER.sub("", text)):
        mark = next(filter(None, found.groups())).lower()
        if mark.isalpha():
            marks.append((-1.0, float(ord(mark))))
        else:
            major, _, minor = mark.lstrip("abcdefghijklmnopqrstuvwxyz").partition(".")
            marks.append((float(mark[0] == "c"), int(major) + int(minor or 0) / 1000))
    return max(marks, default=None)


def _latest_date(text: str) -> Date | None:
    dates = []
    for found in (found for pattern in _DATES for found in pattern.finditer(text)):
        month = found["month"]
        number = int(month) if month.isdigit() else [name[:3] for name in MONTHS].index(month[:3].title()) + 1
        dates.append(Date(2000 + int(found["year"][-2:]), number, int(found["day"] or 0)))
    return max(dates, default=None)
