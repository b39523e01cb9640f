"""Any reply gives a valid summary or a clear failure, whatever the article."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from reviewchain.schemas.errors import ReplyError
from reviewchain.schemas.summary import Summary
from reviewchain.schemas.summary_reply import SummaryReply
from reviewchain.summary.card import summary_card
from reviewchain.summary.shaping import shape_summary
from reviewchain.text.sentences import shorten
from tests.summary.samples import ARTICLE, REQUIRED, build, example_reply, source_of

FRAGMENTS = [
    *(
        "Dr.",
        "Word",
        "word",
        "Слово",
        "т.е.",
        "1,200",
        "12,5 %",
        "3.4 million",
        "twelve",
        "thousand",
        "٣",
        "²",
    ),
    *(
        " ",
        " ",
        "\n",
        "\n\n",
        "\r",
        "\xa0",
        ". ",
        "! ",
        ",",
        '"',
        "«",
        "(",
        "…",
        "😀",
        "İ",
        "\u0301",
        "#",
        "- ",
    ),
    *("```\n", "[a](b)", "https://example.org", "It has changed the street", "Many words follow here. " * 30),
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join) | st.text(max_size=60)
articles = texts.map(lambda text: "".join(c for c in text if c.isprintable() or c in "\n\r\xa0") + "a")
scalars = st.none() | st.booleans() | st.integers() | st.floats() | texts | st.just("\ud800")
nested_keys = st.sampled_from(
    sorted(
        {key for model in SummaryReply.model_json_schema()["$defs"].values() for key in model["properties"]}
    )
)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(nested_keys, inner, max_size=3),
    max_leaves=6,
)
changes = st.dictionaries(st.sampled_from([*SummaryReply.model_fields, "junk"]), values, max_size=4)
objects = st.builds(dict.__or__, st.sampled_from([REQUIRED, example_reply("en")]), changes)
damaged = st.builds(
    lambda reply, at, text: json.dumps(reply)[:at] + text, objects, st.integers(0, 400), texts
)


def assert_valid(summary, article):
    assert Summary.model_validate_json(summary.model_dump_json()) == summary
    for part in (*summary.extractive_quotes, *summary.semantic_chunks):
        assert article[part.start : part.end] == part.text
    assert [word for chunk in summary.semantic_chunks for word in chunk.text.split()] == article.split()
    assert all(len(chunk.text.split()) <= 200 for chunk in summary.semantic_chunks)
    assert len(set(summary.topic_tags)) == len(summary.topic_tags)
    assert summary.title
    assert len(summary_card(summary).encode("utf-16-le")) <= 2 * 4096


@settings(max_examples=300)
@given(objects | objects.map(json.dumps) | damaged | values)
def test_any_reply_gives_a_valid_summary_or_a_clear_failure(reply):
    try:
        summary = shape_summary(reply, ARTICLE)
    except ReplyError as error:
        failure = error
    else:
        assert_valid(summary, ARTICLE)
        return
    assert failure.code == "invalid_reply"
    assert failure.problems


@settings(max_examples=200)
@given(articles, texts, st.sampled_from(["en", "ru"]))
def test_an_accepted_reply_is_shaped_for_any_article(article, text, language):
    reply = {field: [text] for field in ("topic_tags", "extractive_quotes", "key_stats")}
    reply |= dict.fromkeys(("tldr", "summary_250", "summary_1000"), text + "a")
    assert_valid(build(REQUIRED | reply, source_of(article, language=language)), article)


@given(texts, st.integers(1, 60), st.sampled_from(["en", "ru"]))
def test_a_cut_is_a_start_of_the_text_within_the_limit(text, limit, language):
    short = shorten(text, limit, language)
    assert len(short) <= limit
    assert text.startswith(short.removesuffix("…"))
