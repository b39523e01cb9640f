"""A document's lines, and their cleaning."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, fields
from enum import Enum, auto
from importlib.resources import files
from operator import attrgetter

LAYOUT = tomllib.loads(files("reviewchain.documents").joinpath("layout.toml").read_text(encoding="utf-8"))


class Role(Enum):
    # Broken where the page's width ran out, so the next line may go on with it
    WRAPPED = auto()
    PARAGRAPH = auto()
    HEADING = auto()
    CAPTION = auto()
    # The row that names a table's columns
    HEADER = auto()
    ROW = auto()
    # Words on a drawing
    LABEL = auto()
    FOOTNOTE = auto()


@dataclass(slots=True)
class Line:
    """A blank one ends a paragraph or a table. `page` counts from 1, in formats that have pages."""

    text: str
    role: Role = Role.WRAPPED
    page: int | None = None
    # Of a heading: 1 is the highest
    level: int = 0
    # From a scan, by text recognition
    recognised: bool = False

    def __reduce__(self) -> tuple[type["Line"], tuple[object, ...]]:
        """A folder's lines come from child processes, and slots are slow to pickle by name."""
        return Line, _FIELDS(self)


_FIELDS = attrgetter(*(each.name for each in fields(Line)))


_LONGEST_BOLD_HEADING = 80
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Word's bullets are private-use characters of a symbol font.
_BULLET = re.compile("[\ue000-\uf8ff▪■●◦‣]")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\ufeff\ufffe\uffff]"
)


# Raised digits are kept raised, or the mark of footnote 3 would turn 24 spaces into 243.
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def clean(text: str) -> str:
    """One line, with single spaces, and without the characters that only a typesetter wants."""
    if not (text.isascii() and text.isprintable()):
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", _BULLET.sub("•", text)))
    return " ".join(text.split())


def heads_if_bold(text: str) -> bool:
    """Many authors make a heading by setting a short line in bold."""
    return 0 < len(text) <= _LONGEST_BOLD_HEADING and not text.endswith(".")


def list_marker(kind: str, number: int) -> str:
    """`kind` is "bullet", "decimal", "lower_alpha", "upper_roman" and so on."""
    marker = str(number)
    if kind.endswith("alpha") and 0 < number <= 26:
        marker = chr(ord("a") + number - 1)
    elif kind.endswith("roman") and 0 < number < 40:
        marker = (
            "x" * (number // 10) + ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")[number % 10]
        )
    return "•" if kind == "bullet" else f"{marker.upper() if kind.startswith('upper') else marker}."
