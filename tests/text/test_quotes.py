import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from reviewchain.text.quotes import QuoteFinder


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
        ("Tansy Road", "TANSY road"),
        ("decision\x02making", "decision-making"),
        ("bikes &amp; trailers", "bikes & trailers"),
        ("the [site plan](https://example.org/a) shows", "the site plan shows"),
        ("the guidance,⁵⁶ which", "the guidance, which"),
        ("lit along\nPage 3 of 40\nits length", "lit along its length"),
        ("traﬃc ﬂow", "traffic flow"),
        ("10–15 m — at most", "10-15 m -- at most"),
        ("−5 degrees", "-5 degrees"),
        ("9\u202f400 vehicles", "9 400 vehicles"),
        ("«Новыи\u0306 вело-\nмаршрут» — 12 км", '"Новый веломаршрут" - 12 км'),
    ],
)
def test_found_with_offsets_into_the_original(passage, quote):
    before = "ﬁrst — “marks”\xa0and\u200b spa-\nces. " * 20
    start, end = QuoteFinder(f"{before}{passage} after").find(quote)
    assert f"{before}{passage}"[start:end] == passage.rstrip("…")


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
        ("is nowhere to park", "is now here to park"),
        ("is 2\xad3 m wide", "is 23 m wide"),
        ("is <2 m wide", "is 2 m wide"),
        ("is <2 m wide", "is >2 m wide"),
        ("up 5% a year", "up 5 a year"),
        ("of 40 m2 each", "of 40 m each"),
        ("under Policy T4 it is", "under Policy T it is"),
        ("will provide 12 spaces", "will provide spaces"),
        ("will provide\n12\nspaces", "will provide spaces"),
        ("the guidance12 for", "the guidance13 for"),
        ("is not safe", "is safe"),
        ("96 or 98", "96"),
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
    assume(any(map(str.isalpha, "".join(quoted))))
    assert "".join(source[slice(*span)].split()) == "".join(quoted)


@given(st.text("12., -\na\ud800", max_size=30), st.text("12., -\na\ud800", max_size=5))
def test_a_match_has_the_quote_s_own_digits(source, quote):
    span = QuoteFinder(source).find(quote)
    assert span is None or [*filter(str.isdigit, source[slice(*span)])] == [*filter(str.isdigit, quote)]


@pytest.mark.parametrize(
    ("source", "quote", "shown"),
    [
        ("It is flat. No track is built. It is lit.", "track is built", "No track is built."),
        ("It is safe unless wet. It is lit.", "It is safe.", "It is safe unless wet."),
        ("5.6 The track is 3.0 m wide.\n5.7 It is lit.", "track is 3.0 m", "The track is 3.0 m wide."),
        ("| Staff | 12 |\n| Visitors | None are<br>shown |\n", "are shown", "None are shown"),
        ("No kerbed\n\n17\n\ntrack is built. Go.", "track is built", "No kerbed … track is built."),
        ("It is \r\nnot **well**-lit \r\nat night.", "at night", "It is not well-lit at night."),
        (
            "It will not have:\n- a gate\n- a lit path\n",
            "a lit path",
            "It will not have: - a gate - a lit path",
        ),
        ("It will have:\n- a gate\n- a lit path\n", "a lit path", "a lit path"),
        ("The kerb is 280 mm. 5.4 Following advice, it is cut.", "The kerb", "The kerb is 280 mm."),
        ("It is 2.0 m. A path is lit. Go at 20 mph. LTN 1/20 agrees.", "path is lit", "A path is lit."),
        ("It is lit. Go at 20 mph. LTN 1/20 agrees.", "Go at", "Go at 20 mph."),
        ("It has 500 sq.m. GFA at 45 m. AOD. Go.", "It has", "It has 500 sq.m. GFA at 45 m. AOD."),
        ("It has 30 sq. m. Homes are near.", "are near", "Homes are near."),
        ("It is 3 m. wide, not 4 m. (13 ft) wide.", "It is", "It is 3 m. wide, not 4 m. (13 ft) wide."),
        ("Stores in Phase2 are lit7. Go.", "are lit", "Stores in Phase2 are lit."),
        ("Splays are 2.4*43 m and 2.4*59 m.", "Splays are", "Splays are 2.4*43 m and 2.4*59 m."),
    ],
)
def test_a_passage_is_the_source_s_own_sentence_or_cell(source, quote, shown):
    assert QuoteFinder(source).passage(quote).text == shown


def test_an_endless_sentence_is_cut_at_words_and_says_so():
    passage = QuoteFinder("word " * 500 + "the path is lit " + "word " * 500).passage("path is lit")

    assert passage.text.startswith("…word ")
    assert passage.text.endswith(" word…")
    assert "the path is lit" in passage.text
    assert len(passage.text) < 650
