"""Markdown's words without its inline markup, and the way back from those words to the source."""

import re
from bisect import bisect_left, bisect_right

# Stands for a character of markup. No text that we accept holds one.
_HIDDEN = "\0"
_HIDDEN_RUN = re.compile("\0+")
# An address, which may hold brackets, and perhaps a title
_TARGET = r"""\((?:[^()\s]|\([^()\s]*\))*+(?:\s+(?:"[^"\n]{0,300}"|'[^'\n]{0,300}'))?\)"""
_EMPHASIS = (
    r"(?P<mark>\*(?<![\w*`\\]\*)\*{0,2})(?=[^\s*])(?P<words>[^*]++)(?<![\s\\])(?P=mark)",
    r"(?P<mark>_(?<![\w`\\]_)_{0,2})(?=[^\s_])(?P<words>[^_]++)(?<![\s\\])(?P=mark)(?!\w)",
)
# In this order. Each match is hidden, but for its `words`.
_MARKUP = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"!\[[^\[\]]*+\]{_TARGET}",
        rf"\[(?P<words>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]{_TARGET}",
        # [words][reference], but not cells[row][column] or the footnotes [1][2]
        r"\[(?<![\w\]]\[)(?!\d+\])(?P<words>[^\[\]]++)\]\[[^\[\]\n]*+\]",
        r"<a [^<>]*+>|</a>",
        r"<(?P<words>https?://[^\s<>]++)>",
        r"^ {0,3}(?:>[ >]*+)(?![\d=])",
        # Twice, since emphasis may hold emphasis
        *_EMPHASIS * 2,
    )
]
# "[words]" is a link only if a line such as "[words]: https://…" defines it.
_DEFINITION = re.compile(r"^ {0,3}\[(?![\d^])([^\[\]\n]++)\]: ", re.MULTILINE)
_BRACKETED = re.compile(r"\[(?P<words>[^\[\]\n]++)\]")
_CODE_OR_ESCAPE = re.compile(r"`([^`]+)`|\\([*_\[\]#`~<>{}|])")
_LINE_MARKER = re.compile(r"^\ufeff?(?:(?:#{1,6}|[-*+•>]|\d{1,3}[.)]) )*")


class Unmarked:
    """`text` is the source without its emphasis, images, link targets and block-quote marks."""

    def __init__(self, source: str) -> None:
        defined = {name.casefold() for name in _DEFINITION.findall(source)}
        for pattern in _MARKUP:
            source = pattern.sub(_hide, source)
        source = _BRACKETED.sub(
            lambda link: _hide(link) if link[1].casefold() in defined else link[0], source
        )
        self.text = source.replace(_HIDDEN, "")
        # Where in `text` each run of markup stood, and how much had been taken out before it
        self._places: list[int] = []
        self._taken = [0]
        for run in _HIDDEN_RUN.finditer(source):
            self._places.append(run.start() - self._taken[-1])
            self._taken.append(self._taken[-1] + len(run[0]))

    def in_source(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` stands in the source, with the markup that touches its ends."""
        before, through = bisect_left(self._places, start), bisect_right(self._places, end)
        return start + self._taken[before], end + self._taken[through]


def plain_line(markdown: str) -> str:
    """A heading or a sentence on one line, without its markdown."""
    line = _LINE_MARKER.sub("", " ".join(Unmarked(markdown).text.split()))
    return _CODE_OR_ESCAPE.sub(lambda match: match[1] or match[2], line)


def _hide(match: re.Match[str]) -> str:
    if "words" not in match.re.groupindex:
        return _HIDDEN * len(match[0])
    start, end = match.span("words")
    return _HIDDEN * (start - match.start()) + match["words"] + _HIDDEN * (match.end() - end)
