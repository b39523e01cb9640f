"""A text as quotes are compared: its letters, and the figures and signs in the gaps between its words."""

import html
import re
import unicodedata

from reviewchain.text.excerpts import PAGE_BREAK

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# Each becomes one character, so that offsets hold.
_PLAIN_MARKS = {
    **dict.fromkeys("‘’‚‛′ʼ‹›", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    # What PDFium leaves of a hyphen at the end of a line
    **dict.fromkeys("\x02\ufffe", "\xad"),
    "×": "x",
}
_MARKUP = re.compile(
    r"</?(?:br|b|i|u|em|strong|span|p|sub|sup|mark) ?/?>|\]\((?:https?:|#)[^()\s]*\)"
    r"|&(?:[a-z]{2,6}|#\d{2,5});"
)
_NOT_LETTER = rf"(?:[^\w\u0300-\u036f]|[\d_{SUPERSCRIPTS}₀-₉¼-¾])"
_GAP = re.compile(f"({_NOT_LETTER}+)")
_ASCII_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_FIGURE_OR_SIGN = re.compile(
    rf"""
    (?: (?<![\w.)]) \. )? [\d{SUPERSCRIPTS}₀-₉]+ (?: [.,:/]\d+ )*
  | (?<=\d) \s* [-\xad] (?=\s*\d) | (?<![\w.\xad-]) - (?=\.?\d)     # 10-15, -5
  | (?<=\d) \*(?=\d) | (?<=II) \*(?!\*)                            # 2.4*43, Grade II*
  | (?<=[^\n]) > | [<≤≥±+=≠%£$€¼-¾]
    """,
    re.VERBOSE,
)

Span = tuple[int, int]


def plain_of(text: str) -> str:
    """Of the same length, with markup and page numbers in words blanked, and one style of each mark."""
    if "<" in text or "&" in text or "](" in text:
        text = _MARKUP.sub(lambda tag: (html.unescape(tag[0]) * (tag[0][0] == "&")).ljust(len(tag[0])), text)
    if "Page " in text:
        text = PAGE_BREAK.sub(lambda page: " " * len(page[0]) if "Page" in page[0] else page[0], text)
    if text.isascii():
        return text.replace("\x02", "\xad")
    # Several times faster than str.translate, which looks up every character of non-ASCII text.
    for mark, plain in _PLAIN_MARKS.items():
        text = text.replace(mark, plain)
    return text


def letters_of(text: str) -> str:
    text = text.encode("utf-8", "replace").translate(None, _ASCII_NOT_LETTERS).decode()
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKD", _GAP.sub("", text)).casefold().replace("е\u0308", "е")


def gaps_of(text: str, start: int, end: int, place: int) -> dict[int, Span]:
    """What stands between the words, by the count of letters before it. Both ends have one, if empty."""
    gaps = {place: (start, start)}
    for index, piece in enumerate(_GAP.split(text[start:end])):
        if index % 2:
            gaps[place] = (start, start + len(piece))
        else:
            place += len(piece) if piece.isascii() else len(letters_of(piece))
        start += len(piece)
    gaps.setdefault(place, (end, end))
    return gaps


def marks_of(text: str, gap: Span) -> list[tuple[str, Span]]:
    return [
        (unicodedata.normalize("NFKC", mark[0].strip()).replace("\xad", "-"), mark.span())
        for mark in _FIGURE_OR_SIGN.finditer(text, *gap)
    ]
