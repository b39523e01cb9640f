import json

import pytest

from reviewchain.schemas.summary import Summary
from reviewchain.summary.card import summary_card
from tests.summary.samples import codes, shape


def quotes(source, *claims):
    found = shape(source, extractive_quotes=list(claims)).extractive_quotes
    assert all(source[quote.start : quote.end] == quote.text for quote in found)
    return [(quote.text, quote.plain) for quote in found]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "sentence",
    [
        "The new lane is **very** _safe_ now.",
        "**The new lane** is ***very safe*** now.",
        "*The new lane is **very** safe now.*",
        "The new lane is `very` <em>safe</em> now.",
        'The [new lane](https://example.org/a "Its title") is very safe now.',
        "[The new lane](../lanes/new.html) is very [**safe**](https://example.org/Safe_(word)) now.",
        f"The new lane is [very safe](https://example.org/{'long/' * 100}) now.",
        "The [new lane] is very safe now.",
        "The [new lane][lane] is very ![a tick](tick.png)safe now.",
        'The <a href="/lane">new lane</a> is very safe now.',
        "> The new lane is\n> very safe now.",
    ],
)
def test_a_quote_keeps_its_markup_in_text_and_loses_it_in_plain(sentence, newline):
    sentence = sentence.replace("\n", newline)
    source = f"It **opened** in [May](/may).{newline * 2}{sentence} It is *busy*.{newline * 2}[New lane]: /a"
    for claim in ("The new lane is very safe now.", "lane is very safe", sentence):
        assert quotes(source, claim) == [(sentence, "The new lane is very safe now.")]


@pytest.mark.parametrize(
    ("sentence", "plain"),
    [
        ("We measured 2*3*4 and snake_case_name here.", None),
        ("We measured cells[row][column] and more[1][2] here.", None),
        ("We measured `__init__` and `*args` here.", "We measured __init__ and *args here."),
        ("We measured [sic] it.", None),
        ("We measured <https://example.org> here.", "We measured https://example.org here."),
        (r"We measured \*stars\* here.", "We measured *stars* here."),
    ],
)
def test_what_only_looks_like_markup_stays(sentence, plain):
    assert quotes(sentence, "We measured") == [(sentence, plain or sentence)]


@pytest.mark.parametrize(
    ("sentence", "claim"),
    [
        ("Officials deny the bridge is unsafe.", "the bridge is unsafe"),
        ("Officials deny the bridge is unsafe.", "“The bridge is unsafe.”"),
        ("It will open in May, unless the money runs out.", "It will open in May."),
        ("Власти отрицают, что автобус идёт медленно.", "Автобус идет медленно"),
    ],
)
def test_a_quote_is_widened_to_its_sentence(sentence, claim):
    assert quotes(f"# News\n\nOne. {sentence} Two.", claim) == [(sentence, sentence)]


def test_two_quotes_from_one_sentence_are_one():
    assert len(quotes("Officials deny the bridge is unsafe.", "Officials deny", "is unsafe")) == 1


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("It is not safe at all.", "It is ... safe"),
        ("It is 5 m wide.", ".5 m wide"),
        ("It is **un**safe now.", "safe now"),
    ],
)
def test_a_reworded_quote_is_dropped(source, claim):
    summary = shape(source, extractive_quotes=[claim])
    assert (summary.extractive_quotes, codes(summary)) == ([], ["quote_not_found"])


def test_the_card_shows_the_words_alone():
    source = 'It is **very** [safe](https://example.org "Why") now. “I agree,” she said.'
    card = summary_card(shape(source, extractive_quotes=["very safe", "I agree"]))
    assert "• “It is very safe now.”\n• “I agree,” she said.\n" in card


def test_a_summary_that_was_stored_without_plain_opens_and_shows_its_text():
    stored = shape(extractive_quotes=["The council opened"]).model_dump(mode="json")
    del stored["extractive_quotes"][0]["plain"]
    assert "“The council opened a cycle lane in 2012.”" in summary_card(
        Summary.model_validate_json(json.dumps(stored))
    )
