"""Backslashes in a string that is not valid JSON."""

import re

from reviewchain.worker.replies.repairs import Repair
from reviewchain.worker.replies.syntax import QUOTES, Unreadable

_SIMPLE = {'"': '"', "\\": "\\", "/": "/", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_HEX = "[0-9a-fA-F]"
_ESCAPE = re.compile(
    rf"\\(u{_HEX}{{4}}|x{_HEX}{{2}}|U00(?:0{_HEX}|10){_HEX}{{4}}|u\{{{_HEX}{{1,5}}\}}|.)", re.DOTALL
)
_CONTROL = re.compile(r"[\x00-\x1f]")
# In `C:\plans\new`, the `\n` is as likely to be part of the path as a line break.
_PATH_LIKE = re.compile(r"\\[\\bftx]|\\r(?!\\n)|\\n[a-z0-9_]")
_DRIVE = re.compile(r"\b[A-Za-z]:\\x")


def decode(raw: str, position: int, repairs: set[Repair]) -> str:
    """The text of a string's body. A backslash that escapes nothing stays, unless it is before a quote."""
    if _CONTROL.search(raw):
        repairs.add(Repair.RAW_CONTROL)
    if "\\" not in raw:
        return raw
    has_path = bool(_DRIVE.search(raw))

    def replace(escape: re.Match[str]) -> str:
        nonlocal has_path
        body = escape[1]
        if body in _SIMPLE:
            return _SIMPLE[body]
        if not (len(body) == 5 and body[1] != "{"):
            repairs.add(Repair.STRAY_ESCAPE)
        if len(body) > 1:
            return chr(int(body[1:].strip("{}"), 16))
        if body in "\r\n" or (body == "u" and raw[escape.end() : escape.end() + 1].isdigit()):
            raise Unreadable("has a broken backslash escape", position)
        has_path |= body.isalnum()
        return body if body in QUOTES else escape[0]

    text = _ESCAPE.sub(replace, raw)
    if has_path and _PATH_LIKE.search(raw):
        raise Unreadable(r"has backslashes that may or may not be escapes; write each as \\", position)
    # Joins the halves of a surrogate pair.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
