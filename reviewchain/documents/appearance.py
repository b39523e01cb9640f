"""What a person sees of a run of text, whichever format it is in."""

import re
from dataclasses import dataclass

from reviewchain.documents.lines import LAYOUT, RAISED

# Colours are 0xRRGGBB.
WHITE, BLACK = 0xFFFFFF, 0x000000
# In each of red, green and blue, out of 255
_LEAST_CONTRAST = 24
_SYMBOL_FONTS = LAYOUT["symbols"]
# Word keeps a symbol font's characters from here up.
_PRIVATE = 0xF000
# Notes are also lettered. The letters of a raised "nd" or "th" stay as they are.
_RAISED_SIGNS = dict(zip("abcef", "ᵃᵇᶜᵉᶠ", strict=True))
_SIGN = re.compile(r"[\d\s!#%&()+,./:;<=>?\[\]]", re.ASCII)


@dataclass(frozen=True)
class Look:
    # Struck out, deleted or hidden
    is_gone: bool = False
    is_tiny: bool = False
    is_raised: bool = False
    # None is a colour that suits the paper, or that the file does not give.
    ink: int | None = None
    paper: int | None = WHITE
    font: str = ""

    @property
    def is_seen(self) -> bool:
        if self.is_gone or self.is_tiny:
            return False
        if self.ink is None or self.paper is None:
            return True
        pairs = zip(self.ink.to_bytes(3), self.paper.to_bytes(3), strict=True)
        return any(abs(ink - paper) >= _LEAST_CONTRAST for ink, paper in pairs)

    def shown(self, text: str) -> str:
        if not self.is_seen:
            return ""
        if self.font.lower() in _SYMBOL_FONTS:
            text = "".join(symbol(self.font, ord(character)) for character in text)
        return _RAISED_SIGNS.get(text, text).translate(RAISED) if self.is_raised else text


def symbol(font: str, code: int) -> str:
    """In the font Symbol, the code of "³" is drawn as "≥"."""
    signs = _SYMBOL_FONTS.get(font.lower())
    low = code - _PRIVATE if _PRIVATE <= code <= _PRIVATE + 0xFF else code
    if signs is None or low > 0xFF:
        return chr(code)
    is_itself = low <= ord(" ") or (font.lower() == "symbol" and _SIGN.match(chr(low)))
    return str(signs.get(f"{low:02X}", chr(low) if is_itself else "•"))


def colour(written: str | None) -> int | None:
    """Of "1F3864", or of Excel's "FF1F3864". None for "auto"."""
    return int(written[-6:], 16) if written and re.fullmatch("[0-9A-Fa-f]{6,8}", written) else None
