"""A document's title, from the name that a portal gave its file."""

import re
import unicodedata
from pathlib import PurePath
from urllib.parse import unquote

from reviewchain.documents.lines import clean
from reviewchain.documents.vocabulary import ABBREVIATIONS, SMALL_WORDS, words_of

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
    return (_WORD.sub(_capitalised, title) if title.isupper() or title.islower() else title)[:_LONGEST]


def _capitalised(found: re.Match[str]) -> str:
    word = found[0].lower()
    ends_title = found.end() == len(found.string)
    if word in SMALL_WORDS and found.start() and not ends_title and word != "a":
        return word
    if word in ABBREVIATIONS or not re.search("[aeiouy]", word) or re.search(r"\d", word):
        return word.upper()
    return word.capitalize()
