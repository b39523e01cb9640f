"""A document's title, from the name that a portal gave its file, or from its first page."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath
from urllib.parse import unquote

from reviewchain.documents.kinds import is_document_title
from reviewchain.documents.lines import Line, Role, clean
from reviewchain.documents.vocabulary import ABBREVIATIONS, FIELD_WORDS, SMALL_WORDS, TITLES, words_of

_ENDING = re.compile(r"(?:\.(?:pdf|docx?|aspx?))?\.[a-z][a-z0-9]{1,9}$|\.7z$", re.IGNORECASE)
_COPY = re.compile(r"^copy of |(?: ?\(\d{1,2}\)|[ _-]+copy(?: \(?\d+\)?)?)+$", re.IGNORECASE)
_IDS = re.compile(
    # A GUID or a hash
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<![a-z0-9])(?=[a-f]*\d)[0-9a-f]{16,}"
    # An application's reference, such as 26_00412_FUL or DC-2026-00412, or a number in a list
    r"|^(?:[a-z]{1,3}[_-])?\d{2,4}[_-]\d{4,5}(?:[_-](?:[a-z]{1,3}\d?|ful[a-z]|out[a-z])(?= ?-)|(?=-))"
    r"|^0\d{1,3}(?=[ _-])"
    # The portal's number for the file
    r"|(?<![a-z0-9])(?:doc|id)?\d{6,}(?!\d)|[_-]\d{5}$",
    re.IGNORECASE,
)
_JOINED_WORDS = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]|V\d)")
_SPACED = re.compile(r"(?:\S ){5,}\S")
_SPELLED = re.compile("|".join(sorted(FIELD_WORDS, key=len, reverse=True)) + r"|\W")
# A scanner's or a database's name for a file
_CODE = re.compile(r"\b(?:[A-Z]{2,4} )?(?:\w*\d[a-zA-Z]+\d\w*|[A-Z]?\d{4,})\b|\d+")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_LONGEST = 150
_COVER_LINES = 25
_TITLE_WORDS = 12
_KEPT = [
    re.compile(rf"\b{mark}\b", re.IGNORECASE) for mark in ("addendum", r"(?:part|volume|vol) \d+(?: of \d+)?")
]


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
    rest = TITLES["empty"].removed_from(_CODE.sub(" ", title))
    return all(len(word) < 2 or word in SMALL_WORDS for word in words_of(rest))


def title_on_cover(title: str, lines: Sequence[Line]) -> str:
    """The first line that names a document, else the first heading. Without either, `title` stays."""
    cover = [line for line in lines[: _COVER_LINES * 3] if line.text and line.page == lines[0].page]
    parts = (part.strip() for line in cover[:_COVER_LINES] for part in line.text.split("|"))
    texts = [_unspaced(part) for part in parts if part]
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
    if not found:
        return title
    # What the name did say must not be lost.
    kept = [each[0] for mark in _KEPT if (each := mark.search(title)) and not mark.search(found)]
    return " ".join([_in_title_case(found), *kept])


def _unspaced(text: str) -> str:
    """A cover may be set as "T R A V E L P L A N", where only the field's words show the gaps."""
    words = _SPELLED.findall(text.replace(" ", "").lower()) if _SPACED.fullmatch(text) else []
    return " ".join(words).upper() if "".join(words) == text.replace(" ", "").lower() else text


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
