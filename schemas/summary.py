"""An article's summary, contract 3.0. Every field is always present."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field
from pydantic.json_schema import GenerateJsonSchema

from reviewchain.schemas.summary_request import Language
from reviewchain.schemas.usage import Usage
from reviewchain.schemas.warning import JobWarning

Risk = Literal["low", "medium", "high"]
SourceType = Literal["news", "blog", "research", "opinion", "tutorial", "reference", "unknown"]
FreshnessStatus = Literal["breaking", "recent", "evergreen", "unknown"]

MAX_CHARACTERS = {"tldr": 50, "summary_250": 250, "summary_1000": 1000}
MAX_ITEMS = {
    "key_ideas": 10,
    "topic_tags": 10,
    "seo_keywords": 15,
    "extractive_quotes": 5,
    "query_expansion_keywords": 30,
    "semantic_boosters": 15,
}

Score = Annotated[float, Field(ge=0, le=1)]
Offset = Annotated[int, Field(ge=0, description="In Unicode code points: source[start:end] is the text.")]


class Entities(BaseModel):
    people: list[str]
    organizations: list[str]
    locations: list[str]


class Topic(BaseModel):
    label: str
    score: Score


class AnsweredQuestion(BaseModel):
    question: str
    answer: str


class ExtractiveQuote(BaseModel):
    text: str = Field(description="The source's own slice, with any markup.")
    # A summary that was stored without it shows its `text`.
    plain: str = Field(default_factory=lambda quote: quote.get("text", ""), description="The words alone.")
    start: Offset
    end: Offset


class KeyStat(BaseModel):
    label: str
    value: int | float
    unit: str | None


class TemporalFreshness(BaseModel):
    status: FreshnessStatus
    publication_date: str | None
    event_dates: list[str]


class ArticleMetadata(BaseModel):
    author: str | None
    published_at: str | None
    last_updated: str | None
    domain: str | None


class Quality(BaseModel):
    author_bias: str
    emotional_tone: str
    evidence_quality: str
    missing_perspectives: list[str]


class Insights(BaseModel):
    """Empty unless the second pass ran."""

    topic_overview: str
    new_facts: list[str]
    open_questions: list[str]
    critique: list[str]


class Readability(BaseModel):
    """Of the source: 0 is hardest and 100 easiest."""

    method: str
    score: float = Field(ge=0, le=100)
    level: str


class SemanticChunk(BaseModel):
    text: str
    start: Offset
    end: Offset
    keywords: list[str]


class Grounding(BaseModel):
    """How many of the model's quotes and figures were looked up in the source, and how many not found."""

    quotes_checked: int
    quotes_dropped: int
    figures_checked: int
    figures_dropped: int


class _EveryFieldRequired(GenerateJsonSchema):
    def field_is_required(self, field: Any, total: bool) -> bool:
        return True


class Summary(BaseModel):
    """An article's summary. Every field is always present."""

    version: Literal["3.0"] = "3.0"
    summary_id: str
    created_at: datetime
    content_hash: str = Field(description="SHA-256 of the source in UTF-8, in hexadecimal.")
    url: str | None
    language: Language
    title: str

    tldr: str = Field(min_length=1, max_length=MAX_CHARACTERS["tldr"])
    summary_250: str = Field(min_length=1, max_length=MAX_CHARACTERS["summary_250"])
    summary_1000: str = Field(min_length=1, max_length=MAX_CHARACTERS["summary_1000"])
    key_ideas: list[str] = Field(min_length=1, max_length=MAX_ITEMS["key_ideas"])
    confidence: Score
    hallucination_risk: Risk

    source_type: SourceType
    topic_tags: list[Annotated[str, Field(pattern=r"^#\S+$")]] = Field(max_length=MAX_ITEMS["topic_tags"])
    entities: Entities
    categories: list[str]
    highlights: list[str]
    key_points_to_remember: list[str]
    topic_taxonomy: list[Topic]
    seo_keywords: list[str] = Field(max_length=MAX_ITEMS["seo_keywords"])
    answered_questions: list[AnsweredQuestion]
    extractive_quotes: list[ExtractiveQuote] = Field(max_length=MAX_ITEMS["extractive_quotes"])
    key_stats: list[KeyStat]
    temporal_freshness: TemporalFreshness
    metadata: ArticleMetadata
    quality: Quality
    insights: Insights

    word_count: int = Field(ge=0)
    estimated_reading_time_min: int = Field(ge=1)
    readability: Readability
    semantic_chunks: list[SemanticChunk]
    query_expansion_keywords: list[str] = Field(max_length=MAX_ITEMS["query_expansion_keywords"])
    semantic_boosters: list[str] = Field(max_length=MAX_ITEMS["semantic_boosters"])

    grounding: Grounding
    warnings: list[JobWarning]
    usage: Usage

    def with_usage(self, usage: Usage) -> Self:
        """A copy that accounts for these calls."""
        return self.model_copy(update={"usage": usage})

    @classmethod
    def model_json_schema(cls, *args: Any, **options: Any) -> dict[str, Any]:
        """Fields with defaults, such as those of `usage`, are always written too, so all are required."""
        options.setdefault("schema_generator", _EveryFieldRequired)
        return super().model_json_schema(*args, **options)
