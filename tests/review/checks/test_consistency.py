import json

import pytest

from reviewchain.review.reading.fallback import read_fallback
from reviewchain.stand_in.fallback import fallback_report
from tests.prompts.examples import reply_of
from tests.review.checks.reviews import claims, doubted, evidence_of, review_of, row
from tests.schemas.samples import chunk

EVIDENCE = evidence_of(chunk("Some evidence."))


def places(review):
    return [claim.where for claim in claims("consistency", review, EVIDENCE)]


@pytest.mark.parametrize("overall", ["red", "green"])
def test_the_overall_rating_is_the_worst_aspect_s(overall):
    assert places(review_of(overall_rating=overall)) == ["overall_rating"]


def test_a_key_issue_states_no_other_rating():
    review = review_of()
    review.aspects[1].key_issue = "Rated green, as the track is wide"
    review.aspects[2].key_issue = "Rated amber: the green space has no crossing"

    assert places(review) == ["aspects.1.key_issue"]


@pytest.mark.parametrize(("rating", "expected"), [("red", 1), ("amber", 1), ("green", 0)])
def test_only_a_green_review_may_ask_for_nothing(rating, expected):
    assert len(places(review_of(rating=rating, recommendations=[]))) == expected
    assert places(review_of(rating=rating, recommendations=[], suggested_conditions=["Light it."])) == []


@pytest.mark.parametrize(
    ("compliant", "notes", "agrees"),
    [
        (True, "Does not comply: a minor road is used.", False),
        (True, "Not shown: the extracts give no width.", False),
        (True, "The path fails to reach the boundary.", False),
        (True, "At 2 m it is below the 3 m minimum.", False),
        (True, "The requirement is not met.", False),
        (True, "No cycle parking is provided.", False),
        (True, "Only 80 of the 168 required spaces are provided.", False),
        (True, "No parking is provided, as none is required.", True),
        (True, "No barriers are provided.", True),
        (True, "It is nowhere below the minimum, and does not conflict with the policy.", True),
        (True, "It falls short for 14 m, within the exception.", True),
        (True, "The existing path is too narrow; the scheme widens it.", True),
        (False, "Complies: all stores are lit.", False),
        (False, "The provision meets the standard.", False),
        (False, "The number meets the standard, but the stores are unlit.", True),
        (False, "Does not comply: paint only.", True),
    ],
)
def test_a_verdict_agrees_with_its_note(compliant, notes, agrees):
    review = review_of(policy_compliance=[row(compliant=compliant, notes=notes)])

    assert places(review) == ([] if agrees else ["policy_compliance.0.notes"])


@pytest.mark.parametrize(
    ("rating", "rows", "expected"),
    [
        ("green", [row(compliant=False)], ["aspects.4.rating"]),
        (
            "green",
            [row(compliant=False, requirement="Cycle parking")],
            ["aspects.0.rating", "aspects.4.rating"],
        ),
        ("green", [row(compliant=False, notes="Justified shortfall: an oak.")], []),
        ("red", [row()], ["aspects.4.rating"]),
        ("red", [row(), row(compliant=False)], []),
        ("red", [], []),
    ],
)
def test_the_ratings_and_the_matrix_can_both_be_true(rating, rows, expected):
    assert places(review_of(rating=rating, policy_compliance=rows)) == expected


@pytest.mark.parametrize(
    ("notes", "fits"),
    [
        ("The track is 3 m wide.", {"met", "not_met", "not_shown", "justified"}),
        ("The provision meets the standard.", {"met"}),
        ("The width is not shown in the documents reviewed.", {"not_shown"}),
        ("The extracts do not show any lighting.", {"not_shown"}),
        ("No width is given for the path.", {"not_shown", "not_met", "justified"}),
        ("Does not comply: paint only.", {"not_met", "justified"}),
        ("The track is too narrow, and its lighting is not shown.", {"not_met", "not_shown", "justified"}),
    ],
)
def test_an_outcome_agrees_with_its_note(notes, fits):
    def agrees(outcome):
        given = row(notes=notes).model_copy(update={"outcome": outcome, "compliant": outcome == "met"})
        return not places(review_of(policy_compliance=[given]))

    assert set(filter(agrees, ("met", "not_met", "not_shown", "justified"))) == fits


@pytest.mark.parametrize(
    ("outcome", "fits"),
    [("not_met", {"red", "amber"}), ("not_shown", {"amber", "green"}), ("justified", {"amber", "green"})],
)
def test_an_unknown_is_no_breach_in_the_policy_rating(outcome, fits):
    rows = [row(compliant=False).model_copy(update={"outcome": outcome})]
    ratings = ("red", "amber", "green")

    assert {each for each in ratings if not places(review_of(rating=each, policy_compliance=rows))} == fits


@pytest.mark.parametrize(
    ("summary", "fits"),
    [
        ("It is a warehouse. The group objects.", {"red"}),
        ("The application should be refused.", {"red"}),
        ("The group asks the council to refuse permission.", {"red"}),
        ("The group does not object. It asks that the gate be moved.", {"amber", "green"}),
        ("The group supports the application.", {"green"}),
        ("We have no objection, subject to conditions.", {"amber", "green"}),
        ("The group objects unless the crossing is changed.", {"red", "amber"}),
        ("Its problems can be resolved by conditions.", {"amber", "green"}),
        ("Conditions could put all of this right.", {"amber", "green"}),
        ("Suitable conditions would resolve these faults.", {"amber", "green"}),
        ("The harm cannot be cured by a condition.", {"red"}),
        ("The group objects, though the parking could be fixed by a condition.", {"red"}),
        ("The application is rated amber overall.", {"amber"}),
        ("The applicant says that the scheme is acceptable.", {"red", "amber", "green"}),
        ("The group does not object to housing here, but the application should be refused.", {"red"}),
    ],
)
def test_the_summary_takes_the_rating_s_stance(summary, fits):
    ratings = ("red", "amber", "green")

    assert {rating for rating in ratings if not places(review_of(rating=rating, summary=summary))} == fits


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("| Junctions | AMBER", "| Junctions | RED", "Overall Rating:** AMBER"),
        ("NO | Does not comply: 244", "YES | Does not comply: 244", "Does not comply: 244"),
        ("Each fault can", "The group objects. Each fault can", "The group objects"),
    ],
)
def test_a_fallback_report_is_checked_from_its_text(old, new, words):
    text = fallback_report({"reference": "x"}, json.loads(reply_of("amber", "structure.json")), "")
    review, _ = read_fallback(text.replace(old, new), EVIDENCE.application, [])

    (claim,) = claims("consistency", review, EVIDENCE)

    assert claim.where == "fallback_text"
    assert claim.text.startswith(words)
    assert claim.text in review.fallback_text


@pytest.mark.parametrize(
    ("notes", "is_doubted"),
    [
        ("64 of the 158 spaces required are provided.", True),
        ("158 of the 158 spaces required are provided.", False),
        ("The link was discounted and no connection is provided.", True),
        ("The path is open and no barrier is proposed.", False),
        ("Only 30 of the 44 spaces are provided.", True),
        ("Only 4 of the 44 spaces are provided in racks.", False),
        ("The store is well below what the policy requires.", True),
        ("The track is narrower than the 3 m minimum.", True),
        ("The track is no narrower than the 3 m minimum.", False),
        ("There is no safe route to the school.", True),
        ("There is no safety objection.", False),
        ("The layout does not achieve this.", True),
        ("Lighting is not addressed.", True),
        ("The application lacks a travel plan.", True),
        ("The standard is breached.", True),
        ("No standard is breached.", False),
    ],
)
def test_a_yes_beside_a_count_or_a_lack(notes, is_doubted):
    review = review_of(policy_compliance=[row(notes=notes)])
    assert bool(doubted("consistency", review, evidence_of(chunk("A site.")))) == is_doubted
