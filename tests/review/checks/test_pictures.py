import json
from datetime import UTC, datetime

import pytest

from reviewchain.report.formats import in_format
from reviewchain.report.renderer import Renderer
from reviewchain.report.sheet import check_sheet
from reviewchain.review.checks import findings_of
from reviewchain.review.drafting import Drafter
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.assessment import Working
from reviewchain.schemas.ids import find_ids
from reviewchain.schemas.request import parse_request
from reviewchain.stand_in import placeholder
from reviewchain.stand_in.fallback import fallback_report
from tests.review.checks.reviews import evidence_of, review_of, sourced
from tests.schemas.test_pictures import REQUEST, image, picture

PICTURES = [picture(image()), picture(image("JPEG"), title="Ground floor", page=None)]
EVIDENCE = evidence_of(
    {"text": "A gate closes the path at night."},
    {"source": "policy", "text": "Provide 40 spaces.", "metadata": {"source": "Local Plan"}},
    pictures=PICTURES,
)
PROSE, GATE = "aspects.2.detail", "The site plan shows a gate across the northern path"


def found(texts, **fields):
    review = sourced(review_of(**fields), EVIDENCE, texts)
    return [(each.kind, each.text) for each in findings_of(review, EVIDENCE)]


@pytest.mark.parametrize(
    ("statement", "ids", "kinds"),
    [
        (GATE, "p1", ["picture"]),
        (GATE, "p1, p2", ["picture"]),
        ('The path is labelled "3.0 m shared route" and passes 12 stands', "p1", ["picture"]),
        ("The store has 12 spaces against the 40 spaces required", "p2, @40 spaces", ["picture"]),
        (GATE, "p1, @A gate", []),
        ("The gate is 1.2 m wide", "p1, @A gate", ["figure"]),
        (GATE, "p3", ["citation"]),
    ],
)
def test_a_statement_that_rests_on_a_picture_is_one_finding(statement, ids, kinds):
    assert [kind for kind, _ in found({PROSE: f"{statement} [{ids}]."})] == kinds


@pytest.mark.parametrize(
    ("other", "is_repeat"),
    [
        (f"{GATE} [p1]", True),
        ("A gate is shown across the path [p1]", True),
        (f"{GATE} [p2]", False),
        ("The site plan shows a gate across the southern path [p1]", False),
        ("The site plan shows no gate across the northern path [p1]", False),
        ("The site plan shows a path across the gate [p1]", False),
    ],
)
def test_one_finding_covers_only_true_repeats(other, is_repeat):
    findings = found({"summary": f"{other}.", PROSE: f"{GATE} [p1]."})
    assert ("picture", GATE) in findings
    assert len(findings) == (1 if is_repeat else 2)


def test_an_acceptance_outlasts_the_repeat_that_carried_it():
    review = sourced(review_of(), EVIDENCE, {"summary": f"{GATE} [p1].", PROSE: f"{GATE} [p1]."})
    (finding,) = review.findings = findings_of(review, EVIDENCE)
    finding.accepted, review.summary = True, "It needs work."
    assert [(each.where, each.accepted) for each in findings_of(review, EVIDENCE)] == [(PROSE, True)]


@pytest.mark.parametrize(("total", "kinds"), [(24, ["picture"]), (26, ["figure", "picture"])])
def test_a_sum_of_what_was_seen_is_done_again_and_confirmed(total, kinds):
    working = Working(id="w1", about="Spaces", sum="", figure=f"{total} spaces")
    texts = {"workings.0.sum": "12 stands [p2] x 2", PROSE: f"The store holds {total} spaces [w1]."}
    assert [kind for kind, _ in found(texts, workings=[working])] == kinds


@pytest.mark.parametrize(("ids", "is_doubted"), [("p1", True), ("p1, @A gate", False)])
def test_no_aspect_is_red_on_a_picture_alone(ids, is_doubted):
    texts = {
        "aspects.2.key_issue": f"A gate blocks the path [{ids}]",
        PROSE: "It is shut at night [@A gate].",
    }
    assert (("consistency", "red") in found(texts, rating="red")) == is_doubted


def test_a_page_or_a_revision_is_no_picture():
    assert not list(find_ids("See the plan (p35), [p120] and revision [P01]."))
    assert [ids for *_, ids in find_ids("A gate [P2, s4, p20].")] == [["p2", "s4", "p20"]]


def seen_thrice(step):
    request = parse_request(REQUEST | {"pictures": PICTURES})
    drafter = Drafter(request, prepare_evidence(request, 10_000))
    reply, seen = json.loads(json.dumps(placeholder.STRUCTURE)), "A gate stands across the path [p1]."
    reply["summary"] = seen
    reply["aspects"][2] |= {"analysis": seen, "key_issue": seen, "rating": "red"}
    reply["overall_rating"] = "red"
    if step == "structure":
        draft = drafter.read_structure(json.dumps(reply), "end_turn")
    else:
        prose = placeholder.REPORT.replace("An assessment of junctions would stand here [s0].", seen)
        draft = drafter.read_fallback(fallback_report(placeholder.APPLICATION, reply, prose), "end_turn")
    result = drafter.result(
        {step: draft},
        review_id="r",
        request_hash=None,
        model="m",
        warnings=[],
        seconds=0,
        completed_at=datetime.now(UTC),
    )
    return result, drafter.evidence


@pytest.mark.parametrize("step", ["structure", "fallback"])
def test_the_report_and_the_check_sheet_show_the_drawing(step):
    result, evidence = seen_thrice(step)

    messages = [each.message for each in result.review.findings]
    assert (
        messages.count("The model read this from “Site plan” (page 2). Look at the drawing, and confirm it.")
        == 1
    )
    assert any(message.startswith("Junctions is RED on a picture alone") for message in messages)
    assert "(Site plan, p. 2)" in Renderer().render(result, "markdown")
    sheet = check_sheet(result, Renderer().view(result), evidence)
    doubts, _, rest = sheet.partition("</section>")
    assert (doubts.count(PICTURES[0]["data"]), rest.count(PICTURES[0]["data"])) == (1, 0)
    assert 'data-picture="1"' in rest
    assert PICTURES[1]["data"] in rest.partition("did not name")[2]
    assert PICTURES[0]["data"] not in result.model_dump_json()


@pytest.mark.parametrize("step", ["structure", "fallback"])
def test_the_response_marks_each_repeat_since_it_may_leave_out_the_one_with_the_finding(step):
    result, _ = seen_thrice(step)

    def marks():
        lines = in_format(Renderer(), result, "response").splitlines()
        return [line.count("Look at the drawing") for line in lines if "A gate stands" in line]

    assert len(marks()) > 1
    assert set(marks()) == {1}
    for finding in result.review.findings:
        finding.accepted = True
    assert set(marks()) == {0}
