"""The HTML report, set on A4 pages."""

from pathlib import Path

from weasyprint import HTML
from weasyprint.urls import URLFetcher

# Liberation 1 has these characters and Liberation 2 has not. With both installed, WeasyPrint mixes up the two
# fonts, as they share a name, and draws wrong letters. U+2060 keeps a line from breaking after the hyphen.
_DRAWABLE = str.maketrans({"\u2011": "-\u2060", "\uf001": "fi", "\uf002": "fl", "\uf005": "\ufffd"})


def write_pdf(page: str) -> bytes:
    # WeasyPrint ignores the page's Content-Security-Policy. A template's own `data:` logo is no fetch.
    document = HTML(string=page.translate(_DRAWABLE), url_fetcher=URLFetcher(allowed_protocols=("data",)))
    pdf: bytes = document.write_pdf(
        stylesheets=[Path(__file__).parent / "templates" / "pdf.css"], pdf_tags=True
    )
    return pdf
