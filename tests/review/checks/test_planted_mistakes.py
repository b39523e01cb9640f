from random import Random

import pytest

from benchmarks.findings import HELD_OUT, honest_review, is_marked
from benchmarks.findings_figures import changed_figures
from benchmarks.findings_plants import Mistake, other_mistakes
from reviewchain.review.checks import Checker, claims_of, findings_of
from reviewchain.schemas.review import Review


@pytest.fixture(scope="module")
def honest():
    review, evidence = honest_review(HELD_OUT[0])
    return review, evidence, {(each.kind, each.where, each.text) for each in findings_of(review, evidence)}


def test_few_true_figures_are_doubted_and_a_stored_review_is_checked_the_same(honest):
    review, evidence, _ = honest
    claims = [claim for claim in claims_of(review, evidence) if claim.kind == "figure"]
    assert len(claims) > 100
    assert sum(bool(claim.doubt) for claim in claims) <= 0.08 * len(claims)
    stored = Review.model_validate_json(review.model_dump_json())
    assert findings_of(stored, evidence) == findings_of(review, evidence)


def test_most_changed_figures_are_caught(honest):
    review, evidence, before = honest
    sample = list(changed_figures(review, evidence, Random(0)))[::4]
    assert sum(is_marked(mistake, review, evidence, before) for mistake in sample) >= 0.8 * len(sample) > 20


def test_each_planted_mistake_changes_the_review(honest):
    review, evidence, _ = honest
    mistakes = [*changed_figures(review, evidence, Random(1)), *other_mistakes(review, evidence, Random(1))]
    assert {each.kind for each in mistakes} == {"figure", "quotation", "citation", "consistency", "damaged"}
    assert all(each.planted_in(review) != review for each in mistakes)


def test_only_a_finding_of_the_planted_kind_and_words_counts(honest):
    review, evidence, before = honest
    changes = {"summary": "The school would have 777 pupils."}
    assert is_marked(Mistake("figure", "", changes, ("777",)), review, evidence, before)
    assert not is_marked(Mistake("figure", "", changes, ("62",)), review, evidence, before)
    assert not is_marked(Mistake("citation", "", changes), review, evidence, before)


def test_a_checker_makes_the_same_of_a_draft_whatever_it_has_read_before(honest):
    review, evidence, _ = honest
    checker = Checker(evidence)
    figures = list(changed_figures(review, evidence, Random(2)))[::30]
    others = list(other_mistakes(review, evidence, Random(2)))[::15]
    drafts = [mistake.planted_in(review) for mistake in figures + others]
    assert review.workings
    for draft in (*drafts, review.model_copy(update={"workings": []}), review):
        assert checker.claims(draft) == claims_of(draft, evidence)
