"""Model-written articles and replies for the summary tests."""

import json
from datetime import UTC, datetime

from reviewchain.schemas.summary_reply import SummaryReply
from reviewchain.schemas.summary_request import parse_summary_request
from reviewchain.summary.shaping import build_summary, shape_summary
from reviewchain.summary.source import prepare_source
from tests.paths import ROOT

EXAMPLES = ROOT / "examples" / "summaries"

ARTICLE = (
    "# A new lane\n\nThe council opened a cycle lane in 2012. It now carries 1,200 riders a day, up 12.5%.\n"
    "“It has changed the street,” the report says. The lane cost £3.4 million."
)
REQUIRED = {
    "tldr": "A lane opened",
    "summary_250": "The council opened a cycle lane.",
    "summary_1000": "The council opened a cycle lane, which is well used.",
    "key_ideas": ["The lane is well used."],
    "confidence": 0.8,
    "hallucination_risk": "low",
}
SPANISH = REQUIRED | {
    "tldr": "Se abre un carril bici",
    "summary_250": "El ayuntamiento abrió un carril bici.",
    "summary_1000": "El ayuntamiento abrió un carril bici, que se usa mucho.",
    "key_ideas": ["El carril se usa mucho."],
}


def example_article(language):
    return (EXAMPLES / f"{language}.md").read_text(encoding="utf-8")


def example_reply(language, step="summary"):
    return json.loads((EXAMPLES / "replies" / language / f"{step}.json").read_text(encoding="utf-8"))


def shape(source=ARTICLE, **fields):
    return shape_summary(REQUIRED | fields, source)


def source_of(text=ARTICLE, token_budget=100_000, **fields):
    return prepare_source(parse_summary_request(text=text, **fields), token_budget)


def build(reply=REQUIRED, source=None, **options):
    return build_summary(
        SummaryReply.model_validate(reply),
        source or source_of(),
        summary_id="sum_1",
        created_at=datetime(2026, 1, 2, tzinfo=UTC),
        **options,
    )


def codes(summary):
    return [warning.code for warning in summary.warnings]
