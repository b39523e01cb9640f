"""Files as people save them: read exactly, or refused with the cause and the remedy."""

import codecs
import json
import re
import sys
from pathlib import Path

from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.request import ReviewRequest, parse_request
from reviewchain.schemas.request_limits import MAX_BYTES

# UTF-16, indentation and \u escapes all make a file larger than the request that it holds.
MAX_REQUEST_FILE_BYTES = 10 * MAX_BYTES

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {b"%PDF-": "a PDF", b"PK\x03\x04": "a ZIP or Office file", b"\x1f\x8b": "compressed with gzip"}
_SAMPLE = 8192
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")


def read_text(path: str | Path, *, limit: int, encoding: str | None = None) -> str:
    """The text of a file of at most `limit` bytes, with LF line ends. "-" is standard input.

    Raises `InputError`: `request_too_large` past the limit, else `unreadable_file`.
    """
    data = read_bytes(path, limit)
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise _refusal(path, f"is {kind}, not text. Save its text as UTF-8 and give that file.")
    text = decode(path, data, encoding).lstrip("\ufeff")
    if not text.strip():
        raise _refusal(path, "is empty. Check that it was saved, or that the command before it wrote output.")
    if _looks_binary(text):
        raise _binary(path)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: str | Path, *, limit: int) -> object:
    """The one JSON value in a file. Raises `InputError`, as `read_text` does."""
    text = read_text(path, limit=limit)
    try:
        return json.loads(text, object_pairs_hook=lambda pairs: _without_conflicts(path, pairs))
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        place = f"line {error.lineno}, column {error.colno}"
        raise _refusal(path, f"is not valid JSON at {place}: {cause}. {_syntax_remedy(error)}") from None
    except RecursionError:
        raise _refusal(path, "is nested too deeply. Flatten it.", ErrorCode.REQUEST_TOO_LARGE) from None
    except InputError:
        raise
    except ValueError:
        raise _refusal(path, "holds a number of thousands of digits. Put it in double quotes.") from None


def read_request(path: str | Path) -> ReviewRequest:
    """The checked request in a file. Raises `InputError`, whose message names the file."""
    data = read_json(path, limit=MAX_REQUEST_FILE_BYTES)
    try:
        return parse_request(data)
    except InputError as error:
        raise InputError(error.code, f"{_name(path)}: {error.message}", error.problems) from None


def read_bytes(path: str | Path, limit: int) -> bytes:
    try:
        if str(path) != "-":
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
        else:
            data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
    except FileNotFoundError:
        raise _refusal(path, "does not exist. Check the path.") from None
    except IsADirectoryError:
        raise _refusal(path, "is a directory. Name a file in it.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise _refusal(path, f"cannot be read ({cause}). Check the path and its permissions.") from None
    if len(data) > limit:
        cause = f"is too large: over {limit:,} bytes. Shorten or split it."
        raise _refusal(path, cause, ErrorCode.REQUEST_TOO_LARGE)
    return data


def decode(path: str | Path, data: bytes, asked: str | None = None) -> str:
    marked = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    encoding = marked or _unmarked_encoding(path, data, asked)
    try:
        return data.decode(encoding)
    except LookupError:
        raise _refusal(path, f"cannot be read as {asked!r}, which is no text encoding. Try cp1251.") from None
    except UnicodeError as error:
        guessed = not (marked or asked)
        if (guessed or encoding == "utf-8") and _looks_binary(data[:_SAMPLE].decode(encoding, "replace")):
            raise _binary(path) from None
        place = f" at byte {error.start + 1:,}" if isinstance(error, UnicodeDecodeError) else ""
        raise _refusal(
            path,
            f"is not valid {encoding.upper()}{place}: it is damaged, or in another encoding such as "
            "Windows-1251 or Windows-1252. Save it as UTF-8, or use --encoding if the command has it.",
        ) from None


def _unmarked_encoding(path: str | Path, data: bytes, asked: str | None) -> str:
    if asked is None:
        return _utf16_order(data) or "utf-8"
    try:
        name = codecs.lookup(asked).name
    except (LookupError, ValueError):
        raise _refusal(path, f"cannot be read as {asked!r}, an unknown encoding. Try cp1251.") from None
    if name == "utf-16":
        return _utf16_order(data) or name
    # Other encodings all but never form valid UTF-8 by chance, and most would garble it without an error.
    if not name.startswith("utf") and not data.isascii() and data.decode(errors="ignore").encode() == data:
        raise _refusal(path, f"is UTF-8, which {asked} would garble. Leave out --encoding.")
    return name


def _utf16_order(data: bytes) -> str | None:
    """In UTF-16, Latin, Greek, Cyrillic, Hebrew and Arabic have a high byte that no text has otherwise."""
    for name, high_bytes in (("utf-16-le", data[1:_SAMPLE:2]), ("utf-16-be", data[:_SAMPLE:2])):
        if 2 * sum(byte <= 6 for byte in high_bytes) > len(high_bytes):
            return name
    return None


def _looks_binary(text: str) -> bool:
    # Text taken from a PDF can hold a few control characters.
    sample = text[:_SAMPLE]
    return "\0" in text or len(_CONTROL.findall(sample)) > 1 + len(sample) // 50


def _without_conflicts(path: str | Path, pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        spelt: dict[str, str] = {}
        for key, value in pairs:
            # Compared as JSON, since Python holds that true equals 1.
            spelling = json.dumps(value, sort_keys=True)
            if spelt.setdefault(key, spelling) != spelling:
                raise _refusal(path, f"repeats the key {key[:60]!a} with different values. Keep one.")
    return members


def _syntax_remedy(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    remedies = (
        (
            error.msg.startswith("Unterminated") or not rest,
            "It seems to be cut off: save or export it again.",
        ),
        ("escape" in error.msg, "Write each backslash, as in a Windows path, twice."),
        ("control character" in error.msg, r"Close the quotes, or write a line break as \n and a tab as \t."),
        (rest.startswith("```"), "Remove the markdown fence (```) around it."),
        (rest.startswith(("//", "/*", "#")), "Remove the comment: JSON has none."),
        (error.msg == "Extra data", "Keep one JSON value to a file."),
        (
            "trailing comma" in error.msg or (before.endswith(",") and rest.startswith(("}", "]"))),
            "Remove the comma after the last item.",
        ),
    )
    otherwise = "Check that it is JSON, with straight double quotes and a comma between items."
    return next((remedy for applies, remedy in remedies if applies), otherwise)


def _name(path: str | Path) -> str:
    return "Standard input" if str(path) == "-" else str(path)


def _binary(path: str | Path) -> InputError:
    return _refusal(path, "is binary, not text. Save its text as UTF-8 and give that file.")


def _refusal(path: str | Path, cause: str, code: ErrorCode = ErrorCode.UNREADABLE_FILE) -> InputError:
    return InputError(code, f"{_name(path)} {cause}")
