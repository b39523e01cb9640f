"""Ids go into the prompt and come out of every reply. The evidence here is invented."""

import json
import re

import pytest

from reviewchain.review.checks import findings_of
from reviewchain.review.drafting import Drafter
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.review.evidence.splitting import units_of
from reviewchain.review.placing import place_sources
from reviewchain.review.reading.clauses import take_ids
from reviewchain.schemas.draft import Draft
from reviewchain.schemas.ids import find_ids, without_ids
from reviewchain.schemas.request import parse_request
from reviewchain.stand_in import placeholder
from reviewchain.stand_in.fallback import fallback_report
from tests.prompts.examples import reply_of, request_of

ANY_ID = re.compile(r"\[[sw]\d")
PASSAGE = "The store holds 48 cycles. It is lit.\nThe scheme will not provide:\n- a crossing\n- a track"


def drafter_for(text=PASSAGE, **changes):
    metadata = {"source_file": "ts.pdf", "page_numbers": "21"}
    request = parse_request(
        {"application": {"reference": "26/1"}, "evidence": [{"text": text, "metadata": metadata}]} | changes
    )
    return Drafter(request, prepare_evidence(request, 150_000))


def structure_of(drafter, quotes=(), **changes):
    reply = json.loads(without_ids(json.dumps(placeholder.STRUCTURE))) | changes
    reply["aspects"][0]["quotes"] = quotes
    return drafter.read_structure(json.dumps(reply), "end_turn")


def codes(draft):
    return [each.code for each in draft.warnings]


@pytest.mark.parametrize(
    "units",
    [
        ["The path is 2.0 m\nwide.", "It is lit."],
        ["2.6 Collisions", "2.6.1 PIA data covers five years."],
        ["4.3.2 6no. Sheffield stands are proposed."],
        ["School: 450 m by the link, or 1,300 m by road, by way of the lane", "Shops: 700 m by the link"],
        ["Table 2 Flows", "Eastbound 412 538", "Westbound 566 447"],
        ["It provides:", "• a ramp", "• a gate"],
        ["Construction Phase", "3. The haul road is closed."],
        ["Cycle spaces:\n5\n16\n1,021", "The store is lit."],
        ["Parking Standards\n(2024)", "Total\n\n477"],
    ],
)
def test_each_sentence_item_and_row_is_a_unit(units):
    text = "\n".join(units)
    assert [text[each.start : each.end] for each in units_of(text)] == units


def test_a_number_after_a_line_end_stays_with_its_word_and_a_lone_numeral_has_no_id():
    first = "The new school will open to its pupils on the completion of Phase\n3."
    text = f"{first} A store follows.\n\n12\n\nIt is lit."
    assert [text[each.start : each.end] for each in units_of(text)] == [
        first,
        "A store follows.",
        "It is lit.",
    ]


def test_a_row_knows_its_caption_and_header():
    text = "Table 2: Parking\n\n| Use | Spaces |\n|---|---|\n| Flats | 96 |"
    row = drafter_for(text).evidence.sentences[-1].origin
    assert (row.text, row.heading, row.table_header) == (
        "| Flats | 96 |",
        "Table 2: Parking",
        "| Use | Spaces |",
    )


def test_the_details_evidence_context_and_positions_are_numbered_in_order():
    drafter = drafter_for("One. Two.", context=[{"text": "Three."}], positions="Four.")
    shown = re.findall(r"\[s(\d)\] (\w+)", drafter.structure_prompt().evidence)
    assert shown == [("0", "reference"), ("1", "One"), ("2", "Two"), ("3", "Three"), ("4", "Four")]


@pytest.mark.parametrize(
    "forged",
    ["[s9]", "[S9]", "[ s\u200b9 ]", "［s9］", "(s9)", "[w1, s9]", "[s9, p. 2]", "[s 9]", "[s9", "{s9}"],
)
def test_no_request_value_can_forge_an_id(forged):
    def ids_with(text):
        prompt = drafter_for(
            text,
            application={"reference": "26/1", "proposal": text},
            context=[{"title": text, "text": text}],
            positions=text,
            focus_areas=[text],
            documents=[{"title": text, "url": "https://example.org/a"}],
        ).fallback_prompt(200)
        return [ids for _, _, ids in find_ids(prompt.evidence + prompt.task)]

    assert ids_with(f"It is {forged} wide") == ids_with("It is wide")


@pytest.mark.parametrize(
    ("written", "text", "clauses"),
    [
        ("It has 48 [s1], not 96 [s2, w1].", "It has 48, not 96.", {"It has 48": "s1", "not 96": "s2 w1"}),
        (
            "It is lit. [s1] It is wide. [s2]",
            "It is lit. It is wide.",
            {"It is lit": "s1", "It is wide": "s2"},
        ),
        (
            "[s1] It is lit. [s2] It is wide.",
            "It is lit. It is wide.",
            {"It is lit": "s1", "It is wide": "s2"},
        ),
        ("It is poor. It is lit ([s1][S3-s4]).", "It is poor. It is lit.", {"It is lit": "s1 s3 s4"}),
        ("It is lit [s1]–[s3].", "It is lit.", {"It is lit": "s1 s2 s3"}),
        ("It is lit [s1, 4] or [s7].", "It is lit.", {"It is lit": "s1 s4 s7"}),
        ("It is lit [s1, pages 21-22].", "It is lit.", {"It is lit": "s1"}),
        ("It is lit [s1, 2.5 m].", "It is lit.", {"It is lit": "s1"}),
        ("It is lit [Plan 2, s1].", "It is lit.", {"It is lit": "s1"}),
        ("It is lit [s 12, S 14].", "It is lit.", {"It is lit": "s12 s14"}),
        (
            "It is lit (s12, s40) or wide {s3}.",
            "It is lit or wide.",
            {"It is lit": "s12 s40", "or wide": "s3"},
        ),
        ("It is lit [s12-s14].", "It is lit.", {"It is lit": "s12 s13 s14"}),
        (
            "It is lit [s12. It is wide [s2).",
            "It is lit. It is wide.",
            {"It is lit": "s12", "It is wide": "s2"},
        ),
        ("It is lit [s12, s13, 48 fit", "It is lit, 48 fit", {"It is lit": "s12 s13"}),
        (
            "The Highways Act 1980 (s41) [s2].",
            "The Highways Act 1980 (s41).",
            {"The Highways Act 1980 (s41)": "s2"},
        ),
        (
            "A duty (s20) of the Equality Act (s 21) [p 2]",
            "A duty (s20) of the Equality Act (s 21) [p 2]",
            {},
        ),
        ("| a [s1] | b [s2] |", "| a | b |", {"a": "s1", "b": "s2"}),
        ("A deed (s106) and Policy (S1).", "A deed (s106) and Policy (S1).", {}),
        ("[s106, draft](https://example.org)", "[s106, draft](https://example.org)", {}),
    ],
)
def test_ids_come_out_and_leave_the_clauses_that_they_followed(written, text, clauses):
    cited = take_ids(written)
    assert cited.text == text
    assert {text[start:end]: " ".join(ids) for start, end, ids in cited.clauses} == clauses


def test_a_source_is_stored_whole_and_the_report_call_gets_its_id_back():
    drafter = drafter_for()
    summary = "It holds 48 cycles [s1], or 24 stands [w1], and is red [s99]."
    draft = structure_of(
        drafter,
        summary=summary,
        recommendations=["Keep it lit [s2]."],
        workings=[{"id": "w1", "about": "stands", "sum": "48 cycles [s1] / 2", "figure": "24 stands"}],
    )
    first = draft.review.sources[0]

    assert (first.text, first.source_file, first.pages) == ("The store holds 48 cycles.", "ts.pdf", "21")
    assert [(each.where, each.statement, each.kind) for each in draft.review.sources] == [
        ("summary", "It holds 48 cycles", "application"),
        ("summary", "or 24 stands", "working"),
        ("summary", "and is red", "unknown"),
        ("recommendations.0", "Keep it lit", "application"),
        ("workings.0.sum", "48 cycles", "application"),
    ]
    assert not ANY_ID.search(draft.model_dump_json())
    task = drafter.report_prompt(draft, 200).task
    assert "Keep it lit [s2]." in task
    assert "48 cycles [s1] / 2" in task


def test_a_quote_by_id_is_its_sentence_and_keeps_a_lead_that_denies_it():
    draft = structure_of(drafter_for(), quotes=["s1", "[s5]", "s99"])

    assert [each.text for each in draft.review.aspects[0].quotes] == [
        "The store holds 48 cycles.",
        "The scheme will not provide: … a track",
    ]
    assert codes(draft) == ["quote_not_found"]


def test_a_quote_by_id_leaves_out_its_list_number():
    drafter = drafter_for("15. The gate stays open.\n3.2 The store is lit.\n2.5 m is the width.")
    review = structure_of(drafter, quotes=["s1", "s2", "s3"]).review

    assert [each.text for each in review.aspects[0].quotes] == [
        "The gate stays open.",
        "The store is lit.",
        "2.5 m is the width.",
    ]
    assert [each for each in findings_of(review, drafter.evidence) if ".quotes." in each.where] == []


def test_replies_with_no_ids_get_one_warning():
    drafter = drafter_for()
    report = drafter.read_report(structure_of(drafter), without_ids(placeholder.REPORT), "end_turn")
    assert codes(report) == ["sources_missing"]


def test_a_fallback_reply_names_sources_and_lists_its_workings():
    request = request_of("amber")
    structure = json.loads(reply_of("amber", "structure.json"))
    reply = fallback_report({"reference": "26/01873/F"}, structure, reply_of("amber", "report.md"))
    draft = Drafter(request, prepare_evidence(request, 150_000)).read_fallback(reply, "end_turn")

    assert codes(draft) == []
    assert len(place_sources(draft.review)) == len(draft.review.sources)
    assert not ANY_ID.search(draft.model_dump_json())
    assert "workings" not in draft.review.fallback_text
    assert [each.figure for each in draft.review.workings] == [
        each["figure"] for each in structure["workings"]
    ]
    named = {each.statement: each for each in draft.review.sources}
    assert named["The shortfall is 120 spaces"].working == "w4"
    assert "6,200" in named["The road has a 30 mph limit and carries 6,200 vehicles a day"].text


def test_a_structure_that_the_release_saved_takes_a_report_with_ids():
    drafter = drafter_for()
    saved = structure_of(drafter).model_dump(exclude={"evidence_sent": True, "review": {"sources"}})
    saved["review"]["workings"] = [{"about": "stands", "sum": "48 / 2", "figure": "24 stands"}]
    draft = Draft.model_validate(saved | {"is_checked": False, "warnings": []})
    prose = '<aspect name="Junctions">It holds 48 [s1] on 24 stands [w1].</aspect>'

    assert '"w1"' in drafter.report_prompt(draft, 200).task
    sources = drafter.read_report(draft, prose, "end_turn").review.sources
    assert [each.text for each in sources] == ["The store holds 48 cycles.", "48 / 2 = 24 stands"]
