import pytest

from reviewchain.review.placing import place_sources
from reviewchain.review.where import Where
from reviewchain.schemas.errors import InputError
from reviewchain.schemas.source import Origin
from reviewchain.workspace import corrections
from reviewchain.workspace.record import Formats
from reviewchain.workspace.statements import statements_of
from tests.report.samples import RENDERER, fallback, name_source, review, two_phase

PROSE = "aspects.0.detail"


def with_prose(text, *named):
    written = two_phase().review
    written.aspects[0].detail = text
    for page, clause in enumerate(named, 1):
        name_source(written, PROSE, clause, "Transport Assessment", str(page))
    return written


def sources_of(written):
    return [(each.where, each.source.statement, each.source.pages) for each in place_sources(written)]


def struck(written, words):
    (chosen,) = (each for each in statements_of(written, []) if words in each.text)
    return corrections.without_words(written, chosen.where, chosen.start, chosen.end)


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("It has 84 spaces, and costs £9,000 (net).", ["It has 84 spaces", "costs £9,000 (net)"]),
        (
            "First, look. It has 48 stands, and costs £8,000 (net).",
            ["It has 48 stands", "costs £8,000 (net)"],
        ),
        ("It has only 48 spaces, and costs £9,000 (net).", ["It has only 48 spaces", "costs £9,000 (net)"]),
        ("Parking is poor, and costs £9,000 (net).", ["costs £9,000 (net)"]),
        ("", []),
    ],
)
def test_a_corrected_clause_keeps_its_source_and_a_new_one_has_none(text, clauses):
    written = with_prose(
        "It has 48 spaces, and costs £9,000 (net).", "It has 48 spaces", "costs £9,000 (net)"
    )

    changed = corrections.with_value(written, PROSE, text)

    assert [statement for _, statement, _ in sources_of(changed)] == clauses
    assert len(changed.sources) == len(clauses)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("One is here. Two goes. Three is here.", "One is here. Three is here."),
        ("One is here. Two goes.\n\nThree is here.", "One is here.\n\nThree is here."),
        ("One is here.\n\nTwo goes.\n\nThree is here.", "One is here.\n\nThree is here."),
        ("- One is here.\n- Two goes.\n- Three is here.", "- One is here.\n- Three is here."),
        ("1. Two goes. Three is here.", "1. Three is here."),
        ("| A | B |\n|---|---|\n| Two goes | 2 |\n| Three | 3 |", "| A | B |\n|---|---|\n| Three | 3 |"),
    ],
)
def test_striking_out_leaves_the_rest_as_it_was(text, left):
    assert struck(with_prose(text), "Two goes").aspects[0].detail == left


def test_a_struck_sentence_does_not_leave_its_source_to_a_similar_one():
    text = "Block A has 48 covered spaces. Block B has 48 covered spaces."
    written = with_prose(text, "Block A has 48 covered spaces", "Block B has 48 covered spaces")

    assert sources_of(struck(written, "Block A")) == [(PROSE, "Block B has 48 covered spaces", "2")]


def test_an_item_goes_when_all_that_it_says_is_struck_out():
    assert struck(review(), "Build a kerbed").recommendations == ["Tighten the entrance corners to 4 m."]
    assert struck(review(), "advisory lane").aspects[1].quotes == []
    assert len(struck(review(), "Wexlow Plan T2").policy_compliance) == 1
    assert struck(review(), "Paint only").policy_compliance[1].notes == ""


def test_sources_follow_their_items_even_where_the_words_are_the_same():
    written = review(recommendations=["Widen it to 3 m.", "Light it.", "Widen it to 3 m."])
    name_source(written, "recommendations.0", "Widen it to 3 m", "Guide", "1")
    name_source(written, "recommendations.2", "Widen it to 3 m", "Guide", "3")

    def pages(changed):
        return {where: page for where, _, page in sources_of(changed)}

    moved = corrections.with_item_moved(written, "recommendations.2", 0)
    assert pages(moved) == {"recommendations.0": "3", "recommendations.1": "1"}
    assert pages(corrections.without_item(written, "recommendations.0")) == {"recommendations.1": "3"}
    added = corrections.with_item(written, "recommendations", "Widen it to 3 m.")
    assert pages(added) == {"recommendations.0": "1", "recommendations.2": "3"}


def test_a_new_row_and_a_changed_outcome_set_compliant():
    row = {"requirement": "Showers", "policy_source": "T2", "outcome": "met"}
    added = corrections.with_item(review(), "policy_compliance", row)
    changed = corrections.with_value(added, "policy_compliance.2.outcome", "not_shown")

    assert added.policy_compliance[2].compliant
    assert (changed.policy_compliance[2].outcome, changed.policy_compliance[2].compliant) == (
        "not_shown",
        False,
    )


def test_a_source_can_be_given_and_taken_away():
    written, origin = with_prose("It has 48 spaces. They are lit.", "They are lit"), Origin(text="48 spaces.")

    cited = corrections.with_source(written, PROSE, 0, 17, origin)

    assert sources_of(cited) == [(PROSE, "They are lit", "1"), (PROSE, "It has 48 spaces", None)]
    assert corrections.without_sources(cited, PROSE, 0, 40, [origin]).sources == written.sources


def test_a_fallback_reports_response_follows_corrections_to_its_text():
    result = fallback()
    first, second = "Tighten the corners.", "Finish the track first."
    text = result.review.fallback_text.replace(first, "Light the towpath.")

    result.review = struck(corrections.with_value(result.review, "fallback_text", text), second)

    for sent in (RENDERER.render(result, "markdown"), str(Formats(RENDERER, result).content("response"))):
        assert ("Light the towpath." in sent, first in sent, second in sent) == (True, False, False)


def test_a_fallback_reports_rating_that_was_set_by_hand_outlasts_other_corrections():
    written = corrections.with_value(fallback().review, "overall_rating", "green")

    assert struck(written, "Tighten the corners.").overall_rating == "green"


def test_a_section_of_a_long_text_stays_apart_from_the_next():
    written = with_prose("## One\n\nFirst.\n\n## Two\n\nSecond.")

    changed = corrections.with_words(written, PROSE, 0, 16, "## One\n\nMended.")

    assert Where.parse(PROSE).get(changed) == "## One\n\nMended.\n\n## Two\n\nSecond."


@pytest.mark.parametrize(
    ("change", "arguments", "cause"),
    [
        (corrections.with_value, ("recommendations.0", " "), "cannot be blank"),
        (corrections.with_value, ("overall_rating", "purple"), "does not fit"),
        (corrections.with_value, ("findings", []), "not a value that can be edited"),
        (corrections.with_value, ("recommendations.9", "Words."), "nothing at"),
        (corrections.with_item, ("recommendations", ""), "Fill in the text"),
        (corrections.with_item, ("summary", "Words."), "cannot be done"),
        (corrections.without_item, ("aspects.0",), "not an item"),
        (corrections.without_item, ("recommendations.2",), "not an item"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(change, arguments, cause):
    with pytest.raises(InputError, match=cause):
        change(review(), *arguments)
