"""An article to summarise: as it is submitted, and as the prompts see it."""

import re
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator
from pydantic_core import PydanticCustomError

from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.request_values import is_binary
from reviewchain.schemas.warning import JobWarning

MAX_SOURCE_BYTES = 2 * 1024 * 1024
MAX_TITLE_CHARACTERS = 1000
MAX_URL_CHARACTERS = 4000

Language = Literal["en", "ru"]

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f]")


def _refusal(reason: str, code: ErrorCode = ErrorCode.INVALID_REQUEST) -> PydanticCustomError:
    return PydanticCustomError(code.value, reason)


class SummaryRequest(BaseModel):
    """`text` is kept exactly as given, because a summary's offsets point into it."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    text: str
    url: str | None = None
    title: str | None = None
    language: Literal["en", "ru", "auto"] = "auto"
    two_pass: bool = False

    @field_validator("text", "url", "title", mode="before")
    @classmethod
    def _is_unicode(cls, value: Any) -> Any:
        if isinstance(value, str) and _SURROGATE.search(value):
            raise _refusal("holds a lone surrogate, so it was decoded wrongly; read it in its own encoding")
        return value

    @field_validator("text")
    @classmethod
    def _is_an_article(cls, text: str) -> str:
        if (size := len(text.encode())) > MAX_SOURCE_BYTES:
            raise _refusal(
                f"is too large: {size:,} bytes, over 2 MB ({MAX_SOURCE_BYTES:,}); summarise it in parts",
                ErrorCode.REQUEST_TOO_LARGE,
            )
        if is_binary(text):
            raise _refusal("is binary data; convert the article to plain text or markdown")
        if not any(character.isalnum() for character in text):
            raise _refusal("is empty or has no words; give the article as plain text or markdown")
        return text

    @field_validator("title")
    @classmethod
    def _is_a_title(cls, title: str | None) -> str | None:
        title = " ".join(_CONTROL.sub(" ", title or "").split())
        if len(title) > MAX_TITLE_CHARACTERS:
            raise _refusal(f"is over {MAX_TITLE_CHARACTERS:,} characters; shorten it or leave it out")
        return title or None

    @field_validator("url")
    @classmethod
    def _is_a_web_address(cls, url: str | None) -> str | None:
        url = (url or "").strip()
        if url and not _is_web_address(url):
            raise _refusal("must be an http or https address with no password, such as https://example.org/a")
        return url or None


def _is_web_address(url: str) -> bool:
    if len(url) > MAX_URL_CHARACTERS or " " in url or not url.isprintable():
        return False
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.password is None
    except ValueError:
        return False


def parse_summary_request(**fields: Any) -> SummaryRequest:
    """Raises InputError, with a line for each bad field."""
    try:
        return SummaryRequest.model_validate(fields)
    except ValidationError as error:
        faults = error.errors()
    too_large = any(fault["type"] == ErrorCode.REQUEST_TOO_LARGE for fault in faults)
    raise InputError(
        ErrorCode.REQUEST_TOO_LARGE if too_large else ErrorCode.INVALID_REQUEST,
        "The article cannot be summarised.",
        [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in faults],
    )


@dataclass(frozen=True)
class Article:
    """An article with its language settled. `sent` is the start of `text` that fits the input budget."""

    text: str
    sent: str
    # The summary's language, which a caller may set to another than the article's
    language: Language
    written_in: Language
    url: str | None = None
    title: str | None = None
    warnings: tuple[JobWarning, ...] = ()

    @property
    def is_cut(self) -> bool:
        return len(self.sent) < len(self.text)
