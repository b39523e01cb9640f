"""Text that stays text in markdown, whether CommonMark or Python-Markdown reads it.

Only what would otherwise be markup is touched, because the letter generator reads the raw markdown.
"""

import re
from urllib.parse import quote

# Python-Markdown honours a backslash before these alone. Any other character becomes an entity.
BACKSLASHED = frozenset("\\`*_{}[]()>#+-.!|")
_NAMED_ENTITIES = {"<": "&lt;", "&": "&amp;"}

_UNSHOWABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x1c-\x1f\x85\u2028\u2029]")
_ENTITY_START = r"&(?=#|\w+;)"
_WEB_URL = re.compile(r"https?://[^\s/]", re.IGNORECASE)

# Brackets as in "[2019] EWHC 12": with nothing after them to make a link or a definition of one.
PLAIN_BRACKETS = r"\[[^\W_][A-Za-z0-9 ,'-]*+(?:\.\d++)*+\](?=[^(:\[])"
# The dot by which a renderer knows a domain name: "www.example", "cyclestreets.net"
_DOMAIN_DOT = re.compile(r"\.(?:(?<=[wW]{3}\.)|(?<=[^\W_]\.)(?=(?:com?|org|net|gov|info|io|eu|uk)\b))")
# What prose and values alike may not hold. Each branch starts with a literal, which keeps the search fast.
ACTIVE = rf"""
    \[ | \] | `
  | <(?![ \d=])                      # HTML and autolinks, but not "<2 m"
  | ~(?:(?=~)|(?<=[^\s(]~))          # strikethrough, but not "~50 m"
  | @(?<=\S@)(?=\S)                  # an address that a renderer would link
  | ://[\w.-]*+                      # and a bare URL, likewise
  | {_DOMAIN_DOT.pattern}[\w.-]*+
"""
_MARKUP = re.compile(
    rf"""
    (?=[][`<~@:.\\|*_&])
    (?: (?P<plain>{PLAIN_BRACKETS}) | {ACTIVE} | \\ | \| | {_ENTITY_START.replace("#", "[#]")}
      | \*(?!(?<=[ ]\*)[ ])
      | _(?!(?<=[^\W_]_)[^\W_])
    )""",
    re.VERBOSE,
)
_BLOCK_MARK = re.compile(r"[#>+=:!{-]|\d++[.)](?=\s|$)")


def showable(text: str) -> str:
    """With every line break as `\\n`, and a replacement mark for each control character."""
    if text.replace("\n", "").isprintable():
        return text
    return _UNSHOWABLE.sub("\ufffd", _LINE_BREAK.sub("\n", text))


def one_line(text: str) -> str:
    if text.isprintable():
        return text.strip()
    lines = showable(text).replace("\t", " ").split("\n")
    return " ".join(filter(None, map(str.strip, lines)))


def escape(text: str) -> str:
    """`text` on one line, safe in a sentence, a heading, a list item, a table cell or a link's label."""
    line = _MARKUP.sub(lambda found: found["plain"] or inert(found[0]), one_line(text))
    line = escape_block_mark(line)
    # These would close a heading, or one of Python-Markdown's attribute lists.
    if line.endswith(("#", "}")) and line != "\\#":
        return line[:-1] + inert(line[-1])
    return line


def escape_block_mark(line: str) -> str:
    """Keep the start of a line from opening a heading, a list or a quote."""
    if mark := _BLOCK_MARK.match(line):
        return mark[0][:-1] + inert(mark[0][-1]) + line[mark.end() :]
    return line


def inert(markup: str) -> str:
    """The escaped form of one character, or of the part of a URL that `ACTIVE` matches."""
    first, rest = markup[0], markup[1:].replace(".", "\\.").replace("_", "\\_")
    if first in BACKSLASHED:
        return f"\\{first}{rest}"
    return _NAMED_ENTITIES.get(first, f"&#{ord(first)};") + rest


def web_address(url: str | None) -> str | None:
    """`url` with nothing in it that could end a link or an attribute; None unless it is http(s)."""
    if url is None or not _WEB_URL.match(url.strip()):
        return None
    return quote(url.strip(), safe="%/:?#@!$&*+,;=", errors="replace")


def markdown_link(label: str, address: str) -> str:
    """`label` is already escaped, and `address` comes from `web_address`."""
    return f"[{label}]({re.sub(_ENTITY_START, '&amp;', address)})"
