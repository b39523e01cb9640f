"""A document's title, from the name that a portal gave its file, or from its first page."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath
from urllib.parse import unquote

from reviewchain.documents.kinds import is_document_title
from reviewchain.documents.lines import Line, Role, clean
from reviewchain.documents.vocabulary import ABBREVIATIONS, SMALL_WORDS, TITLES, words_of

_ENDING = re.compile(r"(?:\.(?:pdf|docx?))?\.[a-z][a-z0-9]{1,9}$|\.7z$", re.IGNORECASE)
_COPY = re.compile(r"^copy of |(?: ?\(\d{1,2}\)|[ _-]+copy(?: \(?\d+\)?)?)+$", re.IGNORECASE)
_IDS = re.compile(
    # A GUID or a hash
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<![a-z0-9])(?=[a-f]*\d)[0-9a-f]{16,}"
    # An application's reference, such as 26_00412_FUL or DC-2026-00412, or a number in a list
    r"|^(?:[a-z]{1,3}[_-])?\d{2,4}[_-]\d{4,5}(?:[_-](?:[a-z]{1,3}|full|outl)(?= ?-)|(?=-))|^0\d{1,3}(?=[ _-])"
    # The portal's number for the file
    r"|(?<![a-z0-9])(?:doc|id)?\d{6,}(?!\d)|[_-]\d{5}$",
    re.IGNORECASE,
)
_JOINED_WORDS = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_LONGEST = 150
_COVER_LINES = 25
_TITLE_WORDS = 12
_PART = re.compile(r"\b(?:part|volume|vol) \d+(?: of \d+)?", re.IGNORECASE)


def title_of(file: str, reference: str) -> str:
    """`26_00412_F-TRANSPORT_STATEMENT-4100230 (1).pdf` is the Transport Statement."""
    name = clean(unquote(unicodedata.normalize("NFC", PurePath(file).name)))
    stem = _COPY.sub("", _ENDING.sub("", name))
    own_reference = r"(?<![a-z0-9])" + r"[\W_]*".join(words_of(reference)) + r"(?![a-z0-9])"
    title = re.sub(own_reference, "", stem, flags=re.IGNORECASE) if re.search(r"\d", reference) else stem
    title = _IDS.sub("", title)
    if " " not in title:
        # With no underscores, hyphens stand for the spaces.
        title = title.replace("_", " ") if "_" in title.strip("_") else re.sub("[-+]", " ", title)
        title = title if " " in title.strip() else _JOINED_WORDS.sub(" ", title)
    title = " ".join(re.sub(r"_|\(\s*\)|\[\s*\]", " ", title).split()).strip("-–.,+ ")
    if not re.search(r"[^\W\d_]", title):
        return stem or name
    return _in_title_case(title)


def says_nothing(title: str) -> bool:
    """True for "Attachment (2)", "scan0031" and "4100230"."""
    rest = TITLES["empty"].removed_from(re.sub(r"\d+", " ", title))
    return all(len(word) < 2 or word in SMALL_WORDS for word in words_of(rest))


def title_on_cover(title: str, lines: Sequence[Line]) -> str:
    """The first line that names a document, else the first heading. Without either, `title` stays."""
    cover = [line for line in lines[: _COVER_LINES * 3] if line.text and line.page == lines[0].page]
    texts = [part.strip() for line in cover[:_COVER_LINES] for part in line.text.split("|") if part.strip()]
    # "Planning Statement" may have "Addendum" below it.
    texts = [
        f"{text} {below}" if TITLES["addenda"].is_all_of(below) else text
        for text, below in zip(texts, [*texts[1:], ""], strict=False)
    ]
    titles = [
        text.removeprefix("Subject: ") for text in texts if is_document_title(text) or "Subject: " in text
    ]
    headings = [line.text for line in cover[:3] if line.role is Role.HEADING]
    found = next(filter(_may_be_title, [*titles, *headings]), None)
    part = _PART.search(title)
    if found and part and not _PART.search(found):
        return f"{_in_title_case(found)} {part[0]}"
    return _in_title_case(found) if found else title


def _may_be_title(text: str) -> bool:
    is_sentence = text.endswith((".", ",", ":")) or text.count(" ") >= _TITLE_WORDS or text[:1].islower()
    return not is_sentence and not says_nothing(text)


def _in_title_case(title: str) -> str:
    return (_WORD.sub(_capitalised, title) if title.isupper() or title.islower() else title)[:_LONGEST]


def _capitalised(found: re.Match[str]) -> str:
    word = found[0].lower()
    ends_title = found.end() == len(found.string)
    if word in SMALL_WORDS and found.start() and not ends_title and word != "a":
        return word
    if word in ABBREVIATIONS or not re.search("[aeiouy]", word) or re.search(r"\d", word):
        return word.upper()
    return word.capitalize()
