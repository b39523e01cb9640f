import pytest

from reviewchain.review.checks import findings_of
from reviewchain.schemas.finding import Finding
from tests.review.checks.reviews import evidence_of, review_of
from tests.schemas.samples import chunk

EVIDENCE = evidence_of(chunk("A site."))
TRACK, PATH = "The track is 3.0 m.", "A path by the brook is 3.0 m."


def accepted(review, **changes):
    return [each.accepted for each in findings_of(review.model_copy(update=changes), EVIDENCE)]


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        (f"{TRACK} {PATH}", [False, True]),
        (f"It is flat. {TRACK} {PATH} That is all.", [False, True]),
        (f"{PATH} {TRACK}", [True, False]),
        (PATH, [True]),
        (TRACK, [False]),
        (f"{TRACK} A new path by the brook is 3.0 m.", [False, True]),
        (f"{TRACK} A path by the brook is 3.5 m.", [False, False]),
        (f"The gate is 3.0 m. {TRACK} {PATH}", [False, False, True]),
    ],
)
def test_an_acceptance_follows_its_own_words_through_an_edit(edited, expected):
    review = review_of(summary=f"{TRACK} {PATH}")
    review.findings = findings_of(review, EVIDENCE)
    review.findings[1].accepted = True

    assert accepted(review, summary=edited) == expected


def test_an_acceptance_follows_its_item_down_a_list():
    review = review_of(recommendations=[PATH])
    review.findings = findings_of(review, EVIDENCE)
    review.findings[0].accepted = True

    assert accepted(review, recommendations=[TRACK, PATH]) == [False, True]


def test_an_acceptance_of_release_0_2_has_no_span_and_holds_for_each_repeat():
    stored = Finding(kind="figure", where="summary", text="3.0 m", message="Not found.", accepted=True)
    review = review_of(summary=f"{TRACK} {PATH} The verge is 13.0 m.", findings=[stored])

    assert accepted(review) == [True, True, False]
    review.findings = findings_of(review, EVIDENCE)
    assert accepted(review) == [True, True, False]


def test_an_acceptance_of_release_0_2_does_not_spread_to_an_open_finding_with_like_words():
    stored = [
        Finding(kind="figure", where="summary", text=text, message="Not found.", accepted=text == "3.0 m")
        for text in ("3.0 m", "3.0 m wide")
    ]
    review = review_of(summary=f"{TRACK} The gate is 3.0 m wide.", findings=stored)

    assert accepted(review) == [True, False]
