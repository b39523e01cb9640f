"""A model's markdown, made safe to set inside the report.

Emphasis, lists, quotes and tables are kept. The work is done on characters and lines, not on one
parser's tree, so it holds for whichever parser the host uses: the marks that open HTML, a link, an
image, a fence or a heading are simply not there afterwards. Cleaning clean prose changes nothing.
"""

import re
import textwrap
from collections.abc import Collection
from functools import cached_property
from urllib.parse import unquote

from reviewchain.text.markdown.escaping import (
    ACTIVE,
    BACKSLASHED,
    PLAIN_BRACKETS,
    escape,
    escape_block_mark,
    inert,
    markdown_link,
    showable,
    web_address,
)
from reviewchain.text.markdown.layout import TABLE_RULE, lay_out, split_margin
from reviewchain.text.markdown.stars import keep_stars

_RULE_OR_FENCE = re.compile(r"[-=*_\s]*+|(?:`{3,}+|~{3,}+)\s*+[\w+-]*+")
_HEADING = re.compile(r"(#{1,6})(?:\s++|$)")
_CELL_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)

_ESCAPED = r"\\[!-/:-@\[-`{-~]"
_LINK = r"\[(?P<label>(?:[^][\\]|\\.|\[[^][\\]*+\])*+)\]\((?P<target>(?:[^()]|\([^()]*+\))*+)\)"
_PLAIN_CODE = r"`(?![^`]*[wW]{3}\.)[^][`\\<&@{|~:]++`"
_UNWRAPPABLE = re.compile(
    rf"(?=[\\`![<])(?:{_ESCAPED}|{_PLAIN_CODE}|`(?P<code>[^`]++)`|(?P<image>!)?{_LINK}"
    r"|<(?P<autolink>https?://[^\s<>]++)>)"
)
_MARKUP = re.compile(
    rf"""
    (?=[][`<~@:.\\{{!])
    (?: (?P<escaped>{_ESCAPED}) | (?P<link>{_LINK}) | (?P<plain>{_PLAIN_CODE}|{PLAIN_BRACKETS})
      | {ACTIVE} | \{{ | !(?=\[)
    )""",
    re.VERBOSE,
)


class ProseCleaner:
    """Cleans prose that may link to `urls` alone, and collects in `linked` those that it does link to."""

    def __init__(self, urls: Collection[str], *, keep_headings: bool = False) -> None:
        self._urls = urls
        self._keep_headings = keep_headings
        self.linked: set[str] = set()

    def clean(self, text: str) -> str:
        text = showable(text).expandtabs(4)
        if text.lstrip("\n").startswith(" "):
            text = textwrap.dedent(text)
        lines = "\n".join(line and self._line(line) for line in text.split("\n"))
        return re.sub(r"\n\n\n+", "\n\n", keep_stars(lay_out(lines))).strip()

    def _line(self, line: str) -> str:
        if line.lstrip().startswith("|"):
            line = _CELL_BREAK.sub(" ", line)
        # First, because a label or a piece of code may turn out to start the line.
        line = _UNWRAPPABLE.sub(self._unwrap, line)
        margin, content = split_margin(line.rstrip())
        if _RULE_OR_FENCE.fullmatch(content):
            return ">" * min(margin.count(">"), 1)
        if heading := _HEADING.match(content):
            return self._heading(margin, len(heading[1]), content[heading.end() :])
        hard_break = "  " if line.endswith("  ") else ""
        return margin + self._content(content) + hard_break

    def _heading(self, margin: str, level: int, text: str) -> str:
        parts = text.split()
        while parts and not parts[-1].strip("#"):
            parts.pop()
        text = " ".join(parts)
        if _RULE_OR_FENCE.fullmatch(words := text.replace("*", "").strip()):
            return ""
        if self._keep_headings and not margin.strip():
            return f"\n{'#' * max(level, 2)} {self._inline(text)}\n"
        bold = self._line(f"**{words}**")
        return margin + bold if margin.strip() else f"\n{bold}\n"

    def _content(self, content: str) -> str:
        if TABLE_RULE.fullmatch(content) and not content.startswith(": "):
            return content
        content = self._inline(content)
        # A dash or a plus that is left here opens nothing: list marks are in the margin.
        return content if content[0] in "+-" else escape_block_mark(content)

    def _inline(self, text: str) -> str:
        return _MARKUP.sub(self._defuse, text)

    def _unwrap(self, found: re.Match[str]) -> str:
        """Reduce to their words the images, the foreign links, and code that could pass for markup."""
        if found["code"]:
            return escape(found["code"])
        if url := found["autolink"]:
            address = self._address(url)
            return markdown_link(escape(url), address) if address else found[0]
        target = found["target"]
        if target is None or (self._address(target) and not found["image"]):
            return found[0]
        is_an_aside = " " in target.strip() and not re.search("[:/]", target)
        return found[0] if is_an_aside else found["label"]

    def _defuse(self, found: re.Match[str]) -> str:
        if escaped := found["escaped"]:
            return escaped if escaped[1] in BACKSLASHED else inert(escaped[1])
        if not found["link"]:
            return found["plain"] or inert(found[0])
        label = _MARKUP.sub(self._defuse_in_label, found["label"])
        if address := self._address(found["target"]):
            self.linked.add(address)
            return markdown_link(label, address)
        return f"\\[{label}\\]({_MARKUP.sub(self._defuse_in_label, found['target'])})"

    def _defuse_in_label(self, found: re.Match[str]) -> str:
        if found["link"]:
            return escape(found[0])
        return self._defuse(found)

    def _address(self, target: str) -> str | None:
        """The address of the document that a link's target names, however it is spelt."""
        url = target.partition(' "')[0].strip().removeprefix("<").removesuffix(">")
        spellings = (url, url.replace("&amp;", "&"), url.replace("\\", ""))
        known = (self._documents.get(unquote(spelling)) for spelling in spellings)
        return web_address(next(filter(None, known), None))

    @cached_property
    def _documents(self) -> dict[str, str]:
        return {unquote(url.strip()): url for url in self._urls}
