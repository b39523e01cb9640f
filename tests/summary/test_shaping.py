import hashlib
import json

import pytest

from reviewchain import validate_and_shape_summary
from reviewchain.schemas.errors import InputError, ReplyError
from reviewchain.schemas.summary import Summary
from reviewchain.schemas.summary_reply import InsightsReply
from reviewchain.schemas.usage import Call, Usage
from reviewchain.schemas.warning import JobWarning
from reviewchain.summary.shaping import shape_summary
from reviewchain.worker.replies import read_reply
from tests.summary.samples import (
    ARTICLE,
    REQUIRED,
    build,
    codes,
    example_article,
    example_reply,
    shape,
    source_of,
)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_examples_shape_with_no_warning(language):
    reply = example_reply(language)
    summary = shape_summary(reply, example_article(language))
    assert (summary.language, summary.warnings) == (language, [])
    assert summary.word_count >= 700
    assert [stat.model_dump() for stat in summary.key_stats] == reply["key_stats"]
    assert len(summary.extractive_quotes) == len(reply["extractive_quotes"])
    assert len(summary.semantic_boosters) == 15
    assert all(sentence in example_article(language) for sentence in summary.semantic_boosters)

    insights = read_reply(json.dumps(example_reply(language, "insights")), InsightsReply)
    assert insights.warnings == []
    assert build(insights=insights.value).insights.model_dump() == example_reply(language, "insights")


def test_omitted_fields_take_empty_defaults():
    data = shape().model_dump()
    assert data["source_type"] == "unknown"
    assert data["entities"] == {"people": [], "organizations": [], "locations": []}
    assert data["temporal_freshness"] == {"status": "unknown", "publication_date": None, "event_dates": []}
    assert data["metadata"] == dict.fromkeys(["author", "published_at", "last_updated", "domain"])
    assert data["insights"] == {"topic_overview": "", "new_facts": [], "open_questions": [], "critique": []}
    assert data["seo_keywords"][0] == "lane"
    assert data["warnings"] == []


@pytest.mark.parametrize("field", REQUIRED)
@pytest.mark.parametrize("value", [None, " ", [], {}])
def test_an_empty_required_field_is_named(field, value):
    with pytest.raises(ReplyError) as refusal:
        shape(**{field: value})
    assert [problem.startswith(field) for problem in refusal.value.problems] == [True]


@pytest.mark.parametrize(
    ("field", "value"),
    [("confidence", value) for value in (85, -0.1, True, "high", float("nan"))]
    + [("hallucination_risk", "none"), ("tldr", 5), ("key_ideas", [{"idea": "x"}])],
)
def test_a_required_value_is_never_guessed(field, value):
    with pytest.raises(ReplyError, match=field):
        shape(**{field: value})


@pytest.mark.parametrize("value", ["0.85", "85%", "0,85"])
def test_confidence_is_read_from_text(value):
    assert shape(confidence=value).confidence == 0.85


def test_an_unreadable_optional_value_is_left_out_with_a_warning():
    summary = shape(
        source_type="podcast", highlights=["Kept.", {"a": 1}], entities={"people": [["x"], "Kept"]}
    )
    assert (summary.source_type, summary.highlights, summary.entities.people) == (
        "unknown",
        ["Kept."],
        ["Kept"],
    )
    fields = [w.message.partition(":")[0] for w in summary.warnings if w.code == "value_unreadable"]
    assert fields == ["source_type", "highlights", "entities.people"]


def test_computed_fields_ignore_the_model():
    claims = {"version": "9", "word_count": 5, "language": "ru", "metadata": {"domain": "other.example"}}
    claims["insights"] = {"topic_overview": "Unasked."}
    summary = shape_summary(REQUIRED | claims, ARTICLE, url="https://WWW.Example.org:8080/a")
    assert (summary.version, summary.word_count, summary.language) == ("3.0", 33, "en")
    assert (summary.metadata.domain, summary.insights.topic_overview) == ("example.org", "")
    assert summary.content_hash == hashlib.sha256(ARTICLE.encode()).hexdigest()


def test_the_callers_title_comes_before_the_models():
    assert shape_summary(REQUIRED | {"title": "Model's"}, ARTICLE, title="Caller's").title == "Caller's"
    assert shape(title="Model's").title == "Model's"


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("Menu\n\n## The **new** [lane](https://example.org) ##\nText.", "The new lane"),
        ("\n\nA first line\r\nA second.", "A first line"),
        ("Menu\n\nUnderlined\n=====\n\nText.", "Underlined"),
        ("---\nlayout: post\n---\n```sh\n# a comment\n```\nLearning C#\n", "Learning C#"),
    ],
)
def test_the_title_falls_back_on_the_first_heading_or_line(source, title):
    assert shape(source).title == title


def test_tags_are_normalised_without_repeats():
    tags = ["Road Safety", "#road_safety", "##Велосипед", "C++", "C#", "C", "!!", "Node.js"]
    expected = ["#road-safety", "#велосипед", "#c-plus-plus", "#c-sharp", "#c", "#node-js"]
    assert shape(topic_tags=tags).topic_tags == expected


@pytest.mark.parametrize(("field", "limit"), [("key_ideas", 10), ("topic_tags", 10), ("seo_keywords", 15)])
def test_a_long_list_is_cut_with_a_warning(field, limit):
    summary = shape(**{field: [f"#w{number}" for number in range(20)]})
    assert getattr(summary, field) == [f"#w{number}" for number in range(limit)]
    assert codes(summary) == ["list_shortened"]


def test_the_first_five_quotes_that_are_found_are_kept():
    real = [f"Lane {number} is open." for number in range(6)]
    summary = shape(" ".join(real), extractive_quotes=["not there", real[0], *real])
    assert [quote.text for quote in summary.extractive_quotes] == real[:5]


def test_a_quote_takes_the_articles_own_wording():
    [quote] = shape(extractive_quotes=['"It has  changed the street,"']).extractive_quotes
    assert quote.text == "“It has changed the street,” the report says."


def test_a_topic_with_an_unreadable_score_is_left_out():
    summary = shape(topic_taxonomy=[{"label": "Buses", "score": 7}, {"label": "Lanes", "score": 0.5}])
    assert ([topic.label for topic in summary.topic_taxonomy], codes(summary)) == (
        ["Lanes"],
        ["value_unreadable"],
    )


@pytest.mark.parametrize(("claimed", "raised"), [("low", "medium"), ("medium", "high"), ("high", "high")])
def test_risk_is_raised_once_however_many_checks_fail(claimed, raised):
    summary = shape(
        hallucination_risk=claimed, extractive_quotes=["no such", "nor this"], key_stats=[{"value": 7}]
    )
    assert summary.hallucination_risk == raised


def test_a_summary_in_another_language_measures_the_article_in_its_own():
    summary = shape_summary(REQUIRED, ARTICLE, language="ru")
    assert (summary.language, summary.readability.method) == ("ru", "Flesch Reading Ease")


def test_shaping_has_a_second_name():
    assert validate_and_shape_summary(REQUIRED, ARTICLE).tldr == REQUIRED["tldr"]


def test_a_fenced_reply_is_read():
    assert shape_summary(f"Here:\n```json\n{json.dumps(REQUIRED)}\n```", ARTICLE).tldr == REQUIRED["tldr"]


@pytest.mark.parametrize("reply", ["", "No.", json.dumps(REQUIRED)[:-20], None, REQUIRED | {"title": {1, 2}}])
def test_anything_else_is_a_reply_error(reply):
    with pytest.raises(ReplyError):
        shape_summary(reply, ARTICLE)


def test_an_empty_article_is_an_input_error():
    with pytest.raises(InputError, match="empty"):
        shape("")


@pytest.mark.parametrize("reply", ["{}", '{"junk": 1}', '{"new_facts": [], "topic_overview": null}'])
def test_insights_must_say_something(reply):
    with pytest.raises(ReplyError):
        read_reply(reply, InsightsReply)


def test_a_trimmed_article_is_still_measured_whole_and_warned_of_once():
    source = source_of(example_article("en"), token_budget=200)
    given = JobWarning(code="stand_in", message="Not a model.")
    summary = build(source=source, warnings=[given, *source.warnings])
    assert codes(summary) == ["stand_in", "source_trimmed"]
    assert summary.semantic_chunks[-1].end == len(source.text.rstrip())


def test_usage_is_added_to_a_copy():
    usage = Usage.of([Call(step="summary", run=1, outcome="ok", output_tokens=9)])
    summary = build()
    assert (summary.with_usage(usage).usage, summary.usage) == (usage, Usage())


def test_the_json_schema_requires_every_field_at_every_depth():
    schema = Summary.model_json_schema()
    for model in (schema, *schema["$defs"].values()):
        assert model["required"] == list(model["properties"])
