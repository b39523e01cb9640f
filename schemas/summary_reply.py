"""The replies of the summary job's two calls. Docstrings and descriptions here reach the model.

Lengths and counts are asked for, not enforced here: shaping cuts what is over.
"""

from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    BeforeValidator,
    Field,
    StrictFloat,
    StrictInt,
    WithJsonSchema,
    model_validator,
)

from reviewchain.schemas.summary import FreshnessStatus, Risk, SourceType
from reviewchain.schemas.summary_reading import Fraction, ReplyPart, RequiredText, Text, TextOrNull


def _choice(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    return "medium" if word == "med" else word


def _about(description: str) -> Any:
    return Field(default_factory=list, description=description)


# Newer models may stop a list after an item that ends in long text, so this short field comes last.
Position = Annotated[int, Field(description="The item's place in its list, from 1.")]


class NamedEntities(ReplyPart):
    """Names that the article itself gives."""

    people: list[Text] = _about("Named people.")
    organizations: list[Text] = _about("Named companies, public bodies and groups.")
    locations: list[Text] = _about("Named places.")


class ScoredTopic(ReplyPart):
    bare_field = "label"

    label: Text = ""
    score: Fraction = Field(0, description="How central the topic is to the article.")


class QuestionAndAnswer(ReplyPart):
    bare_field = "question"

    question: Text = ""
    answer: Text = Field("", description="One or two sentences, from the article alone.")
    position: Position = 0


class ClaimedQuote(ReplyPart):
    bare_field = "text"

    text: Text = Field("", description="One unbroken passage, copied exactly and never translated.")
    position: Position = 0


class ClaimedStat(ReplyPart):
    bare_field = "value"

    label: Text = Field("", description="What the figure measures.")
    unit: TextOrNull = Field(None, description="Such as %, km or GBP; null for a plain count.")
    # A string stays one until shaping: "1,200" cannot be read without the article's language.
    value: Annotated[StrictInt | StrictFloat | Text, WithJsonSchema({"type": "number"})] = Field(
        "", description="A figure that the article states, never one worked out. 3.4 million is 3400000."
    )


class ClaimedFreshness(ReplyPart):
    """Dates are YYYY-MM-DD, YYYY-MM or YYYY: as exact as the article is."""

    bare_field = "status"

    publication_date: TextOrNull = None
    event_dates: list[Text] = _about("Dates of the main events.")
    status: Annotated[FreshnessStatus, BeforeValidator(_choice)] = "unknown"


class ClaimedMetadata(ReplyPart):
    """Null wherever the article does not say."""

    author: TextOrNull = None
    published_at: TextOrNull = None
    last_updated: TextOrNull = None


class JudgedQuality(ReplyPart):
    """A short phrase for each."""

    author_bias: Text = ""
    emotional_tone: Text = ""
    evidence_quality: Text = ""
    missing_perspectives: list[Text] = _about("Whose view the article leaves out.")


class SummaryReply(ReplyPart):
    """A summary of one article, drawn from that article alone."""

    # These name subjects, and an article's subject may be "string" or "placeholder".
    term_fields: ClassVar[set[str]] = {
        "title",
        "topic_tags",
        "entities",
        "categories",
        "topic_taxonomy",
        "seo_keywords",
        "key_stats",
    }

    # The long summary comes before the short ones, and the self-assessment last, so that each is
    # written with what it condenses or judges in view.
    title: TextOrNull = Field(None, description="The article's own headline, else a plain one.")
    source_type: Annotated[SourceType, BeforeValidator(_choice)] = "unknown"
    key_ideas: list[RequiredText] = Field(
        min_length=1, description="Up to 10 sentences, the most important first."
    )
    summary_1000: RequiredText = Field(description="At most 1,000 characters.")
    summary_250: RequiredText = Field(description="At most 250 characters.")
    tldr: RequiredText = Field(description="At most 50 characters: about six words.")
    topic_tags: list[Text] = _about("Up to 10, as #lower-case.")
    entities: NamedEntities = Field(default_factory=NamedEntities)
    categories: list[Text] = _about("Up to 3 broad subjects.")
    highlights: list[Text] = _about("Up to 5 striking details.")
    key_points_to_remember: list[Text] = _about("Up to 5 things that a reader should keep or act on.")
    topic_taxonomy: list[ScoredTopic] = _about("Up to 5 topics.")
    seo_keywords: list[Text] = _about("Up to 15 phrases that someone would search for.")
    answered_questions: list[QuestionAndAnswer] = _about("Up to 5 questions that the article answers.")
    extractive_quotes: list[ClaimedQuote] = _about("Up to 5. Each is looked up in the article.")
    key_stats: list[ClaimedStat] = _about("Up to 8. Each is looked up in the article.")
    temporal_freshness: ClaimedFreshness = Field(default_factory=ClaimedFreshness)
    metadata: ClaimedMetadata = Field(default_factory=ClaimedMetadata)
    quality: JudgedQuality = Field(default_factory=JudgedQuality)
    confidence: Fraction = Field(description="How sure you are that the summary is faithful and complete.")
    hallucination_risk: Annotated[Risk, BeforeValidator(_choice)] = Field(
        description="How likely it is that the summary says something that the article does not."
    )


class InsightsReply(ReplyPart):
    """A second reading of an article that has been summarised."""

    topic_overview: Text = Field("", description="One paragraph that sets the article in its subject.")
    new_facts: list[Text] = _about("Up to 5 facts in the article that the summary left out.")
    open_questions: list[Text] = _about("Up to 5 questions that the article leaves unanswered.")
    critique: list[Text] = _about("Up to 5 weaknesses in its evidence or reasoning.")

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not any(value for _, value in self):
            raise ValueError("give at least one of topic_overview, new_facts, open_questions and critique")
        return self
