import json
import re

import pytest

from reviewchain.review.checks import findings_of
from reviewchain.review.placing import place_sources
from reviewchain.review.reading.grounding import ground
from reviewchain.review.reading.sections import add_prose, read_sections
from reviewchain.schemas.assessment import ASPECT_NAMES
from reviewchain.schemas.ids import without_ids
from reviewchain.text.tokens import estimate_tokens
from reviewchain.worker.jobs.review.job import REVIEW
from tests.prompts.examples import COLOURS, evidence_of, reading_of, reply_of, request_of

pytestmark = pytest.mark.parametrize("colour", COLOURS)


def test_an_example_becomes_a_whole_review_with_no_warning_or_finding(colour):
    evidence, reading = evidence_of(colour), reading_of(colour)
    grounded, grounding_warnings = ground(reading.value, evidence)
    sections = read_sections(reply_of(colour, "report.md"), cut_off=False)
    review, prose_warnings = add_prose(
        grounded, sections, [each.url for each in evidence.documents], evidence
    )

    assert [*evidence.warnings, *reading.warnings, *grounding_warnings, *prose_warnings] == []
    assert findings_of(review, evidence) == []
    assert review.overall_rating == colour
    assert len(review.sources) > 250
    assert len(place_sources(review)) == len(review.sources)
    assert tuple(aspect.name for aspect in review.aspects) == ASPECT_NAMES
    assert all(aspect.detail and aspect.quotes for aspect in review.aspects)
    assert {each.url.split("/")[2] for each in review.key_documents} == {"planning.example.org"}


def test_a_request_is_full_size_and_says_that_it_is_invented(colour):
    request = request_of(colour)

    assert len(request.evidence) > len(evidence_of(colour).extracts) >= 35
    assert all(800 <= len(chunk.text) <= 4_000 for chunk in request.evidence)
    assert len(request.documents) >= 15
    assert request.review_id == f"rev_example_{colour}"
    assert request.metadata["invented"] is True
    assert "invented, model-written" in request.application.proposal


def test_a_structure_reply_has_every_key_as_the_api_would_send_it(colour):
    assert json.loads(reply_of(colour, "structure.json")) == reading_of(colour).value.model_dump()


def test_a_structure_reply_keeps_the_rules_of_the_prompt(colour):
    assessment = reading_of(colour).value
    sentences = evidence_of(colour).sentences

    assert assessment.overall_rating == min((each.rating for each in assessment.aspects), key=COLOURS.index)
    assert all(" Reason: To " in condition for condition in assessment.suggested_conditions)
    for aspect in assessment.aspects:
        assert len(without_ids(aspect.key_issue).split()) <= 20
        assert {sentences[int(quote[1:])].origin.kind for quote in aspect.quotes} == {"application"}
    assert all(row.outcome for row in assessment.policy_compliance)


def test_both_replies_fit_their_share_of_the_tokens_with_ids(colour):
    """An id is counted at five tokens, which is twice what its characters would be."""

    def tokens(reply):
        return estimate_tokens(without_ids(reply)) + 5 * len(re.findall(r"\b[sw]\d+\b", reply))

    structure = tokens(reading_of(colour).value.model_dump_json())
    allowance = REVIEW.step("structure").allowance
    reserved = allowance.leaves_tokens

    assert reserved < 16_000 - structure
    assert tokens(reply_of(colour, "report.md")) < reserved - allowance.lends_to_a_correction
    # A correction repeats the whole reply, and there must be room for one.
    assert 2 * structure <= 16_000 - reserved + allowance.lends_to_a_correction
