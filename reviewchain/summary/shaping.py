"""Turns an accepted reply into contract 3.0: shortens, checks against the article, and fills in the rest."""

import hashlib
import json
import re
import unicodedata
import uuid
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, TypeVar
from urllib.parse import urlsplit

from reviewchain.schemas.errors import ErrorCode, ReplyError
from reviewchain.schemas.summary import (
    MAX_CHARACTERS,
    MAX_ITEMS,
    AnsweredQuestion,
    ArticleMetadata,
    Entities,
    Insights,
    Quality,
    Risk,
    Summary,
    TemporalFreshness,
    Topic,
)
from reviewchain.schemas.summary_reply import InsightsReply, SummaryReply
from reviewchain.schemas.summary_request import MAX_SOURCE_BYTES, Article, Language
from reviewchain.schemas.usage import Usage
from reviewchain.schemas.warning import JobWarning
from reviewchain.summary.analysis import analyse
from reviewchain.summary.front_matter import read_front_matter
from reviewchain.summary.grounding import ground
from reviewchain.summary.language import LANGUAGE_NAMES, WRONG_LANGUAGE, in_another_language
from reviewchain.summary.pages import request_for
from reviewchain.summary.source import prepare_source
from reviewchain.text.prose import first_heading_or_line
from reviewchain.text.sentences import shorten
from reviewchain.worker.replies import read_reply

MAX_OWN_TITLE_CHARACTERS = 200
_RAISED: dict[Risk, Risk] = {"low": "medium", "medium": "high", "high": "high"}

_Item = TypeVar("_Item")


def shape_summary(
    reply: str | dict[str, Any],
    source: str,
    *,
    url: str | None = None,
    title: str | None = None,
    language: str = "auto",
) -> Summary:
    """Validates and shapes a model's reply about `source`, an article or a saved page. Makes no call.

    Raises ReplyError, with a line for each bad field, or InputError if the article is refused.
    """
    request = request_for(source, url=url, title=title, language=language)
    reading = read_reply(reply if isinstance(reply, str) else _as_json(reply), SummaryReply)
    return build_summary(
        reading.value,
        prepare_source(request, token_budget=MAX_SOURCE_BYTES),
        summary_id=f"sum_{uuid.uuid4().hex}",
        created_at=datetime.now(UTC),
        warnings=reading.warnings,
    )


validate_and_shape_summary = shape_summary


def _as_json(reply: object) -> str:
    try:
        return json.dumps(reply, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        message = "The reply must be text, or a dict of JSON values."
        raise ReplyError(ErrorCode.INVALID_REPLY, message, [f"reply: {error}"]) from None


def build_summary(
    reply: SummaryReply,
    source: Article,
    *,
    summary_id: str,
    created_at: datetime,
    insights: InsightsReply | None = None,
    warnings: Sequence[JobWarning] = (),
) -> Summary:
    """Never fails on an accepted reply. The source's own warnings are included."""
    insights = insights or InsightsReply.model_construct()
    warnings = [*warnings, *source.warnings, *_reply_warnings(reply, insights, source.language)]
    analysis = analyse(source.text, source.written_in)
    grounded = ground(reply, source)
    stated = read_front_matter(source.text)
    limits = _Limits(source.language)
    tags = limits.items("topic_tags", _distinct(map(_tag, reply.topic_tags)))
    seo_keywords = limits.items("seo_keywords", _distinct(reply.seo_keywords))
    key_ideas = limits.items("key_ideas", _distinct(reply.key_ideas))
    quotes = limits.items("extractive_quotes", grounded.quotes)
    texts = {field: limits.text(field, getattr(reply, field)) for field in MAX_CHARACTERS}
    entities = Entities(**{kind: _distinct(names) for kind, names in reply.entities})
    expansions = _distinct([*seo_keywords, *_subjects(reply, tags), *analysis.keywords])
    risk = reply.hallucination_risk
    return Summary(
        summary_id=summary_id,
        created_at=created_at,
        content_hash=hashlib.sha256(source.text.encode()).hexdigest(),
        url=source.url,
        language=source.language,
        title=source.title
        or limits.text("title", stated.title or reply.title or first_heading_or_line(source.text)),
        tldr=texts["tldr"],
        summary_250=texts["summary_250"],
        summary_1000=texts["summary_1000"],
        key_ideas=key_ideas,
        confidence=reply.confidence,
        hallucination_risk=_RAISED[risk] if grounded.warnings else risk,
        source_type=reply.source_type,
        topic_tags=tags,
        entities=entities,
        categories=_distinct(reply.categories),
        highlights=_distinct(reply.highlights),
        key_points_to_remember=_distinct(reply.key_points_to_remember),
        topic_taxonomy=[
            Topic(**dict(topic))
            for topic in reply.topic_taxonomy
            if topic.label and not any(topic.unreadable_fields())
        ],
        seo_keywords=seo_keywords or analysis.keywords[: MAX_ITEMS["seo_keywords"]],
        answered_questions=[
            AnsweredQuestion(question=pair.question, answer=pair.answer)
            for pair in reply.answered_questions
            if pair.question or pair.answer
        ],
        extractive_quotes=quotes,
        key_stats=grounded.stats,
        temporal_freshness=TemporalFreshness(
            status=reply.temporal_freshness.status,
            publication_date=stated.date or reply.temporal_freshness.publication_date,
            event_dates=reply.temporal_freshness.event_dates,
        ),
        metadata=ArticleMetadata(
            author=stated.author or reply.metadata.author,
            published_at=stated.date or reply.metadata.published_at,
            last_updated=reply.metadata.last_updated,
            domain=_domain(source.url),
        ),
        quality=Quality(**dict(reply.quality)),
        insights=Insights(**dict(insights)),
        word_count=analysis.word_count,
        estimated_reading_time_min=analysis.reading_minutes,
        readability=analysis.readability,
        semantic_chunks=analysis.chunks,
        query_expansion_keywords=expansions[: MAX_ITEMS["query_expansion_keywords"]],
        semantic_boosters=analysis.central_sentences,
        grounding=grounded.counts,
        warnings=list(dict.fromkeys([*warnings, *limits.warnings, *grounded.warnings])),
        usage=Usage(),
    )


class _Limits:
    """Holds fields to their limits, with a warning for each one that it cuts."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self.warnings: list[JobWarning] = []

    def text(self, field: str, text: str) -> str:
        short = shorten(text, MAX_CHARACTERS.get(field, MAX_OWN_TITLE_CHARACTERS), self._language)
        if short != text:
            message = f"{field}: cut from {len(text):,} to {len(short):,} characters."
            self.warnings.append(JobWarning(code="text_shortened", message=message))
        return short

    def items(self, field: str, items: list[_Item]) -> list[_Item]:
        limit = MAX_ITEMS[field]
        if len(items) > limit:
            message = f"{field}: kept the first {limit} of {len(items)}."
            self.warnings.append(JobWarning(code="list_shortened", message=message))
        return items[:limit]


def _reply_warnings(reply: SummaryReply, insights: InsightsReply, language: Language) -> Iterator[JobWarning]:
    passes = (("", reply), ("insights.", insights))
    if foreign := [start + path for start, each in passes for path in in_another_language(each, language)]:
        message = f"{', '.join(foreign)}: not written in {LANGUAGE_NAMES[language]}."
        yield JobWarning(code=WRONG_LANGUAGE, message=message)
    for path in (start + path for start, each in passes for path in each.unreadable_fields()):
        yield JobWarning(code="value_unreadable", message=f"{path}: left out a value that could not be read.")


def _distinct(texts: Iterable[str]) -> list[str]:
    first_spellings: dict[str, str] = {}
    for text in filter(None, texts):
        first_spellings.setdefault(text.casefold(), text)
    return list(first_spellings.values())


def _tag(text: str) -> str:
    name = unicodedata.normalize("NFKC", text).lower()
    # Without this, C, C++ and C# would be one tag.
    name = re.sub(r"(?<=\b[cf])#", " sharp ", name.replace("++", " plus plus "))
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", name))
    return "#" + "-".join(words) if words else ""


def _subjects(reply: SummaryReply, tags: list[str]) -> list[str]:
    """A few of each kind, so that the article's own keywords have room too."""
    kinds = [
        [topic.label for topic in reply.topic_taxonomy],
        [tag[1:].replace("-", " ") for tag in tags],
        *(names for _, names in reply.entities),
    ]
    return [subject for kind in kinds for subject in kind[:2]]


def _domain(url: str | None) -> str | None:
    host = urlsplit(url).hostname if url else None
    return host.removeprefix("www.") if host else None
