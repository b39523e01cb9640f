"""An RTF file as Word shows it, with its tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from reviewchain.documents.appearance import BLACK, WHITE, Look
from reviewchain.documents.office.structure import read_office
from reviewchain.documents.pages import Reading
from reviewchain.documents.unread import Reason, Unreadable

_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})|\\.|[{}]|[\r\n]+"
    r"|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_DATA = re.compile(r"[^\\{}]+")
_LISTS = re.compile(r"(?<!\\)\\(?:listtext|ls\d+)")
_NO_EFFECT = r"\\ltrch"
_COLOURS = re.compile(r"\{\\colortbl([^}]*)")
_RGB = re.compile(r"\\red(\d+)\s*\\green(\d+)\s*\\blue(\d+)")
_FONT = re.compile(r"\\f(\d+)(?:\s*\\[a-z]+\d*|\{[^{}]*\})*\s*(Symbol|Wingdings(?: 2)?)\s*[;{]")
# The start of a tick box or a drop-down list, up to where its result would be
_CHOICE = re.compile(
    r"\{\\field(?:(?!\\fldrslt|\\field).){0,2000}?FORM(CHECKBOX|DROPDOWN)(.{0,5000}?)(?=\\fldrslt)", re.S
)
_AS_BY_DEFAULT = "25"
_GONE = {"deleted", "strike", "striked", "v", "mvfmf"}
_OF_CHARACTERS = _GONE | {"super", "up", "cf", "cb", "chcbpat", "highlight", "f"}
# Groups that hold names, codes or pictures in place of text
_NOT_TEXT = {"fonttbl", "colortbl", "stylesheet", "info", "pict", "objdata", "fldinst", "sp", "listtable"}
# Control words that stand for a character
_SIGN = re.compile(r"[~_\\{}]|e[mn]dash|[lr](?:dbl)?quote|bullet")


def read_rich_text(data: bytes) -> Reading:
    source = _CHOICE.sub(_choice, data.decode("latin-1"))
    if "\\listtext" in source:
        # Each number as it was shown becomes text. anydoc would count again, and skip struck-out items.
        source = _LISTS.sub(_NO_EFFECT, source)
    return read_office("".join(_Filter(source).tokens()).encode("latin-1"), "rtf")


def _choice(field: re.Match[str]) -> str:
    """Puts what a form's field shows before it, since the file gives it no text."""
    states = dict(re.findall(r"\\ff(res|defres)(\d{1,2})", field[2]))
    state = (
        states.get("defres", "0") if states.get("res", _AS_BY_DEFAULT) == _AS_BY_DEFAULT else states["res"]
    )
    if field[1] == "DROPDOWN":
        shown = "".join(re.findall(r"\\ffl ([^{}]*)", field[2])[int(state) : int(state) + 1])
    elif "formfield" in field[2]:
        shown = _escaped("☐" if state == "0" else "☑", {})
    else:
        shown = "[a tick box whose state was not saved]"
    return f"{{\\uc1 {shown}}}{field[0]}"


@dataclass
class _Filter:
    """Writes the file again without its unseen words. RTF repeats a style's properties where it is used."""

    source: str
    # For each open group, the number that each control word last had
    _groups: list[dict[str, int]] = field(default_factory=lambda: [{}])
    # The fill of each cell of the row, of which `_cell` is being written
    _fills: list[int] = field(default_factory=lambda: [0])
    _cell: int = 0
    # After "\u8805", this many characters say the same for older programs.
    _to_skip: int = 0

    def __post_init__(self) -> None:
        entries = table[1].split(";") if (table := _COLOURS.search(self.source)) else []
        self._colours = {
            index: int.from_bytes([int(part) % 256 for part in rgb.groups()])
            for index, entry in enumerate(entries)
            if (rgb := _RGB.search(entry))
        }
        self._fonts = {int(number): name for number, name in _FONT.findall(self.source)}

    def tokens(self) -> Iterator[str]:
        position = 0
        while token := _TOKEN.match(self.source, position):
            position = token.end()
            if token["text"] and "pict" in self._groups[-1] and (rest := _DATA.match(self.source, position)):
                position = rest.end()
                yield self.source[token.start() : position]
            elif token["word"] == "bin":
                position += max(int(token["number"] or 0), 0)
                yield self.source[token.start() : position]
            else:
                yield self._rewritten(token)
            if len(self._groups) == 1 and token[0] == "}":
                return
        raise Unreadable(Reason.DAMAGED)

    def _rewritten(self, token: re.Match[str]) -> str:
        written, word, state = token[0], token["word"], self._groups[-1]
        if written in ("{", "}"):
            self._groups[-1:] = [state, dict(state)] if written == "{" else []
            self._to_skip = 0
        elif word and word != "u" and not _SIGN.fullmatch(word):
            self._note(word, int(token["number"] or 1))
            # The word may have been ended by a character that is about to be left out.
            return f"{written.rstrip()} "
        elif state.keys().isdisjoint(_NOT_TEXT):
            if word == "u":
                self._to_skip = state.get("uc", 1)
                character = chr(int(token["number"] or 0) % 0x10000)
                return _escaped(self._look().shown(character), state)
            return self._text(token)
        return written

    def _text(self, token: re.Match[str]) -> str:
        written, look = token[0], self._look()
        if not (token["text"] or token["byte"]):
            return "" if _SIGN.fullmatch(written[1:].strip()) and not look.is_seen else written
        whole = token["text"] or chr(int(token["byte"], 16))
        text, self._to_skip = whole[self._to_skip :], max(self._to_skip - len(whole), 0)
        if (shown := look.shown(text)) != text:
            return _escaped(shown, self._groups[-1])
        return written if text == whole else text

    def _note(self, word: str, number: int) -> None:
        state = self._groups[-1]
        state[word] = number
        ended = {"plain": _OF_CHARACTERS, "pard": ("cbpat", "intbl"), "nosupersub": ("super",)}
        for name in ended.get(word, ()):
            state.pop(name, None)
        if word == "trowd":
            self._fills = [0]
        elif word == "clcbpat":
            self._fills[-1] = number
        elif word == "cellx":
            self._fills.append(0)
        elif word in ("cell", "row"):
            self._cell = self._cell + 1 if word == "cell" else 0

    def _look(self) -> Look:
        state = self._groups[-1]
        fills = [state.get(name, 0) for name in ("highlight", "chcbpat", "cb", "cbpat")]
        fills += self._fills[self._cell : self._cell + 1] if "intbl" in state else []
        papers = [self._colours[fill] for fill in fills if fill and fill in self._colours]
        return Look(
            # "shprslt" holds a second copy of a text box, for older programs.
            is_gone="shprslt" in state or any(state.get(name) for name in _GONE),
            is_raised=bool(state.get("super") or state.get("up")),
            ink=self._colours.get(state.get("cf", 0), BLACK if state.get("highlight") else None),
            paper=papers[0] if papers else None if "shptxt" in state else WHITE,
            font=self._fonts.get(state.get("f", -1), ""),
        )


def _escaped(text: str, state: dict[str, int]) -> str:
    return "".join(f"\\u{ord(character)} {'?' * min(state.get('uc', 1), 9)}" for character in text)
