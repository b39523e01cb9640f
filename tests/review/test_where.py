import pytest
from pydantic import ValidationError

from reviewchain.review.where import Where
from reviewchain.schemas.review import Aspect, Review

REVIEW = Review(
    overall_rating="red",
    aspects=[Aspect(name="Junctions", rating="red", key_issue="No crossing", policy_refs=["T1"])],
    policy_compliance=None,
    recommendations=["Add a crossing.", "Widen the link."],
    suggested_conditions=[],
    key_documents=[],
)


@pytest.mark.parametrize("path", ["overall_rating", "aspects.0.policy_refs.0", "recommendations.1"])
def test_a_value_is_set_in_a_copy(path):
    where = Where.parse(path)
    assert str(where) == path
    assert where.get(where.set(REVIEW, "amber")) == "amber" != where.get(REVIEW)


@pytest.mark.parametrize("path", ["aspects.1", "aspects.-1", "policy_compliance.0", "model_dump", "model.0"])
def test_a_path_that_leads_nowhere_is_refused(path):
    with pytest.raises(LookupError, match="nothing at"):
        Where.parse(path).set(REVIEW, "text")


def test_a_value_of_the_wrong_kind_is_refused():
    with pytest.raises(ValidationError):
        Where.parse("aspects.0.rating").set(REVIEW, "purple")


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("aspects.0.key_issue", ("summary", "the row for Junctions", "Junctions, key issue")),
        ("aspects.0.analysis", ("Junctions", "the analysis notes", "Junctions, analysis notes")),
        ("aspects.0.detail", ("Junctions", "", "Junctions")),
        ("aspects.7.detail", ("summary", "", "Aspects")),
        ("policy_compliance.2.notes", ("policy_compliance", "row 3", "Matrix row 3")),
        ("fallback_text", ("summary", "", "The report")),
    ],
)
def test_a_place_is_named_for_readers(path, names):
    where = Where.parse(path)
    assert (where.section(REVIEW), where.within_section(REVIEW), where.label(REVIEW)) == names
