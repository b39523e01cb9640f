import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewchain.worker.text.quotes import QuoteFinder


@pytest.mark.parametrize(
    ("passage", "quote"),
    [
        ("96 cycle\r\n  spaces", " 96 cycle spaces\n"),
        ("1.8\xa0m wide", "1.8m wide"),
        ("the carriage-\nway is", "the carriageway is"),
        ("the carriage-\nway is", "the carriage- way is"),
        ("a close-\n boarded fence", "a close-boarded fence"),
        ("the carriage\xadway", "the carriageway"),
        ("the “applicant’s” view…", 'the "applicant\'s" view...'),
        ('the "view"', "the “view”"),
        ("the “preferred” option", "the 'preferred' option"),
        ("splays of 2.4m × 43m\n• Dropped kerbs", "splays of 2.4m x 43m Dropped kerbs"),
        ("traﬃc ﬂow", "traffic flow"),
        ("10–15 m — at most", "10-15 m -- at most"),
        ("−5 degrees", "-5 degrees"),
        ("9\u202f400 vehicles", "9 400 vehicles"),
        ("«Новыи\u0306 вело-\nмаршрут» — 12 км", '"Новый веломаршрут" - 12 км'),
    ],
)
def test_found_with_offsets_into_the_original(passage, quote):
    before = "ﬁrst — “marks”\xa0and\u200b spa-\nces. " * 20
    assert QuoteFinder(f"{before}{passage} after").find(quote) == (len(before), len(before) + len(passage))


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("96 spaces", "98 spaces"),
        ("96 spaces", "6 spaces"),
        ("is 1.55 m", "is 1.5"),
        ("is 1.55 m", "is 1"),
        ("is 1.55 m", "is 1."),
        ("is 1.55 m", "55 m"),
        ("is .5 m", "5 m"),
        ("15 m", "1 5 m"),
        ("1 5 m", "15 m"),
        ("1.5 m", "1. 5 m"),
        ("1.5 m", "15 m"),
        ("9,400 vehicles", "400 vehicles"),
        ("9 400 машин", "400 машин"),
        ("10-\n15 m", "1015 m"),
        ("10–15 m", "15 m"),
        ("at -5 degrees", "5 degrees"),
        ("at -5 degrees", "at 5 degrees"),
        ("at 5 degrees", "-5 degrees"),
        ("40 m²", "40 m"),
        ('a 4" kerb', "a 4' kerb"),
        ("1 • 5 m", "15 m"),
        ("unsafe route", "safe route"),
        ("un-\nsafe route", "safe route"),
        ("non-compliant design", "compliant design"),
        ("they can't ride", "they can"),
        ("re-sign the route", "resign the route"),
        ("небезопасный маршрут", "безопасный маршрут"),
        ("oﬃce", "off"),
        ("Tansy Road", "tansy road"),
        ("It is safe unless wet.", "It is safe."),
        ("one two three", "one ... three"),
        ("a. b", "."),
        ("a b", " "),
        ("", "a"),
    ],
)
def test_not_found(source, quote):
    assert QuoteFinder(source).find(quote) is None


def test_a_near_miss_does_not_hide_a_later_match():
    assert QuoteFinder("96 spaces, or 6 spaces").find("6 spaces") == (14, 22)


WORDS = st.lists(
    st.text("abcйёﬁ", min_size=1, max_size=9) | st.integers(0, 99).map(str), min_size=1, max_size=60
)


@given(WORDS, st.data())
def test_any_run_of_whole_words_is_found(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    quoted = words[start : data.draw(st.integers(start + 1, len(words)))]
    source = data.draw(st.sampled_from([" ", "\r\n", "\xa0 "])).join(words)
    span = QuoteFinder(source).find(" ".join(quoted))
    assert "".join(source[slice(*span)].split()) == "".join(quoted)


@given(st.text("12., -\na\ud800", max_size=30), st.text("12., -\na\ud800", max_size=5))
def test_a_match_has_the_quote_s_own_digits(source, quote):
    span = QuoteFinder(source).find(quote)
    assert span is None or [*filter(str.isdigit, source[slice(*span)])] == [*filter(str.isdigit, quote)]
