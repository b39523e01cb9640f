"""A page's characters, each with its place."""

import math
import re
from collections import Counter
from ctypes import addressof, c_double, create_string_buffer

import pypdfium2
from pypdfium2 import raw

from reviewchain.documents.appearance import symbol
from reviewchain.documents.layout.geometry import BROKEN, IDENTITY, Box, Matrix

# By the quarter turns, anticlockwise, at which text lies: what sets it upright
_UPRIGHT: list[Matrix] = [IDENTITY, (0, -1, 1, 0, 0, 0), (-1, 0, 0, -1, 0, 0), (0, 1, -1, 0, 0, 0)]
_SAMPLES = 11
# Word leaves ≥, − and ☑ as their font's private codes, and some printers as the Latin letters of those codes.
_MAY_BE_SYMBOL = re.compile("[\uf021-\uf0ff£³¨ûüýþ]")
_SYMBOL_FONT = re.compile(r"wingdings(?!\W?3)(\W?2)?|(?<![a-z ])(?:open)?symbol")


class Characters:
    """`text[i]` is PDFium's character `i`. Places are the page's own, until `turn` is called."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page
        self._turns = 0
        self.upright = IDENTITY
        # PDFium answers in these. To make them anew for each call would double its cost.
        self._a, self._b, self._c, self._d = (c_double() for _ in range(4))
        self._rect, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._load()

    def _load(self) -> None:
        self._text_page = self._page.get_textpage()
        self._handle = self._text_page.raw
        count = self._text_page.count_chars()
        text: str = self._text_page.get_text_range()
        if len(text) != count:
            # PDFium's text leaves some characters out and counts 𝑥 as two, which shifts all that follow.
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        self.text = _MAY_BE_SYMBOL.sub(self._symbol, text.replace("\x02", BROKEN))

    def _symbol(self, found: re.Match[str]) -> str:
        name = create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._handle, found.start(), name, len(name), None)
        if not (font := _SYMBOL_FONT.search(name.value.decode("latin-1").lower())):
            return found[0]
        # LibreOffice draws both fonts with its own, and keeps their private codes.
        if font[0] == "opensymbol":
            signs = (symbol(each, ord(found[0])) for each in ("wingdings", "symbol") if found[0] > "\xff")
            return next((sign for sign in signs if sign != "•"), found[0])
        return symbol("wingdings 2" if font[1] else font[0], ord(found[0]))

    def usual_turns(self) -> int:
        """The quarter turns, anticlockwise, at which most of the text lies."""
        sample = range(0, len(self.text), len(self.text) // _SAMPLES + 1)
        turns = Counter(round(self.style(index)[1] / 90) for index in sample if self.text[index].isalnum())
        return turns.most_common(1)[0][0] if turns else 0

    def turn(self, turns: int) -> None:
        """From here on, text that lay at so many quarter turns is upright."""
        if turns % 4:
            self._turns = (self._turns + turns) % 4
            self.upright = _UPRIGHT[self._turns]
            # PDFium finds lines on the page as it is shown.
            self._page.set_rotation(90 * self._turns)
            self._text_page.close()
            self._load()

    def style(self, index: int) -> tuple[float, float]:
        """The size of its type in points, and its angle in degrees anticlockwise, from -180 to 180."""
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        size = raw.FPDFText_GetFontSize(self._handle, index) * math.hypot(matrix.c, matrix.d)
        angle = math.degrees(math.atan2(matrix.b, matrix.a)) - 90 * self._turns + 180 * (size < 0)
        return abs(size), (angle + 180) % 360 - 180

    def origin(self, index: int) -> tuple[float, float]:
        """Where it starts, on its baseline."""
        raw.FPDFText_GetCharOrigin(self._handle, index, self._a, self._b)
        x, y = self._a.value, self._b.value
        if not self._turns:
            return x, y
        a, b, c, d, _, _ = self.upright
        return a * x + c * y, b * x + d * y

    def right(self, index: int) -> float:
        """Where the next would start."""
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._handle, index, rect)
        if not self._turns:
            return float(rect.right)
        return Box(rect.left, rect.bottom, rect.right, rect.top).moved(self.upright).right

    def gap(self, one: int, other: int) -> float:
        """Between the strokes of two characters, at any angle."""
        shared = self.ink(one).within(self.ink(other))
        return max(-shared.width, -shared.height, 0)

    def ink(self, index: int) -> Box:
        """Around its strokes, in the page's own places even after `turn`."""
        raw.FPDFText_GetCharBox(self._handle, index, self._a, self._c, self._b, self._d)
        return Box(self._a.value, self._b.value, self._c.value, self._d.value)

    def boxes(self, start: int, end: int) -> list[Box]:
        """Around the strokes of these characters: one box for each piece of text that was drawn."""
        a, b, c, d = self._a, self._b, self._c, self._d
        boxes = []
        for index in range(raw.FPDFText_CountRects(self._handle, start, end - start)):
            raw.FPDFText_GetRect(self._handle, index, a, d, c, b)
            boxes.append(Box(a.value, b.value, c.value, d.value).moved(self.upright))
        return boxes

    def drawn_by(self, index: int) -> int | None:
        """The address of its text object. A space that PDFium supplied has none."""
        handle = raw.FPDFText_GetTextObject(self._handle, index)
        return addressof(handle.contents) if handle else None
