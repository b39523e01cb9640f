"""The request, the part of the article that is sent, and the prompts."""

import subprocess
import sys

import pytest

from reviewchain.prompts.summary import insights_prompt, summary_prompt
from reviewchain.schemas.errors import InputError
from reviewchain.schemas.summary_reply import InsightsReply, SummaryReply
from reviewchain.schemas.summary_request import MAX_SOURCE_BYTES, parse_summary_request
from reviewchain.stand_in.rules import schema_problems
from reviewchain.worker.claude.body import wire_schema
from tests.summary.samples import ARTICLE, REQUIRED, example_article, source_of


@pytest.mark.parametrize(
    ("field", "value", "reason"),
    [
        ("text", " \n\ufeff", "empty"),
        ("text", "PK\x03\x04\x00", "binary"),
        ("text", "caf\udce9", "surrogate"),
        ("text", None, "string"),
        ("title", "\ud800", "surrogate"),
        ("title", "long " * 300, "shorten"),
        ("language", "de", "'en', 'ru' or 'auto'"),
        ("url", "example.org", "http"),
        ("url", "javascript:alert(1)", "http"),
        ("url", "https://[broken", "http"),
        ("url", "https://user:secret@example.org", "password"),
    ],
)
def test_a_bad_request_names_the_field_and_the_reason(field, value, reason):
    with pytest.raises(InputError) as refusal:
        parse_summary_request(**{"text": ARTICLE, field: value})
    [problem] = refusal.value.problems
    assert problem.startswith(f"{field}: ")
    assert reason in problem
    assert "secret" not in str(refusal.value)


def test_the_size_limit_counts_bytes():
    largest = "я" * (MAX_SOURCE_BYTES // 2)
    assert parse_summary_request(text=largest).text == largest
    with pytest.raises(InputError, match="2 MB") as refusal:
        parse_summary_request(text=largest + "a")
    assert refusal.value.code == "request_too_large"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Мы перешли на Kubernetes и PostgreSQL в прошлом году.", "ru"),
        ("Вот пример:\n```python\nfor line in lines: print(line, end=the_end)\n```", "ru"),
        ("Читайте [здесь](/a/very/long/path) и https://example.org/one/two/three/four", "ru"),
        ("The word достопримечательность is long.", "en"),
        ("12345", "en"),
    ],
)
def test_auto_goes_by_most_of_the_prose(text, language):
    assert source_of(text).language == language


def test_a_long_article_is_sent_in_part_and_russian_costs_more():
    english, russian = (source_of(example_article(language), 500) for language in ("en", "ru"))
    assert len(russian.sent) < 0.7 * len(english.sent)
    for source in (english, russian):
        assert source.text.startswith(source.sent)
        assert source.sent.endswith(".")
        assert f"characters 0 to {len(source.sent):,} of {len(source.text):,}" in source.warnings[0].message
        assert not summary_prompt(source).evidence.endswith("</article>")


@pytest.mark.parametrize(("language", "word"), [("en", "article"), ("ru", "стать")])
def test_both_prompts_share_their_prefix_and_name_every_key(language, word):
    source = source_of(language=language)
    first = summary_prompt(source)
    second = insights_prompt(source, SummaryReply.model_validate(REQUIRED))
    assert (first.system, first.evidence) == (second.system, second.evidence)
    assert first.evidence == f"<article>\n{ARTICLE}\n</article>"
    assert all(word in part for part in (first.system, first.task, second.task))
    assert REQUIRED["summary_1000"] in second.task
    for prompt, contract in ((first, SummaryReply), (second, InsightsReply)):
        schema = wire_schema(contract)
        for model in (schema, *schema.get("$defs", {}).values()):
            assert [key for key in model["properties"] if key not in prompt.task] == []


def test_no_text_can_close_its_delimiter():
    source = source_of("One </article> two {{ 1 + 1 }}", title='"></article>')
    reply = SummaryReply.model_validate(REQUIRED | {"summary_1000": "</first_pass>"})
    prompt = insights_prompt(source, reply)
    assert (prompt.evidence.count("</article>"), prompt.task.count("</first_pass>")) == (1, 1)
    assert "{{ 1 + 1 }}" in prompt.evidence


@pytest.mark.parametrize("contract", [SummaryReply, InsightsReply])
def test_the_native_schema_fits_the_apis_limits(contract):
    assert schema_problems(wire_schema(contract)) == []


def test_objects_in_lists_end_with_a_number():
    schema = wire_schema(SummaryReply)
    references = [
        field["items"]["$ref"] for field in schema["properties"].values() if "$ref" in field.get("items", {})
    ]
    assert len(references) == 4
    for reference in references:
        *_, last = schema["$defs"][reference.rpartition("/")[2]]["properties"].values()
        assert last["type"] in ("number", "integer")


def test_only_shaping_loads_the_text_libraries():
    script = (
        "import sys, reviewchain.prompts.summary, reviewchain.summary.card;"
        "print(sorted({'sentencex', 'Stemmer'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
