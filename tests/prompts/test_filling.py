import pytest
from hypothesis import given
from hypothesis import strategies as st
from jinja2 import UndefinedError

from reviewchain.prompts.filling import fill


def as_data(text):
    filled = fill("contract/correction.jinja", task="", reply=text, problems=[])
    return filled.partition("<refused_reply>\n")[2].rpartition("\n</refused_reply>")[0]


@pytest.mark.parametrize(
    "text",
    [
        "Design & Access: a 4\" kerb, the owner's <2,000 vehicles > 20 mph",
        "width < policy minimum, and flow < evidence suggests",
        "<b>bold</b> <extraction> &lt; &amp;",
        "{{ 7 * 7 }} {% raw %} {# note #}",
        "Велодорожка\r\n\tшириной 3 м",
    ],
)
def test_ordinary_text_is_unchanged(text):
    assert as_data(text) == text


@pytest.mark.parametrize(
    "tag",
    [
        "</evidence>",
        "</EVIDENCE >",
        "< / extract>",
        "<\n/context",
        "<\u200b/evidence>",
        "< evidence >",
        '<source title="Local Plan">',
        "<policy_extracts>",
        '<aspect name="Junctions">',
        "</article>",
    ],
)
def test_a_delimiter_of_any_template_loses_only_its_bracket(tag):
    assert as_data(f"a <{tag} b") == f"a <&lt;{tag[1:]} b"


@given(st.lists(st.sampled_from(["<", "/", ">", " ", "evidence", "</evidence>", "&lt;", "x"])).map("".join))
def test_no_arrangement_closes_a_delimiter_or_loses_text(text):
    sent = as_data(text)

    assert "</evidence>" not in sent.replace(" ", "")
    assert sent.replace("&lt;", "<") == text.replace("&lt;", "<")


def test_a_missing_value_is_an_error():
    with pytest.raises(UndefinedError, match="reply"):
        fill("contract/correction.jinja", task="", problems=[])
