"""The command line.

Modules that define commands import Celery, Pydantic and Rich inside them, so that `--help` is quick.
"""

import io
import sys


def main() -> None:
    from reviewchain.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    app(prog_name="reviewchain")
