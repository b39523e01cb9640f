"""The two formats whose libraries are optional. Each library is loaded only when its format is asked for."""

import io
import sys
from contextlib import redirect_stdout
from typing import Any

from reviewchain.schemas.errors import ErrorCode, SetupError, missing_extra


def word_file(view: dict[str, Any]) -> bytes:
    """`view` is `Renderer.view`'s. Raises SetupError without the `documents` extra."""
    try:
        from reviewchain.report.word.report import write_report
    except ImportError:
        raise missing_extra("A Word file", "documents") from None
    return write_report(view)


def pdf_file(page: str) -> bytes:
    """`page` is the report as HTML. Raises SetupError without the `pdf` extra, or without Pango."""
    try:
        # Without Pango, WeasyPrint prints advice to stdout, which may be where the PDF is going.
        with redirect_stdout(io.StringIO()):
            from reviewchain.report.pdf import write_pdf
    except ImportError:
        raise missing_extra("A PDF", "pdf") from None
    except OSError:
        command = "brew install pango" if sys.platform == "darwin" else "sudo apt install libpangoft2-1.0-0"
        message = f"A PDF needs the Pango library, which pip does not supply. To install it: `{command}`"
        raise SetupError(ErrorCode.MISCONFIGURED, message) from None
    return write_pdf(page)
