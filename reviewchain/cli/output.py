"""Data goes to stdout and everything else to stderr. Nobody's text can steer the terminal."""

import re
import shutil
import sys
import textwrap
from contextlib import suppress

from reviewchain.writing import as_json as as_json
from reviewchain.writing import printable as printable

FAILED = 1
BAD_INPUT = 2
# What a shell reports for any program whose reader has gone
CLOSED_PIPE = 141

_COMMAND = re.compile("`[^`\n]*`")
_UNBREAKABLE_SPACE = "\0"


def emit(document: str) -> None:
    """A file or a pipe gets the document exactly."""
    if sys.stdout is None:
        raise BrokenPipeError
    text = printable(document) if sys.stdout.isatty() else document
    sys.stdout.write(text if text.endswith("\n") else f"{text}\n")
    sys.stdout.flush()


def emit_json(value: object) -> None:
    emit(as_json(value))


def say(message: str, label: str = "") -> None:
    """A line of a command's report. With a label, it hangs to the right of that."""
    text = _fitted(textwrap.indent(message, " " * len(label)), sys.stdout)
    emit(label + text[len(label) :])


def note(message: str) -> None:
    """Progress or advice. Work goes on if nobody is left to read it."""
    if sys.stderr:
        with suppress(OSError):
            print(_fitted(message, sys.stderr), file=sys.stderr, flush=True)


def complain(error: object) -> None:
    note(f"Error: {error}")


def is_terminal(stream: object) -> bool:
    return bool(getattr(stream, "isatty", bool)())


def _fitted(message: str, stream: object) -> str:
    """On a terminal, wrapped between words; an id, a path or a `command` stays whole, to be copied."""
    message = printable(message)
    if not is_terminal(stream):
        return message
    width = shutil.get_terminal_size().columns
    message = _COMMAND.sub(lambda found: found[0].replace(" ", _UNBREAKABLE_SPACE), message)
    lines = (
        textwrap.fill(
            line,
            width,
            subsequent_indent=line[: len(line) - len(line.lstrip())],
            break_long_words=False,
            break_on_hyphens=False,
        )
        for line in message.split("\n")
    )
    return "\n".join(lines).replace(_UNBREAKABLE_SPACE, " ")
