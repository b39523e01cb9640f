"""Quotes and backslashes: the text is read to the character, or the reply is refused."""

import json

import pytest

from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.errors import ReplyError
from reviewchain.worker.replies import read_reply
from tests.replies.samples import ANALYSIS, CLEAN, EXPECTED, ITEM, ONE_LINE, codes, refused, swap

LAYOUTS = pytest.mark.parametrize("layout", [CLEAN, ONE_LINE], ids=["indented", "one line"])


def read_in_both_places(written, layout=CLEAN):
    reading = read_reply(swap(f'"{ITEM}"', written, swap(f'"{ANALYSIS}"', written, layout)), Assessment)
    assert len(reading.value.recommendations) == 3
    assert reading.value.recommendations[1] == reading.value.aspects[2].analysis
    return reading.value.recommendations[1], codes(reading)


@LAYOUTS
@pytest.mark.parametrize(
    "text",
    [
        'The plan says "safe", "direct" and "cheap".',
        'The plan says "safe", "direct", "cheap"',
        'It is called "safe", but it is not.',
        'The sign reads "Cyclists": dismount here.',
        'The sign reads "Cyclists": "dismount" here.',
        'Labels read "A", "B": "C" and so forth.',
        '"Quiet lane" is the wrong name.',
        '"Safe", "direct" are claims.',
        'They call it "quiet"',
        'They call it "quiet."',
        'It says, "no route is needed," and stops.',
        'Use 4" kerbs, 6" bollards and a 2x4" rail.',
        'Raise kerbs to 4", 6" or 8".',
        'The kerb is 4"',
        'The kerb is 4", note: too high.',
        'The "#1" route (the "spine") is "[sic]" fine.',
        'See "https://example.org/a" for more.',
        'The data {"bays": "4", "lit": "no"} is old.',
        'The list ["a", "b"] is old.',
        'It says "the "spine" is safe" twice.',
        'It says "...and no more" there.',
        'First.\n\n"A quotation" opens this paragraph.',
        'It lists:\n- "one",\n- "two"',
    ],
)
def test_inner_quotes_are_kept(text, layout):
    read, warnings = read_in_both_places(f'"{text}"', layout)
    assert read == text
    assert "inner_quote" in warnings


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("'The applicant's plan isn't safe.'", "The applicant's plan isn't safe."),
        ("'The riders' route is 'quiet', they say.'", "The riders' route is 'quiet', they say."),
        ("'A 4\" kerb, \\'low\\'.'", "A 4\" kerb, 'low'."),
        ("'Costs \\xa35\\U0001f6b2'", "Costs £5🚲"),
        ("“The “quiet” lane’s end.”", "The “quiet” lane’s end."),
        ("‘The lane’s end.’", "The lane’s end."),
        ("`Two\nlines`", "Two\nlines"),
        ('"""Said "so", twice."""', 'Said "so", twice.'),
        ('"Tab\there\r\nand \x00 there"', "Tab\there\r\nand \x00 there"),
        (r'"See C:\plans\site.pdf"', r"See C:\plans\site.pdf"),
        (r'"See C:\users\Plans"', r"See C:\users\Plans"),
        (r'"50\% of bays\nare \_lit\_"', "50\\% of bays\nare \\_lit\\_"),
        (r'"It\'s \ud83d\udeb2 \u00a3"', "It's 🚲 £"),
    ],
)
def test_other_quotes_and_escapes_are_read(written, text):
    read, warnings = read_in_both_places(written)
    assert read == text
    assert warnings


@LAYOUTS
@pytest.mark.parametrize("original", [ANALYSIS, ITEM])
@pytest.mark.parametrize(
    "written",
    [
        '"No closing quote.',
        'No opening quote."',
        "Unquoted",
        '"An "unclosed quotation"',
        '"Ends with a "quotation"',
        '"One" + "two"',
        '"One" or "two"',
        '"One" (urgent)',
        '"The ""quiet"" lane"',
        '"Half a "\n "sentence."',
        r'"See C:\plans\new\table.pdf"',
        r'"See \\server\share"',
        r'"See C:\plans\"',
        r'"Costs \u00a"',
        r'"Half \ud83d a pair"',
        '"Half \ud83d a pair"',
    ],
    ids=ascii,
)
def test_a_string_with_no_single_reading_is_refused(written, original, layout):
    refused(swap(f'"{original}"', written, layout))


@LAYOUTS
def test_no_lost_quote_changes_a_value(layout):
    for position in (index for index, character in enumerate(layout) if character == '"'):
        refused(layout[:position] + layout[position + 1 :])


@pytest.mark.parametrize(
    "text", ['Replace the 4", "temporary" kerb.', 'Sign the 4" "Route 5"', 'A 4", "b": "£5"']
)
@pytest.mark.parametrize("original", [ANALYSIS, ITEM])
def test_an_inch_mark_does_not_split_a_value(text, original):
    try:
        value = read_reply(swap(original, text), Assessment).value
    except ReplyError:
        value = None
    assert value in (None, Assessment.model_validate_json(swap(f'"{original}"', json.dumps(text))))


@pytest.mark.parametrize("gap", ["\n", " ", " // first\n"])
def test_a_missing_comma_is_not_an_inner_quote(gap):
    reading = read_reply(swap(f', "{ITEM}"', f'{gap}"{ITEM}"', ONE_LINE), Assessment)
    assert reading.value == EXPECTED
    assert "missing_comma" in codes(reading)


@pytest.mark.parametrize(
    "text",
    [
        "<think>not thinking</think> nor </think> nor <think>",
        '{"overall_rating": "red"}',
        '["a", "b"',
        "Ends in dots...",
        "... more stands are needed",
        "[Draft] plan, as above, etc.",
        "<img src=x onerror=alert(1)>",
        "{{ 7*7 }}",
        "C:\new\table",
        "  padded  ",
        "None",
        "\x00",
    ],
    ids=ascii,
)
def test_valid_json_is_never_repaired(text):
    assert read_in_both_places(json.dumps(text)) == (text, [])
