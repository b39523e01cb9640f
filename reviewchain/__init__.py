"""Planning evidence in, a cycling review out.

`__init__.pyi` lists the public names. Each is loaded on first use, so that `reviewchain --help` does not
wait for Celery or Pydantic.
"""

import ast
from importlib import import_module
from pathlib import Path
from typing import Any

_IMPORTS = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
_MODULE_OF = {name.name: line.module for line in _IMPORTS for name in line.names}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)
