"""Settles an article's language, and the part of it that the model is sent.

Every step calls this, so it loads none of the text libraries.
"""

from reviewchain.schemas.summary_request import Article, SummaryRequest
from reviewchain.schemas.warning import JobWarning
from reviewchain.text.prose import count_words, language_of
from reviewchain.text.tokens import shorten

SOURCE_TRIMMED = "source_trimmed"


def prepare_source(request: SummaryRequest, token_budget: int) -> Article:
    """`token_budget` is for the article alone. Tokens are estimated from bytes, so Russian costs more."""
    text = request.text
    written_in = language_of(text)
    sent = shorten(text, token_budget)
    return Article(
        text=text,
        sent=sent,
        language=written_in if request.language == "auto" else request.language,
        written_in=written_in,
        url=request.url,
        title=request.title,
        warnings=() if sent == text else (_trimmed(text, sent),),
    )


def _trimmed(text: str, sent: str) -> JobWarning:
    return JobWarning(
        code=SOURCE_TRIMMED,
        message=(
            f"The article is longer than the input budget, so only its first {count_words(sent):,} of "
            f"{count_words(text):,} words (characters 0 to {len(sent):,} of {len(text):,}) were summarised."
        ),
    )
