"""Telling a private person's letter from an application's document, by who is speaking in it.

A file must show that the applicant or a public body wrote it: a wrong omission is listed and can be undone,
and a leak cannot. The words are in `privacy.toml`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from reviewchain.documents.kinds import is_document_title
from reviewchain.documents.lines import Line
from reviewchain.documents.people import is_address, is_name, names_a_person
from reviewchain.documents.titles import title_on_cover
from reviewchain.documents.vocabulary import FIELD_WORDS, PRIVACY, TITLES, words_of

# In characters: how much of a file is judged, at each end
_OPENING, _LETTER, _ENDING = 1_500, 8_000, 2_000
# A line of a letterhead, an address or a signature
_SHORT = 90
_BLOCK_LINES = 8
_SIGNATURE_LINES = 3
_HEAD_LINES = 15
_MOST_LETTER_PAGES = 4
_QUOTED = re.compile(r"[\"“][^\"“”]{1,600}[\"”]|(?<!\w)[‘'][^‘’']{1,600}[’'](?!\w)")
# "our Garden Village" is a name, and no garden.
_PRODUCT = re.compile(r"\b[Oo]ur [A-Z][a-z]+ [A-Z][a-z]")
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2})(?<!Mr|Ms|Dr)(?<!Mrs)[.!?]+\s")
_ABOUT = re.compile(r"\b(?:to|for|on|about|re|regarding|against)\b", re.IGNORECASE)
_SALUTATION = re.compile(r"dear \w|to whom it may", re.IGNORECASE)
_FROM = re.compile(r"[|>“ ]*from ?[:|]", re.IGNORECASE)
_ANSWERED = re.compile(r"To:|On .* wrote:")
_BYLINE = re.compile(r"[a-z](?:, | \(| - )(?:a |[Ll]ocal )*[Rr]esident(?: of [A-Z\d]|\)|$)")
_NOT_THE_WRITER = re.compile(r"[|> ]*(?:to|cc|c\.c|copy|copied|fao|attn|dear|received|case officer ?:)", re.I)
# A table's row, a numbered paragraph, a scale or a measurement
_TECHNICAL = re.compile(r"^\||^\d+\.\d|\b1:\d\d|\d ?(?:k?m|mm|m2|ha|mph|metres|spaces|stands)\b|\d ?%")


def has_private_name(title: str, folders: Sequence[str]) -> bool:
    """True if the name is enough, so that the file need not be opened."""
    if PRIVACY["never"].count_in(title) or any(map(PRIVACY["honorifics"].count_in, folders)):
        return True
    if is_document_title(title) or _names_a_body(title):
        return bool(PRIVACY["residents"].count_in(title)) and not _is_applicants(title)
    names = [title, *folders]
    return any(map(PRIVACY["never"].count_in, folders)) or any(map(PRIVACY["residents"].count_in, names))


def has_doubtful_name(title: str, folders: Sequence[str]) -> bool:
    """Such as "Objection 12", or any name in a folder of comments."""
    in_doubtful_folder = any(
        PRIVACY["doubtful"].count_in(folder) and not _names_a_body(folder) for folder in folders
    )
    is_personal = names_a_person(title) or (is_address(title) and title[0].isdigit())
    is_comment = PRIVACY["doubtful"].count_in(title) and not _is_applicants(title)
    return bool(in_doubtful_folder or is_comment or (is_personal and not TITLES["drawings"].count_in(title)))


def may_be_named(title: str, folders: Sequence[str]) -> bool:
    """For a file that gave no text: only a name that shows it to be the applicant's or a consultee's."""
    if PRIVACY["attribution"].count_in(title) or names_a_person(title):
        return False
    if _names_a_body(title):
        return not (has_doubtful_name("", folders) or any(map(is_name, title.split(" - "))))
    # Anyone may send a "survey" or a "note", so a strange word beside one may be a surname.
    is_plain = all(word in FIELD_WORDS or len(word) < 4 or not word.isalpha() for word in words_of(title))
    is_safe = bool(is_plain or TITLES["documents"].count_in(title) or TITLES["drawings"].count_in(title))
    return is_safe and is_document_title(title) and not has_doubtful_name(title, folders)


def is_about_planning(lines: Sequence[Line]) -> bool:
    return bool(PRIVACY["subjects"].count_in(_Writing.of(lines).text))


def is_private(title: str, folders: Sequence[str], lines: Sequence[Line]) -> bool:
    """A resident's letter, a form or a list of people. The first rule that fits decides."""
    writing = _Writing.of(lines)
    if writing.is_long and _is_report(title, folders, lines, writing):
        return False
    if writing.is_resident:
        return True
    if writing.has_official_sender:
        return False
    if writing.is_from_home:
        return True
    if writing.is_professional or writing.sounds_official or writing.is_official_paper:
        return False
    if _names_a_body(title) and not names_a_person(title):
        is_topic = not PRIVACY["bodies"].count_in(title)
        return (writing.has_opinion and writing.speaks_alone) or (
            writing.is_signed and (is_topic or writing.has_opinion)
        )
    signs = sum([writing.speaks_alone, writing.has_opinion, writing.is_letter, writing.is_signed])
    signs += has_doubtful_name("", folders)
    # An application's document may have one such sign, but no other file may.
    is_titled = is_document_title(title) and not TITLES["papers"].is_all_of(title)
    return has_doubtful_name(title, []) or signs > is_titled


def shows_its_source(title: str, lines: Sequence[Line]) -> bool:
    """For a file with no sign of a private writer: whether it has any of an applicant or a public body."""
    writing = _Writing.of(lines)
    is_titled = is_document_title(title) or _names_a_body(title) or _has_cover_title(lines)
    if is_titled or writing.has_official_sender or writing.has_firm or writing.sounds_official:
        return True
    is_technical = PRIVACY["technical"].count_in(writing.text) or any(map(_TECHNICAL.search, writing.lines))
    return writing.is_official_paper or (is_about_planning(lines) and bool(writing.is_long or is_technical))


def _has_cover_title(lines: Sequence[Line]) -> bool:
    title = title_on_cover("", lines)
    return is_document_title(title) and not has_doubtful_name(title, [])


def _is_applicants(title: str) -> bool:
    """Such as "Response to objections" or "Neighbour amenity study"."""
    is_study = PRIVACY["studies"].count_in(title) and PRIVACY["residents"].count_in(title)
    return bool(is_study or PRIVACY["answer"].count_in(title))


def _is_report(title: str, folders: Sequence[str], lines: Sequence[Line], writing: "_Writing") -> bool:
    """A long report may quote residents, but does not open as one."""
    opening = _Writing(writing.lines[: _HEAD_LINES * 2], is_long=False)
    if writing.is_form or opening.is_resident:
        return False
    if _names_a_body(title):
        return True
    if has_doubtful_name(title, []):
        return False
    if is_document_title(title) and not opening.has_opinion:
        return True
    is_doubtful = has_doubtful_name("", folders)
    if opening.speaks_alone or opening.is_letter or (is_doubtful and opening.has_opinion):
        return False
    has_title = is_document_title(title) or _has_cover_title(lines)
    return has_title or not (is_doubtful or writing.speaks_alone or writing.is_resident or writing.is_signed)


def _names_a_body(title: str) -> bool:
    """True for "County Comments", but not for "Letter to the county"."""
    writer = _ABOUT.split(title)[0]
    return any(
        PRIVACY[each].count_in(writer) for each in ("bodies", "topics")
    ) and "resident" not in words_of(writer)


def enclosed_lines(lines: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """The lines of residents' letters in a document; and if it has any, its subject, which may name them."""
    enclosed = [lines[at] for span in _enclosed_letters(lines) for at in span]
    return enclosed, [line for line in lines[:_HEAD_LINES] if enclosed and line.text.startswith("Subject:")]


def _enclosed_letters(lines: Sequence[Line]) -> Iterator[range]:
    """Where residents' letters stand inside a document, as in a report's appendix or a forwarded email."""
    openings = [at for at, line in enumerate(lines) if _SALUTATION.match(line.text) or _FROM.match(line.text)]
    # An email's "From:" and its "Dear" open one letter.
    openings[1:] = [
        at
        for before, at in pairwise(openings)
        if not (_FROM.match(lines[before].text) and _are_one_head(lines[before : at + 1]))
    ]
    for opening, following in pairwise([*openings, len(lines)]):
        start, end = _start_of_letter(lines, opening), _end_of_letter(lines, opening, following)
        writing = _Writing.of(lines[start:end])
        is_enclosed = any(line.text for line in lines[:start])
        if is_enclosed and (writing.is_resident or writing.is_letter_of_one_person):
            yield range(start, end)


def _are_one_head(lines: Sequence[Line]) -> bool:
    written = [line.text for line in lines if line.text]
    return len(written) <= _BLOCK_LINES and not _FROM.match(written[-1])


def _start_of_letter(lines: Sequence[Line], opening: int) -> int:
    """The writer's address stands above "Dear", in short lines on the same page."""
    if _FROM.match(lines[opening].text):
        return opening
    start = opening
    while start and opening - start < _HEAD_LINES * 2 and lines[start - 1].page == lines[opening].page:
        above = lines[start - 1].text
        if len(above) > _SHORT or (above.endswith(".") and above.count(" ") > _BLOCK_LINES):
            break
        start -= 1
    return start


def _end_of_letter(lines: Sequence[Line], opening: int, following: int) -> int:
    """After its signature; without one, before the next letter, or after a few pages."""
    first_page, size = lines[opening].page, 0
    for at in range(opening + 1, following):
        size += len(lines[at].text)
        if size > _LETTER or (lines[at].page or 0) - (first_page or 0) >= _MOST_LETTER_PAGES:
            return at
        if _is_sign_off(lines[at].text):
            below = range(at + 1, min(following, at + _BLOCK_LINES * 2))
            ends = (n for n in below if len(lines[n].text) > _SHORT or lines[n].page != lines[at].page)
            return next(ends, below.stop)
    if following < len(lines) and lines[following].page != first_page:
        return _start_of_letter(lines, following)
    return following


@dataclass(frozen=True)
class _Writing:
    """The lines at the two ends of a file, and what they show of the writer."""

    lines: list[str]
    is_long: bool

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "_Writing":
        texts = [line.text for line in lines if line.text]
        head = _within(texts, _LETTER)
        tail = _within(texts[len(head) :][::-1], _ENDING)[::-1]
        return cls(head + tail, is_long=len(head) + len(tail) < len(texts))

    @cached_property
    def text(self) -> str:
        """A report may quote a resident, but an email that does so is a reply, and names them."""
        text = " ".join(self.lines)
        return text if self._is_email else _QUOTED.sub(" ", text)

    @property
    def is_form(self) -> bool:
        return bool(PRIVACY["forms"].count_in(self.text[:_OPENING]))

    @property
    def is_resident(self) -> bool:
        """Signs that no letterhead or job title outweighs."""
        acts_for_objector = PRIVACY["for_a_person"].count_in(self.text) and self.has_opinion
        own = PRIVACY["not_own_home"].removed_from(_PRODUCT.sub(" ", self.text))
        subjects = [line for line in self.lines[:_HEAD_LINES] if line.startswith("Subject:")]
        is_reply = any(PRIVACY["doubtful"].count_in(line) and names_a_person(line) for line in subjects)
        is_reply |= any(_has_private_mail(line) for line in self.lines if _ANSWERED.match(line))
        has_byline = any(map(_BYLINE.search, filter(_is_label, self.lines[:_BLOCK_LINES] + self._signature)))
        return bool(
            self.is_form or acts_for_objector or is_reply or has_byline or PRIVACY["home"].count_in(own)
        )

    @property
    def is_letter_of_one_person(self) -> bool:
        is_official = self.is_professional or self.sounds_official
        is_private_letter = (self.is_personal or self.is_letter) and not is_official
        return not self.has_official_sender and (self.is_from_home or is_private_letter)

    @property
    def is_letter(self) -> bool:
        """It opens or closes as one, and does more than pass on a document."""
        is_framed = any(map(_SALUTATION.match, self.lines[:_HEAD_LINES])) or self._sign_off is not None
        return (is_framed or self._is_email) and not PRIVACY["covering"].count_in(self.text)

    @property
    def sounds_official(self) -> bool:
        """A resident may repeat what officers have said, so a letter must have their very phrases."""
        may_quote = self.is_personal or self.is_letter or self.is_signed
        has_words = not may_quote and PRIVACY["official_words"].count_in(self.text)
        return bool(has_words or PRIVACY["officers_voice"].count_in(self.text))

    @property
    def is_official_paper(self) -> bool:
        heads = [line for line in self.lines[:3] if len(line) <= _SHORT and not line.endswith(".")]
        is_headed = any(PRIVACY["official_papers"].count_in(_ABOUT.split(line)[0]) for line in heads)
        is_addressed = any(map(_SALUTATION.match, self.lines[:_HEAD_LINES]))
        return is_headed and not (self.has_opinion and (is_addressed or self.is_signed))

    @property
    def has_opinion(self) -> bool:
        return bool(PRIVACY["opinion"].count_in(self.text))

    @property
    def speaks_alone(self) -> bool:
        return bool(PRIVACY["first_person"].count_in(PRIVACY["clerical"].removed_from(self.text)))

    @property
    def is_personal(self) -> bool:
        return self.speaks_alone or self.has_opinion

    @property
    def has_official_sender(self) -> bool:
        is_council_mail = re.search(r"\.(?:gov|police)\.uk\b", self._sender, re.IGNORECASE)
        named = any(map(PRIVACY["offices"].count_in, [self._sender, *self._signature, *self._letterhead]))
        head = self.lines[:_BLOCK_LINES]
        own = head if any(line.lower().startswith("our ref") for line in head) else []
        own = own + self._signature if self._sign_off else own
        is_in_office = any(map(PRIVACY["workplaces"].count_in, own)) and not self.has_opinion
        return bool(is_council_mail or named or is_in_office or PRIVACY["speaks_for"].count_in(self.text))

    @property
    def has_firm(self) -> bool:
        return any(map(PRIVACY["firms"].count_in, [self._sender, *self._signature, *self._letterhead]))

    @property
    def is_professional(self) -> bool:
        """Residents write from work too, so a firm's name is not enough in an email or beside "I"."""
        is_planner = any(map(PRIVACY["planners"].count_in, [*self._signature, *self._letterhead]))
        is_own = self.is_personal or (self._is_email and self.is_letter)
        return self.has_firm and (is_planner or not is_own)

    @property
    def is_from_home(self) -> bool:
        """From a private mailbox, or a letter with a home's address at its head or its foot."""
        own = [self._sender, *self._signature, *self.lines[:_BLOCK_LINES]]
        if any(map(_has_private_mail, own)):
            return True
        ends = [*self.lines[:_HEAD_LINES], "", *self.lines[-_BLOCK_LINES:]]
        return not self.has_firm and any(
            is_address(line)
            and not PRIVACY["not_home"].count_in(above if len(above) < _SHORT / 2 else "")
            and (self.is_personal or self.is_letter or is_name(line.partition(",")[0]) or is_name(above))
            for above, line in pairwise(["", *ends])
        )

    @property
    def is_signed(self) -> bool:
        """A name stands below the last sentence, or ends its line. A drawing has names, but no sentences."""
        *body, last = _SENTENCE_END.split("\n".join(self.lines))
        below = [line.rpartition(" by ")[2].removeprefix("From ") for line in last.splitlines()]
        return bool(body) and any(map(is_name, below[:_SIGNATURE_LINES]))

    @cached_property
    def _is_email(self) -> bool:
        """A table may start with "From" too."""
        return "@" in self._sender or any(line.startswith("Sent:") for line in self.lines[:_HEAD_LINES])

    @cached_property
    def _sender(self) -> str:
        return next((line for line in self.lines[:_HEAD_LINES] if _FROM.match(line)), "")

    @cached_property
    def _sign_off(self) -> int | None:
        """The first, since an email may quote others below it."""
        return next((at for at, line in enumerate(self.lines) if at and _is_sign_off(line)), None)

    @cached_property
    def _signature(self) -> list[str]:
        """The short lines after the sign-off, or at the very end."""
        if self._sign_off is None:
            block = list(takewhile(_is_label, reversed(self.lines[1:][-_BLOCK_LINES:])))
        else:
            block = self.lines[self._sign_off + 1 :][:_BLOCK_LINES]
        return list(filter(_is_writers, takewhile(lambda line: not _FROM.match(line), block)))

    @cached_property
    def _letterhead(self) -> list[str]:
        """The first line. In a letter it may be the addressee, so there the signature must give a post."""
        first = [line for line in self.lines[:1] if _is_writers(line)]
        has_post = any(map(PRIVACY["posts"].count_in, self._signature))
        is_letter = self.speaks_alone or self.is_letter or any(map(PRIVACY["addressees"].count_in, first))
        return first if has_post or not is_letter or self.sounds_official else []


def _within(texts: list[str], characters: int) -> list[str]:
    kept = []
    for text in texts:
        if characters <= 0:
            break
        kept.append(text[:characters])
        characters -= len(text)
    return kept


def _has_private_mail(line: str) -> bool:
    return bool(PRIVACY["private_mail"].count_in(line.partition("@")[2]))


def _is_label(line: str) -> bool:
    """A name, a job title or an organisation: mostly capitalised words, as a sentence's are not."""
    words = line.split()
    is_capitalised = sum(word[0].isupper() for word in words) * 2 >= len(words)
    return len(line) <= _SHORT and is_capitalised


def _is_writers(line: str) -> bool:
    return _is_label(line) and not _NOT_THE_WRITER.match(line)


def _is_sign_off(line: str) -> bool:
    return len(line) < _SHORT and PRIVACY["sign_offs"].is_all_of(line.partition(",")[0])
