"""The file that `summarize` is given."""

from pathlib import Path

from reviewchain.documents.reading import PAGES, PAGES_IN_ONE_FILE, page_in
from reviewchain.documents.unread import Unreadable
from reviewchain.files import read_text
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.summary.pages import MAX_PAGE_BYTES, is_page


def read_source(file: str, encoding: str | None) -> str:
    """An article's text, or a saved page's HTML."""
    ending = Path(file).suffix.lower()
    try:
        text = (
            page_in(Path(file))
            if ending in PAGES_IN_ONE_FILE
            else read_text(file, limit=MAX_PAGE_BYTES, encoding=encoding)
        )
    except Unreadable:
        raise InputError(ErrorCode.UNREADABLE_FILE, f"{file} holds no web page. Save it again.") from None
    # Only its name shows that a file which begins with <div> is not markdown.
    is_fragment = ending in PAGES | PAGES_IN_ONE_FILE and not is_page(text)
    return f"<html><body>{text}</body></html>" if is_fragment else text
