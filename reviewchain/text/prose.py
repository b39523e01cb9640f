"""An article's running text, told apart from its markup, and the language that it is in."""

import re

from reviewchain.schemas.summary_request import Language
from reviewchain.text.markup import plain_line

WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
WEB_ADDRESS = r"\b(?:https?://|www\.)[^\s<>)\]]*[^\s<>)\].,;:!?]"
WORD_IN: dict[Language, re.Pattern[str]] = {
    "en": re.compile(r"[A-Za-zÀ-ÖØ-öø-ÿ]+(?:['’][a-z]+)?"),
    "ru": re.compile(r"[А-Яа-яЁё]+"),
}

FRONT_MATTER = re.compile(
    r"\A[\ufeff\r\n]*---[ \t]*\r?\n(?=(?:[ \t\r]*\n|#.*\n){0,9}[\w-]+:)"
    r"(?P<yaml>(?s:.{0,8000}?))\n(?:---|\.\.\.)(?=\s|\Z)"
)
# As in CommonMark, a fence that is never closed runs to the end.
_FENCED_CODE = r"^ {0,3}(?P<fence>```|~~~)[^`\n]*$(?s:.*?)(?:^ {0,3}(?P=fence)|\Z)"
_BLOCKS = re.compile(f"{FRONT_MATTER.pattern}|{_FENCED_CODE}", re.MULTILINE)
_INLINE = re.compile(
    rf"(?<=\])\([^()\s]*\)|</?[a-z][a-z0-9]*(?: [^<>\n]*=[^<>\n]{{0,300}})?/?>|{WEB_ADDRESS}"
)
_HEADING = re.compile(r"^\ufeff? {0,3}#{1,6}[ \t](.*)|^(.*)\n {0,3}={3,}\r?$", re.MULTILINE)


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def prose_of(text: str) -> str:
    """The text with code, front matter, tags and addresses blanked out; offsets are unchanged."""
    prose = _INLINE.sub(_blank, _BLOCKS.sub(_blank, text))
    return prose if WORD.search(prose) else text


def count_words(text: str) -> int:
    """Counts what stands between spaces, leaving out lone dashes and other marks."""
    return sum(1 for token in text.split() if token.isalnum() or WORD.search(token))


def language_of(text: str) -> Language:
    """The language of most of the words. Code and addresses are Latin in any article, so they have no say."""
    prose = prose_of(text)
    russian = len(WORD_IN["ru"].findall(prose))
    return "ru" if russian and russian > len(WORD_IN["en"].findall(prose)) else "en"


def first_heading_or_line(text: str) -> str:
    body = _BLOCKS.sub(_blank, text)
    headings = (
        re.sub(r" #+$", "", plain_line(match[1] or match[2] or "")) for match in _HEADING.finditer(body)
    )
    lines = (plain_line(line) for line in body.splitlines() + text.splitlines())
    return next((line for group in (headings, lines) for line in group if WORD.search(line)), "")
