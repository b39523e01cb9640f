"""Settles an article's language, and the part of it that the model is sent."""

from reviewchain.schemas.summary_request import Language, Source, SummaryRequest
from reviewchain.schemas.warning import JobWarning
from reviewchain.worker.summary.prose import count_words, language_of
from reviewchain.worker.summary.sentences import split_sentences

SOURCE_TRIMMED = "source_trimmed"

# A cautious estimate. A Cyrillic letter is two bytes of UTF-8, so Russian is charged nearly double.
_BYTES_PER_TOKEN = 3
# How far back from the budget's end a sentence boundary is looked for.
_LOOK_BACK_CHARACTERS = 2000


def prepare_source(request: SummaryRequest, token_budget: int) -> Source:
    """`token_budget` is for the article alone. A longer one is sent from its start to a sentence's end."""
    text = request.text
    written_in = language_of(text)
    fitting = text.encode()[: max(token_budget, 1) * _BYTES_PER_TOKEN].decode(errors="ignore")
    sent = text if len(fitting) >= len(text.rstrip()) else _whole_sentences(fitting, written_in)
    return Source(
        text=text,
        sent=sent,
        language=written_in if request.language == "auto" else request.language,
        written_in=written_in,
        url=request.url,
        title=request.title,
        warnings=() if sent == text else (_trimmed(text, sent),),
    )


def _whole_sentences(text: str, language: Language) -> str:
    offset = max(len(text) - _LOOK_BACK_CHARACTERS, 0)
    sentences = split_sentences(text[offset:], language)
    if len(sentences) > 1:
        return text[: offset + sentences[-2].end]
    last_space = text.rfind(" ", offset)
    return text[:last_space] if last_space > 0 else text


def _trimmed(text: str, sent: str) -> JobWarning:
    return JobWarning(
        code=SOURCE_TRIMMED,
        message=(
            f"The article is longer than the input budget, so only its first {count_words(sent):,} of "
            f"{count_words(text):,} words (characters 0 to {len(sent):,} of {len(text):,}) were summarised."
        ),
    )
