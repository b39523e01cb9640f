"""The HTML report, set on A4 pages."""

from pathlib import Path

from weasyprint import HTML
from weasyprint.urls import URLFetcher


def write_pdf(page: str) -> bytes:
    # WeasyPrint ignores the page's Content-Security-Policy. A template's own `data:` logo is no fetch.
    document = HTML(string=page, url_fetcher=URLFetcher(allowed_protocols=("data",)))
    pdf: bytes = document.write_pdf(
        stylesheets=[Path(__file__).parent / "templates" / "pdf.css"], pdf_tags=True
    )
    return pdf
