from random import Random

import pytest

from benchmarks.findings import EXAMPLES, UNTIDY, honest_review, is_caught, reviews_in
from benchmarks.findings_figures import changed_figures
from benchmarks.findings_plants import Edit, Mistake, other_mistakes
from reviewchain.review.checks import claims_of, findings_of
from reviewchain.review.placing import place_sources
from reviewchain.schemas.review import Review


@pytest.fixture(scope="module")
def honest():
    review, evidence = honest_review(UNTIDY / "replies" / "school")
    return review, evidence, findings_of(review, evidence)


def test_a_stored_review_is_checked_the_same(honest):
    review, evidence, _ = honest
    claims = claims_of(review, evidence)
    assert sum(claim.basis == "named" for claim in claims) > 100
    assert claims_of(Review.model_validate_json(review.model_dump_json()), evidence) == claims


def test_most_changed_figures_are_caught(honest):
    review, evidence, before = honest
    sample = list(changed_figures(review, evidence, Random(0)))[::6]
    assert sum(is_caught(mistake, review, evidence, before) for mistake in sample) >= 0.8 * len(sample) > 10


def test_a_planted_mistake_changes_the_review_and_a_changed_figure_keeps_its_sources(honest):
    review, evidence, _ = honest
    figures = list(changed_figures(review, evidence, Random(1)))[::10]
    others = list(other_mistakes(review, evidence, Random(1)))[::3]
    assert {each.kind for each in others} == {"quotation", "citation", "consistency", "damaged"}
    assert all(
        each.planted_in(review).model_dump(exclude={"sources"}) != review.model_dump(exclude={"sources"})
        for each in figures + others
    )
    assert {len(place_sources(each.planted_in(review))) for each in figures} == {len(review.sources)}


def test_only_a_finding_of_the_planted_kind_and_words_counts(honest):
    review, evidence, before = honest
    changes = {"summary": "The school would have 777 pupils."}
    assert is_caught(Mistake("figure", "", changes, [Edit(22, 25, "777")]), review, evidence, before)
    assert not is_caught(Mistake("figure", "", changes, [Edit(0, 3, "The")]), review, evidence, before)
    assert not is_caught(Mistake("citation", "", changes), review, evidence, before)


def test_a_request_may_lie_beside_its_replies(tmp_path):
    replies = EXAMPLES / "replies" / "green"
    for name in ("structure.json", "report.md"):
        (tmp_path / name).write_bytes((replies / name).read_bytes())
    (tmp_path / "request.json").write_bytes((EXAMPLES / "green.json").read_bytes())

    assert [honest_review(each) for each in reviews_in(tmp_path)] == [honest_review(replies)]
