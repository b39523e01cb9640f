"""A review in any of its formats. The libraries for Word and PDF are optional, and are loaded on demand."""

import io
import sys
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import Literal

from reviewchain.extras import missing_extra
from reviewchain.report.renderer import Renderer
from reviewchain.report.sheet import check_sheet
from reviewchain.report.view import ResponseView, View
from reviewchain.schemas.account import Account
from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.review import ReviewResult

ReportFormat = Literal["markdown", "html", "text", "docx", "pdf", "check", "response", "response_docx"]


@dataclass(frozen=True)
class ResponseOptions:
    # None for the renderer's own limit
    max_characters: int | None = None
    # The Word form's addressee
    to: str | None = None


def in_format(
    renderer: Renderer,
    result: ReviewResult,
    format: ReportFormat,
    evidence: Evidence | None = None,
    response: ResponseOptions | None = None,
    account: Account | None = None,
) -> str | bytes:
    """Bytes for Word and PDF, else text. Raises SetupError for a format whose extra is missing.

    `evidence` is what the model was given. The check sheet shows its sentences beside the review's.
    """
    response = response or ResponseOptions()
    match format:
        case "response":
            return renderer.response_text(renderer.response(result, response.max_characters))
        case "response_docx":
            return letter_file(
                renderer.response(result, response.max_characters), response.to, renderer.signature
            )
        case "docx":
            return word_file(renderer.view(result))
        case "pdf":
            return pdf_file(renderer.render(result, "html"))
        case "check":
            view = renderer.view(result)
            # The sheet runs the checks. If one crashes, it lists the stored findings, and says so.
            with suppress(Exception):
                return check_sheet(result, view, evidence, account)
            return check_sheet(result, view, None, account)
    return renderer.render(result, format)


def word_file(view: View) -> bytes:
    """Raises SetupError without the `documents` extra."""
    try:
        from reviewchain.report.word.report import write_report
    except ImportError:
        raise missing_extra("A Word file", "documents") from None
    return write_report(view)


def letter_file(view: ResponseView, to: str | None, signature: str | None) -> bytes:
    """Raises SetupError without the `documents` extra."""
    try:
        from reviewchain.report.word.letter import write_letter
    except ImportError:
        raise missing_extra("A Word file", "documents") from None
    return write_letter(view, to, signature)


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
