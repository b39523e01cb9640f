"""Which edition of the National Planning Policy Framework a title means, and which was in force on a day."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from importlib.resources import files

from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.request_values import file_name
from reviewchain.text.wording import day_in_words

TITLE = "National Planning Policy Framework"
_NAME = re.compile(r"(?<![a-z])(?:nppf(?![a-z])|national\W?planning\W?policy\W?framework)")
_YEAR = re.compile(
    r"(?<!\d)20\d\d(?!\d)|(?<=nppf)[12]\d(?!\d)|(?<=dec)[12]\d(?!\d)|(?<=dec )[12]\d(?!\d| 20)"
)
_DRAFT = re.compile(r"draft|consultation")
# A coded edition numbers only a few opening paragraphs, and the clauses within each policy.
FIRST_TELLING_PARAGRAPH = 30
_PARAGRAPH = re.compile(
    r"(?:\bpara(?:graph)?s?\.? ?|\A(?=\d+\Z))(\d{2,3})\b|^(\d{2,3})\. ?[A-Z]", re.I | re.M
)


@dataclass(frozen=True)
class Edition:
    issued: date
    amended: date | None = None
    draft: bool = False
    coded: bool = False

    def __str__(self) -> str:
        if self.draft:
            return f"the draft of {self.issued:%B %Y}"
        return f"the edition of {self.issued:%B %Y}"


EDITIONS = [
    Edition(**each)
    for each in tomllib.loads(files(__package__).joinpath("framework.toml").read_text("utf-8"))["edition"]
]


def in_force(on: date) -> Edition:
    return next((each for each in reversed(EDITIONS) if each.issued <= on and not each.draft), EDITIONS[0])


def last_numbered() -> Edition:
    """The latest edition that "paragraph 115" can mean."""
    return next(each for each in reversed(EDITIONS) if not each.coded)


def is_framework(title: str) -> bool:
    return bool(_NAME.search(_plain(title)))


def edition_named(title: str) -> Edition | None:
    """By its year, or the word "draft". None if it gives neither, or a year in which there was no edition."""
    title = _plain(title)
    year = int(found[0]) % 2000 + 2000 if (found := _YEAR.search(title)) else None
    if _DRAFT.search(title):
        return next(
            (each for each in reversed(EDITIONS) if each.draft and year in (None, each.issued.year)), None
        )
    dated = [
        (day, each) for each in EDITIONS for day in (each.issued, each.amended) if day and day.year == year
    ]
    in_that_month = [each for day, each in dated if f"{day:%b}".lower() in title]
    # With no month, "2025" is the amended text that was then in force, and not the draft.
    return next(iter(in_that_month or [each for _, each in reversed(dated) if not each.draft]), None)


def edition_supplied(titles: str, texts: Iterable[str]) -> Edition | None:
    """Of a copy of the Framework: by its title or file name, else by the paragraph numbers in its texts."""
    numbers = (int(cited or opening) for text in texts for cited, opening in _PARAGRAPH.findall(text))
    if edition := edition_named(titles):
        return edition
    return last_numbered() if any(number >= FIRST_TELLING_PARAGRAPH for number in numbers) else None


def is_replaced(edition: Edition, on: date) -> bool:
    return edition.draft or edition.issued < in_force(on).issued


def in_force_sentence(on: date) -> str:
    return f"The edition in force is that of {day_in_words(in_force(on).issued)}."


def replaced_notices(request: ReviewRequest, on: date | None = None) -> list[str]:
    """A sentence or two for each copy of the Framework among the request's policies that is not in force."""
    on = on or datetime.now(UTC).date()
    copies: dict[tuple[str, str], list[str]] = defaultdict(list)
    for chunk in request.evidence:
        about = chunk.metadata
        names = about.source_title or about.source or "", file_name(about.source_file or "")
        if chunk.source == "policy" and is_framework(" ".join(names)):
            copies[names] += [about.section_ref or "", chunk.text]
    return [
        f"“{title or file}” is {edition if edition_named(f'{title} {file}') else 'an earlier edition'} "
        f"of the {TITLE}, which is not in force. {in_force_sentence(on)} Supply that one in its place."
        for (title, file), texts in copies.items()
        if (edition := edition_supplied(f"{title} {file}", texts)) and is_replaced(edition, on)
    ]


def _plain(title: str) -> str:
    return re.sub(r"[_\s-]+", " ", title.lower())
