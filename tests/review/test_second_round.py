import io
import json
import re
from datetime import UTC, datetime

import docx
import pytest

from reviewchain.report.fitting import portal_length
from reviewchain.report.formats import in_format
from reviewchain.report.renderer import BUILT_IN_TEMPLATES, Renderer
from reviewchain.review.checking import check_again
from reviewchain.review.checks.earlier_findings import accept_again
from reviewchain.review.drafting import Drafter
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.earlier import EarlierReview
from reviewchain.schemas.errors import InputError, SetupError
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.job import content_hash
from reviewchain.schemas.request import parse_request
from reviewchain.schemas.review import Requirement
from reviewchain.schemas.source import Source
from reviewchain.stand_in.content import normal_text
from tests import rounds

EARLIER = {"review": {"summary": "The store has only 37 spaces.", "recommendations": rounds.REQUESTS}}
RENDERER = Renderer()


def request_with(statement=rounds.STATEMENT, **fields):
    evidence = [
        {"text": statement.format(96), "metadata": {"source_file": "Statement.pdf", "page_numbers": 4}}
    ]
    return parse_request({"application": {"reference": rounds.REFERENCE}, "evidence": evidence, **fields})


def drafter_for(budget=150_000, **fields):
    request = request_with(**fields)
    return Drafter(request, prepare_evidence(request, budget))


def finished(drafter, **drafts):
    details = {"review_id": "rev_1", "request_hash": None, "model": "m", "warnings": [], "seconds": 1}
    return drafter.result(drafts, **details, completed_at=datetime(2026, 9, 1, tzinfo=UTC))


def reviewed(drafter, **fields):
    reply = rounds.structure(drafter.structure_prompt().evidence, **fields)
    return finished(drafter, structure=drafter.read_structure(reply, "end_turn"))


def fallback(drafter, lines):
    reply = f"{normal_text('fallback', '')}\n<follow_up>\n{lines}\n</follow_up>"
    reply = rounds.with_ids(reply, drafter.structure_prompt().evidence)
    return finished(drafter, fallback=drafter.read_fallback(reply, "end_turn"))


def doubts(result):
    return [each.text for each in result.review.findings if each.kind == "figure" and not each.accepted]


@pytest.fixture(params=["structure_only", "fallback"])
def with_a_slip(request):
    drafter = drafter_for(earlier=EARLIER, context=[{"title": "Routes", "text": "It is flat.", "show": True}])
    notes = "The store <b>now</b> holds 69 cycles {The cycle store}."
    if request.param == "fallback":
        return fallback(drafter, f"| 1 | {notes} | Partly met |\n2 | Unclear. | perhaps")
    return reviewed(drafter, follow_up=[{"request": 1, "notes": notes, "outcome": "partly_met"}])


def test_a_request_without_the_new_keys_does_not_dump_them():
    assert not {"notes", "earlier"} & request_with(notes=" ", earlier=None).model_dump().keys()


def test_a_stored_result_serves_as_earlier_and_accepting_makes_no_new_request():
    result = reviewed(drafter_for(), summary="The path is 2.2 m wide {The path to}.")
    before = request_with(earlier=result)
    result.review.findings[0].accepted = True
    after = request_with(earlier=result.model_dump(mode="json"))

    assert content_hash(before) == content_hash(after)
    assert parse_request(json.loads(after.model_dump_json())) == after != before
    with pytest.raises(InputError, match="an id of its own"):
        request_with(earlier=result, review_id=result.review_id)


@pytest.mark.parametrize(("notes", "doubted"), [(rounds.NOTES, []), (None, ["212 people cycling"])])
def test_a_point_added_by_hand_is_borne_out_by_the_notes(notes, doubted):
    drafter = drafter_for(notes=notes)
    result = reviewed(drafter)
    result.review.summary += " We saw 212 people cycling."

    check_again(result, drafter.evidence)

    assert doubts(result) == doubted


@pytest.mark.parametrize(
    ("fields", "findings", "doubted"),
    [
        ({"summary": "It had 37 spaces {The store has only}."}, [], []),
        (
            {"summary": "It had 37 spaces {The store has only}."},
            [{"kind": "figure", "text": "37 spaces"}],
            ["37 spaces"],
        ),
        (
            {
                "summary": "It was small {The store has only}, at 37 spaces {The store has only}.",
                "recommendations": ["Keep 37 spaces."],
            },
            [],
            ["37 spaces"],
        ),
        (
            {"follow_up": [{"request": 2, "notes": "A width of 3 m is not shown.", "outcome": "not_shown"}]},
            [],
            [],
        ),
        (
            {"follow_up": [{"request": 1, "notes": "A width of 3 m is not shown.", "outcome": "not_shown"}]},
            [],
            ["3 m"],
        ),
    ],
)
def test_the_earlier_review_bears_out_only_what_names_it_and_was_not_in_doubt(fields, findings, doubted):
    drafter = drafter_for(earlier={"review": EARLIER["review"] | {"findings": findings}})

    assert doubts(reviewed(drafter, **fields)) == doubted


def test_a_request_that_is_left_out_or_answered_both_ways_is_not_assessed():
    answers = [(1, "met"), (1, "not_met"), (3, "not_met"), (0, "met"), (4, "met")]
    follow_up = [{"request": number, "notes": "So it is.", "outcome": outcome} for number, outcome in answers]

    result = reviewed(drafter_for(earlier=EARLIER), follow_up=follow_up)

    assert [each.outcome for each in result.review.follow_up] == [None, None, "not_met"]
    assert "not_followed_up" in {each.code for each in result.metadata.generation.warnings}


@pytest.mark.parametrize(
    ("first", "second", "statement", "is_accepted"),
    [
        (
            "It is 2.2 m wide {The path to}.",
            "The link by the canal measures 2.2 m wide {The path to}.",
            rounds.STATEMENT,
            True,
        ),
        (
            "It is 2.2 m wide {The path to}.",
            "It is 2.2 m wide {The path to}.",
            rounds.STATEMENT.replace("2 m", "4 m"),
            False,
        ),
        ("It is 2.2 m wide {The path to}.", "It is 2.3 m wide {The path to}.", rounds.STATEMENT, False),
        ("The gate is 2.2 m wide.", "The gate is 2.2 m wide.", rounds.STATEMENT, True),
        ("The gate is 2.2 m wide.", "Lorries need 2.2 m to turn here.", rounds.STATEMENT, False),
    ],
    ids=range(5),
)
def test_an_acceptance_needs_the_same_words_and_source(first, second, statement, is_accepted):
    earlier = reviewed(drafter_for(), summary=first)
    earlier.review.findings[0].accepted = True
    drafter = drafter_for(statement=statement, earlier=earlier)

    result = reviewed(drafter, summary=second)
    check_again(result, drafter.evidence)

    assert [each.accepted for each in result.review.findings] == [is_accepted]


@pytest.mark.parametrize(
    ("before", "now", "is_accepted"), [("a", "a", True), ("a", "b", False), (None, None, False)]
)
def test_what_was_confirmed_on_a_plan_is_asked_again_if_it_may_be_redrawn(before, now, is_accepted):
    def seen_in(digest, accepted):
        review = reviewed(drafter_for(), summary="The gate is narrow.").review
        place = {"kind": "picture", "where": "summary"}
        review.sources = [Source(**place, text="Plan", statement="The gate is narrow", source_sha256=digest)]
        review.findings = [Finding(**place, text="The gate is narrow", message="Look.", accepted=accepted)]
        return review

    accept_again(review := seen_in(now, False), EarlierReview.model_validate(seen_in(before, True)))

    assert review.findings[0].accepted == is_accepted


def test_a_broken_follow_up_template_is_refused_before_any_call(tmp_path):
    (tmp_path / "follow_up.md.j2").write_text("{% for each in follow_up %}{{ each.typo }}{% endfor %}")

    with pytest.raises(SetupError, match=r"follow_up\.md\.j2"):
        Renderer(tmp_path).check_templates()


@pytest.mark.parametrize("format", ["markdown", "html", "text", "docx"])
def test_the_follow_up_opens_the_details_with_its_doubts(with_a_slip, format):
    report = in_format(RENDERER, with_a_slip, format, None)

    if format == "docx":
        document = docx.Document(io.BytesIO(report))
        report = "\n".join(each.text for each in document.paragraphs)
        assert any("69 cycles" in each.text for each in document.comments)
    else:
        assert (
            report.index("Since our last") < report.index("in earlier request 1") < report.index("1. Cycle P")
        )
    in_order = [
        "Detailed Assessment",
        "Since our last response",
        "Request 1: Partly met",
        "Statement.pdf, p. 4",
    ]
    in_order += ["Request 2: Not assessed", "1. Cycle Parking", "It is flat"]
    assert re.search(".*".join(in_order), report, re.DOTALL)
    assert format in ("text", "docx") or "<b>now" not in report


@pytest.mark.parametrize("heading", ["Detailed Assessment", "In Depth"])
def test_a_users_template_that_knows_no_follow_up_still_shows_it(tmp_path, heading):
    for template in BUILT_IN_TEMPLATES.glob("report.*"):
        text = re.sub(r"\{% include .follow_up.*\n", "", template.read_text())
        (tmp_path / template.name).write_text(text.replace("Detailed Assessment", heading))
    slip = {"request": 1, "notes": "It holds 69 cycles {The cycle store}.", "outcome": "met"}
    result = reviewed(drafter_for(earlier=EARLIER), follow_up=[slip])

    for format in ("markdown", "html", "text"):
        report = Renderer(tmp_path).render(result, format)
        assert [report.count(each) for each in ("Since our last", "Request 3: Not", "(Finding 1)")] == [
            1,
            1,
            1,
        ]
        if heading == "Detailed Assessment":
            assert report.split() == RENDERER.render(result, format).split()


@pytest.mark.parametrize("limit", [1_100, 1_500, 5_000])
def test_the_response_leads_with_the_follow_up_at_any_length(with_a_slip, limit):
    view = RENDERER.response(with_a_slip, limit)
    text = RENDERER.response_text(view)

    since = "Since our last response, request 1 is partly met; requests 2 and 3 are not assessed."
    assert portal_length(text) <= limit
    assert f"{view.position}\n\n{since}\n" in text
    assert ("69 cycles" in text) == ("[Check: " in text)
    assert (len(view.answers) < 3) == ("what became of each earlier request" in text)


@pytest.mark.parametrize("step", ["structure", "fallback"])
def test_the_stand_in_answers_each_earlier_request(step):
    drafter = drafter_for(earlier=EARLIER)
    prompt = drafter.structure_prompt() if step == "structure" else drafter.fallback_prompt(200)

    draft = getattr(drafter, f"read_{step}")(
        normal_text(step, f"{prompt.evidence}\n{prompt.task}"), "end_turn"
    )

    assert [each.outcome for each in draft.review.follow_up] == ["not_shown"] * 3


def test_a_short_budget_cuts_the_earlier_prose_and_keeps_the_requests():
    review = EARLIER["review"] | {"summary": "The path is narrow. " * 3_000}

    prompt = drafter_for(3_000, earlier={"review": review}).structure_prompt().evidence

    assert len(prompt) < 12_000
    assert all(each in prompt for each in [*rounds.REQUESTS, "96 cycles"])


@pytest.mark.parametrize(
    ("correction", "told"),
    [
        ({}, "not_met"),
        ({"outcome": "met"}, "met"),
        ({"compliant": True}, "met"),
        ({"outcome": None}, "not_met"),
    ],
)
def test_the_model_is_told_of_a_verdict_as_it_was_corrected(correction, told):
    row = Requirement(requirement="Cover", policy_source="T2", compliant=False, outcome="not_met")
    earlier = {"review": {"policy_compliance": [row.model_dump() | correction]}}

    assert f"Cover (T2): {told}." in drafter_for(earlier=earlier).structure_prompt().evidence
