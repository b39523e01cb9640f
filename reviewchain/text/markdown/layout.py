"""Lists, quotes and tables, laid out so that CommonMark and Python-Markdown both keep every word and number.

Models indent at will, write bullets as "•", and leave out blank lines. A parser then shows a list as code
or as one paragraph, renumbers a policy's paragraphs, or drops a table's surplus cells.
"""

import re

from reviewchain.text.markdown.escaping import escape_block_mark

# Not the sign of ">2,000 vehicles", nor that of "– 5%"
_MARK = re.compile(r"^>(?= )|>(?!=|\s*+\d)|(?:[-+*·]|–(?! \d)|\d{1,9}[.)])(?=\s|$)|[•◦▪▫‣⁃●○■□➢➤]")
_MARGIN = re.compile(rf"(?:\s|{_MARK.pattern})*+")
TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:|\s]++")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
# Python-Markdown nests by four spaces, and CommonMark accepts that.
_STEP = 4
# At 20 levels, of which a list takes two, markdown-it drops the rest of the document.
_DEEPEST = 4


def split_margin(line: str) -> tuple[str, str]:
    """The indentation with its list and quote marks, and the rest."""
    found = _MARGIN.match(line)
    margin = found[0] if found else ""
    return margin, line[len(margin) :]


def lay_out(text: str) -> str:
    layout = _Layout()
    lines = text.split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        layout.add(line, following)
    return "\n".join(layout.lines)


class _Layout:
    def __init__(self) -> None:
        self.lines: list[str] = []
        # How far the model indented each list item that is still open, outermost first
        self._items: list[int] = []
        # The latest number of the numbered list at each depth
        self._numbers: dict[int, int] = {}
        # The list depth of the first line after the latest blank. Python-Markdown nests later lines as deep.
        self._block_depth = 0
        # The width of the table that is open, or 0
        self._columns = 0

    def add(self, line: str, following: str) -> None:
        if not line.strip():
            self._columns = 0
            self.lines.append("")
            return
        margin, content = split_margin(line)
        indent = len(line) - len(line.lstrip())
        depth = min(sum(indent >= item + 2 for item in self._items), _DEEPEST)
        marks, content = self._marks(margin, content, depth)
        content = self._in_table(content, "" if marks else following, has_marks=bool(marks))
        if marks and marks[0] != ">":
            opens_list = depth == len(self._items) and (depth == 0 or marks[0] not in ("-", "+", "*", "1."))
            if opens_list or depth < self._block_depth:
                self._start_block()
            self._items[depth:] = [indent]
        elif marks or not self.lines or not self.lines[-1].strip("> "):
            del self._items[depth:]
        else:  # It continues a paragraph, which any indentation does.
            self.lines.append(" " * min(indent, _STEP * depth) + content)
            return
        if not self.lines or not self.lines[-1]:
            self._block_depth = depth
        self.lines.append(" " * _STEP * depth + " ".join([*marks, content] if content else marks))

    def _marks(self, margin: str, content: str, depth: int) -> tuple[list[str], str]:
        """The marks in their plain forms, and the content with any mark that has to stay text."""
        marks: list[str] = []
        for found in _MARK.finditer(margin + content) if margin else ():
            if found.start() >= len(margin):
                break
            mark, level = found[0], depth + len(marks)
            is_number = mark[0].isdigit()
            # "116." is a paragraph's number, which a parser would replace with its place in the list.
            out_of_turn = is_number and int(mark[:-1]) not in (1, self._numbers.get(level, 0) + 1)
            is_attribution = mark == "–" and marks
            if out_of_turn or is_attribution or len(marks) == _DEEPEST:
                if not marks and (self._items or re.search(r"[.:;]\W*$", "".join(self.lines[-1:]))):
                    self._start_block()
                rest = margin[found.start() :] + content
                return marks, f"\\{rest}" if mark == "*" else escape_block_mark(rest)
            if mark != ">":
                self._numbers = {at: number for at, number in self._numbers.items() if at <= level}
            if is_number:
                self._numbers[level] = int(mark[:-1])
            marks.append(f"{mark[:-1]}." if is_number else mark if mark in "-+*>" else "-")
        return marks, content

    def _in_table(self, content: str, following: str, *, has_marks: bool) -> str:
        """Sets a table apart from the text around it, and joins a row's surplus cells to its last."""
        if self._columns and (has_marks or "|" not in content):
            self._columns = 0
            self._start_block()
        if not self._columns and "|" in content and TABLE_RULE.fullmatch(following):
            self._columns = len(_cells(content))
            self._start_block()
        if not self._columns or len(cells := _cells(content)) <= self._columns:
            return content
        kept = self._columns - 1
        return "|".join(["", *cells[:kept], "\\|".join(cells[kept:]), ""])

    def _start_block(self) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append("")


def _cells(row: str) -> list[str]:
    return _CELL_BORDER.split(re.sub(r"^\||(?<!\\)\|$", "", row.strip()))
