"""Files as people save them: read as text, or refused with the cause and the remedy."""

import json
import sys
from pathlib import Path

import charset_normalizer

from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.request import ReviewRequest, parse_request
from reviewchain.schemas.request_limits import MAX_BYTES, MAX_PICTURES_BYTES
from reviewchain.schemas.request_values import is_binary

# UTF-16, indentation and \u escapes all make a file larger than the request that it holds.
MAX_REQUEST_FILE_BYTES = 10 * MAX_BYTES + 3 * MAX_PICTURES_BYTES

# Of two that fit equally, the earlier is taken: "25 m²" in Windows-1252 is also valid Windows-1251.
_ENCODINGS = "utf_8 utf_16 utf_32 utf_16_le utf_16_be utf_32_le utf_32_be cp1252 cp1251"
# The library samples a file five times. At its default of 512 bytes it misses a lone Russian passage.
_SAMPLE_BYTES = 50_000
_NOT_TEXT = "is binary (such as a PDF or Word file) or damaged. Save its text as UTF-8 and give that file."


def read_text(path: str | Path, *, limit: int, encoding: str | None = None) -> str:
    """The text of a file of at most `limit` bytes, with LF line ends. "-" is standard input.

    Raises `InputError`: `request_too_large` past the limit, else `unreadable_file`.
    """
    text, _ = decode(path, read_bytes(path, limit), encoding)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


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


def decode(path: str | Path, data: bytes, asked: str | None = None) -> tuple[str, str]:
    """The text, with any byte-order mark, and the encoding that gives `data` back. `path` is for messages."""
    encoding = _encoding_of(data, asked)
    if encoding is None:
        raise _refusal(path, _NOT_TEXT)
    try:
        text = data.decode(encoding)
    except (LookupError, ValueError):
        raise _refusal(path, f"cannot be read as {encoding!r}. Check the name of its encoding.") from None
    if is_binary(text):
        raise _refusal(path, _NOT_TEXT)
    if not text.lstrip("\ufeff").strip():
        raise _refusal(path, "is empty. Check that it was saved, or that the command before it wrote output.")
    return text, encoding


def _encoding_of(data: bytes, asked: str | None) -> str | None:
    # UTF-8 needs no guess, and a guess can spoil it: the library takes "£5" for Windows-1251.
    if b"\0" not in data and data.decode(errors="ignore").encode() == data:
        return "utf_8"
    names = _ENCODINGS.split()
    matches = charset_normalizer.from_bytes(
        data, chunk_size=_SAMPLE_BYTES, cp_isolation=names, preemptive_behaviour=False
    )
    best = min(matches, key=lambda match: (match.chaos, names.index(match.encoding)), default=None)
    if best is None or (asked and not best.bom):
        return asked
    if best.encoding in ("utf_16", "utf_32"):
        # Under these two names Python would write the file back in this machine's byte order.
        return best.encoding + ("_le" if data.startswith(b"\xff") else "_be")
    return best.encoding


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


def _refusal(path: str | Path, cause: str, code: ErrorCode = ErrorCode.UNREADABLE_FILE) -> InputError:
    return InputError(code, f"{_name(path)} {cause}")
