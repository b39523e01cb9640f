"""The article in a saved web page. Whoever submits a page reads it, so a worker needs no extra."""

import re
import warnings
from typing import Any

import yaml

from reviewchain.extras import missing_extra
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.summary_request import SummaryRequest, parse_summary_request

# Browsers can save a page's scripts and pictures inside it.
MAX_PAGE_BYTES = 30 * 1024 * 1024

# Not <div> or <p>, with which markdown may begin
_PAGE_START = re.compile(
    r"(?:[\s\ufeff]|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|meta|main|article)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def is_page(source: object) -> bool:
    return isinstance(source, str) and bool(_PAGE_START.match(source))


def request_for(text: str, **fields: Any) -> SummaryRequest:
    """The checked request for an article, or for the article in a page."""
    return parse_summary_request(text=article_text(text), **fields)


def article_text(source: str) -> str:
    """The text that a summary's offsets index: a page's article as markdown, or any other `source` itself.

    Nothing is fetched. Raises InputError for a page with no article, and SetupError without the extra.
    """
    if not is_page(source):
        return source
    if len(source) > MAX_PAGE_BYTES:
        raise InputError(ErrorCode.REQUEST_TOO_LARGE, "The page is over 30 MB. Save it again as HTML only.")
    page = _trafilatura().bare_extraction(
        source.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"),
        with_metadata=True,
        include_comments=False,
        # It keeps the menus of a page whose article is very short.
        prune_xpath="//nav",
        include_formatting=True,
        # The extensive search takes a date from anywhere, such as a copyright notice.
        date_extraction_params={"original_date": True, "extensive_search": False},
    )
    if page is None or not (page.text or "").strip():
        raise InputError(
            ErrorCode.INVALID_REQUEST,
            "No article was found in the page. Copy its text into a file, and give that.",
        )
    facts = {name: value for name in ("title", "author", "date") if (value := getattr(page, name))}
    front_matter = (
        f"---\n{yaml.safe_dump(facts, allow_unicode=True, sort_keys=False)}---\n\n" if facts else ""
    )
    return f"{front_matter}{page.text.strip()}\n"


def _trafilatura() -> Any:
    try:
        # Its downloader, which we never use, warns of missing proxy support as it loads.
        with warnings.catch_warnings(action="ignore"):
            import trafilatura
    except ImportError:
        raise missing_extra("A saved page", "documents") from None
    return trafilatura
