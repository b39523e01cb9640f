"""Faults that summary validators are known to have."""

import pytest

from reviewchain.schemas.errors import ReplyError
from reviewchain.summary.shaping import shape_summary
from tests.summary.samples import ARTICLE, REQUIRED, codes, shape


def test_an_object_with_one_junk_key_is_refused():
    with pytest.raises(ReplyError, match="tldr"):
        shape_summary({"junk": 1}, ARTICLE)
    with pytest.raises(ReplyError) as refusal:
        shape_summary({"junk": 1, "title": "A title"}, ARTICLE)
    assert {problem.partition(":")[0] for problem in refusal.value.problems} == set(REQUIRED)


@pytest.mark.parametrize("risk", ["medium", "med", "Medium", " MED "])
def test_medium_risk_stays_medium(risk):
    assert shape(hallucination_risk=risk).hallucination_risk == "medium"


def test_a_null_never_becomes_the_word_none():
    summary = shape(
        title=None,
        key_ideas=[None, "An idea."],
        topic_tags=[None],
        highlights=None,
        entities={"people": [None], "locations": None},
        answered_questions=[None, {"question": "Why?", "answer": None}],
        key_stats=[{"label": None, "value": 1200, "unit": None}],
        metadata={"author": None},
        quality={"author_bias": None},
    )
    assert "none" not in summary.model_dump_json().lower()
    assert summary.key_ideas == ["An idea."]
    assert (summary.metadata.author, summary.quality.author_bias) == (None, "")


def test_a_bare_string_in_a_list_field_is_one_item():
    summary = shape(
        key_ideas="One idea, whole.",
        topic_tags="cycling",
        entities={"locations": "Mill Road"},
        extractive_quotes="It has changed the street",
        topic_taxonomy="Transport",
    )
    assert summary.key_ideas == ["One idea, whole."]
    assert summary.topic_tags == ["#cycling"]
    assert summary.entities.locations == ["Mill Road"]
    assert ["It has changed the street" in quote.text for quote in summary.extractive_quotes] == [True]
    assert [topic.label for topic in summary.topic_taxonomy] == ["Transport"]


def test_a_cut_does_not_leave_only_an_abbreviation():
    summary = shape(tldr="Dr. Watson finds that protected lanes double the number of people who cycle.")
    assert summary.tldr == "Dr. Watson finds that protected lanes double the…"
    assert codes(summary) == ["text_shortened"]


def test_tags_containing_script_are_kept():
    assert shape(topic_tags=["JavaScript", "#TypeScript"]).topic_tags == ["#javascript", "#typescript"]


def test_dense_russian_is_not_easy():
    dense = (
        "Совершенствование институциональных механизмов государственного регулирования предполагает "
        "последовательное осуществление межведомственного взаимодействия уполномоченных организаций."
    )
    assert shape(dense).readability.level == "Very Difficult"
    assert shape("Кот спал. Мы шли в лес. Там был дом.").readability.level == "Very Easy"


def test_one_cyrillic_word_does_not_make_an_article_russian():
    assert shape(f"{ARTICLE} Russians call it a велодорожка.").language == "en"


def test_quotes_are_checked():
    summary = shape(
        extractive_quotes=[{"text": "It has ruined the street"}, {"text": "It has changed the street"}]
    )
    [quote] = summary.extractive_quotes
    assert ARTICLE[quote.start : quote.end] == quote.text == "“It has changed the street,” the report says."
    assert (summary.grounding.quotes_checked, summary.grounding.quotes_dropped) == (2, 1)
    assert codes(summary) == ["quote_not_found"]


@pytest.mark.parametrize("word", ["string", "Placeholder", "TODO", "str", "rest", "<canvas>", "lorem ipsum"])
def test_a_subject_that_looks_like_a_placeholder_is_kept(word):
    summary = shape(
        title=word,
        topic_tags=[f"#{word.strip('<>')}"],
        seo_keywords=[word, "types"],
        categories=word,
        entities={"organizations": [word]},
        topic_taxonomy=[{"label": word, "score": 0.9}],
    )
    assert summary.topic_tags == ["#" + word.strip("<>").lower().replace(" ", "-")]
    assert summary.seo_keywords == [word, "types"]
    assert summary.categories == summary.entities.organizations == [word]
    assert (summary.title, summary.topic_taxonomy[0].label, summary.warnings) == (word, word, [])


@pytest.mark.parametrize(
    "fields",
    [
        dict.fromkeys(["tldr", "summary_250", "summary_1000", "key_ideas", "seo_keywords"], "string"),
        {"summary_1000": "placeholder"},
        {"seo_keywords": ["lanes", "... 3 more"]},
    ],
)
def test_an_unfilled_template_is_refused(fields):
    with pytest.raises(ReplyError, match="placeholder"):
        shape(**fields)
