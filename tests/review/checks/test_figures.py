"""Figures that name no source, and so are looked for by value and unit."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewchain.review.checks import claims_of as all_claims_of
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.assessment import Working
from reviewchain.schemas.request import parse_request
from reviewchain.schemas.review import STRUCTURED_FIELDS, Review

STATEMENT = """
4.7 The scheme has 96 flats and 14 houses. It provides 42 cycle spaces for residents in a locked store.
4.8 The footway is 1,800 mm wide, and the cycle track is 3.0 m wide. The lamp columns are 6.04 m high.
4.9 Mill Road carries 9,420 vehicles a day. There were five collisions, and 18 trees will be felled.
See Table 7 on page 33 for the contribution of £1.25 million. The ramp is at 1:20.
"""
STANDARD = "Flats need 120 cycle spaces for residents. Corner radii should not exceed 6 m."


def claims(text, evidence=STATEMENT, *, field="summary", workings=(), **request):
    chunks = [
        {"text": evidence, "metadata": {"source_file": "Statement", "page_numbers": "3"}},
        {"text": STANDARD, "source": "policy", "metadata": {"source_title": "Standards"}},
    ]
    parsed = parse_request({"application": {"reference": "26/1/F"}, "evidence": chunks} | request)
    fields = dict.fromkeys(STRUCTURED_FIELDS) | {field: text}
    declared = [Working(about=about, sum=sum_, figure=figure) for about, sum_, figure in workings]
    claims = all_claims_of(Review(**fields, workings=declared), prepare_evidence(parsed, 150_000))
    return [claim for claim in claims if claim.kind == "figure"]


def doubted(*arguments, **options):
    return [claim.text for claim in claims(*arguments, **options) if claim.doubt]


def test_with_no_source_named_a_figure_is_shown_as_found_and_beside_no_sentence():
    found, missing = claims("Residents get 42 bike spaces, and visitors 48 stands.")
    assert (found.text, found.start, found.basis, found.source) == ("42 bike spaces", 14, "found", None)
    assert (missing.doubt, missing.source) == ("“48 stands” was not found in the evidence.", None)


@pytest.mark.parametrize(
    "text",
    [
        "The pavement is 1.8 m wide.",
        "The pavement is 180cm in width.",
        "It has a 3-metre track.",
        "The columns are 6 m tall.",
        "There were 5 collisions.",
        "Eighteen trees would go.",
        "Forty-two cycle spaces are proposed.",
        "There are about 40 cycle spaces.",
        "Mill Road has about 9,500 vehicles a day.",
        "Mill Road has 9,400 vehicles a day.",
        "Mill Road has over 9,000 vehicles daily.",
        "The contribution is £1,250,000.",
        "The contribution is £1.25m.",
        "The ramp has a gradient of 5%.",
        "The ramp is 1 in 20.",
        "The ramp is one in twenty.",
    ],
)
def test_spellings_and_fair_roundings_are_one_value(text):
    assert [claim.doubt for claim in claims(text)] == [None]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("There are 40 cycle spaces.", ["40 cycle spaces"]),
        ("The footway is 2 m wide.", ["2 m wide"]),
        ("The footway is 1.8 km wide.", ["1.8 km wide"]),
        ("Mill Road has under 9,000 vehicles a day.", ["9,000 vehicles"]),
        ("Mill Road has 9,420 vehicles an hour.", ["9,420 vehicles"]),
        ("The contribution is €1.25 million.", ["€1.25 million"]),
        ("The contribution is £1.25.", ["£1.25"]),
        ("There were 42% more collisions.", ["42% more collisions"]),
        # Numbers of a page, a table and a paragraph
        ("There are 33 contributions.", ["33 contributions"]),
        ("There are seven contributions.", ["seven contributions"]),
        ("The footway is 4.8 m wide.", ["4.8 m wide"]),
    ],
)
def test_a_slip_is_doubted(text, expected):
    assert doubted(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "See paragraphs 115, 116 and 117(c) of the NPPF (2024), LTN 1/20 Table 5-2 and Policy T4.",
        "The Equality Act 2010 and section 106 apply to 26/01873/F, at 53 Station Road on the A4095.",
        "The Stage 1 audit covers plots 41 to 58, drawing 2291-TS-02 and National Cycle Route 57.",
        "A s.278 agreement was delayed by COVID-19, and Footpath 14 keeps to the eastern half.",
        "1. A two-way track and two-tier racks are one of the gains, open 24/7.",
        "There are three concerns, and the two crossings are among them.",
        "See https://example.org/files/77 and Smith v Jones [2014] EWCA Civ 137.",
    ],
)
def test_a_number_that_is_no_quantity_is_left_alone(text):
    assert claims(text) == []


@pytest.mark.parametrize(
    "table",
    [
        "| Link | Width (m) | Cyclists |\n|---|---|---|\n| Mill Road | 2.2 | 310 |\n| Ash Lane | 3.4 | 125 |",
        "Link Width (m) Cyclists\nMill Road 2.2 310\nAsh Lane 3.4 125",
        "Link Width (m) Cyclists\r\nMill Road 2.2 310\r\nAsh Lane 3.4 125",
    ],
)
def test_a_table_gives_its_cells_their_unit(table):
    assert doubted("Ash Lane is 3.4 m wide, and has 125 cyclists.", table) == []
    assert doubted("Ash Lane is 3.4 km long.", table) == ["3.4 km long"]


def test_dates_times_and_years_are_compared_as_such():
    evidence = "The count was made on 12/05/2025 from 07:00 to 19:00."
    assert doubted("It was counted on 12 May 2025, from 7am to 7 pm.", evidence) == []
    assert doubted("It was counted on 13 May 2023, from 8am.", evidence) == ["13 May", "2023", "8am"]


def test_the_context_details_and_positions_are_sources_too():
    found = claims(
        "The 77 homes are 2.3 km from the school. It needs a 20 mph limit. Comments close on 8 January.",
        application={"reference": "26/1/F", "proposal": "77 dwellings", "consultation_end": "2027-01-08"},
        context=[{"title": "Routes", "text": "The school is 2.3 km away."}],
        positions="We want a 20 mph limit on every street.",
    )
    assert [each.basis for each in found] == ["found"] * 4


def test_a_sum_that_is_not_declared_is_doubted():
    assert doubted("It has 96 flats and 14 houses, or 110 homes in all.") == ["110 homes"]


@pytest.mark.parametrize(
    ("sum_", "figure", "fault"),
    [
        ("96 flats x 2 + 14 houses", "206 spaces", None),
        ("(96 flats + 14 houses) × 2 = 220", "220 spaces", None),
        ("5% of 42 cycle spaces", "3 spaces", None),
        ("8% of 42 cycle spaces", "4 spaces", "uses 8%"),
        ("42 two-tier spaces / 120 spaces", "35%", None),
        ("3.0 m track − 1,800 mm footway", "1.2 m", None),
        ("96 flats / 14 houses", "7 spaces", None),
        ("96 flats x 2 + 14 houses", "216 spaces", "comes to 206"),
        ("90 flats x 2 + 14 houses", "194 spaces", "uses 90"),
        ("206", "206 spaces", "uses 206"),
        ("96 flats / (14 - 14)", "206 spaces", "cannot be followed"),
        ("by the usual method", "206 spaces", "cannot be followed"),
        ("96 ** 96 ** 96", "206 spaces", "cannot be followed"),
    ],
)
def test_a_declared_sum_is_done_again_and_its_inputs_are_looked_up(sum_, figure, fault):
    (claim,) = claims(f"The overall demand is {figure}.", workings=[("overall demand", sum_, figure)])
    if fault:
        assert fault in claim.doubt
    else:
        assert (claim.basis, claim.working.endswith(f"= {figure}")) == ("working", True)


def test_a_declared_sum_may_rest_on_a_sound_one_before_it():
    second = ("visitor spaces", "110 homes / 2", "55 spaces")
    text = "Visitors need 55 spaces."
    assert doubted(text, workings=[("homes", "96 flats + 14 houses", "110 homes"), second]) == []
    assert doubted(text, workings=[("homes", "96 flats + 18 trees", "110 homes"), second]) == ["55 spaces"]


def test_an_ask_passes_when_declared_and_only_as_a_request():
    ask, request = [("visitor stands", None, "25 stands")], ["Provide 25 stands for visitors."]
    assert doubted(request, field="recommendations") == ["25 stands"]
    assert doubted(request, field="recommendations", workings=ask) == []
    assert doubted("Visitors should have 25 stands.", workings=ask) == []
    assert doubted("The applicant offers 25 stands for visitors.", workings=ask) == ["25 stands"]


def test_a_condition_may_choose_its_time_limit_and_restate_a_standard():
    conditions = [
        "Within three months of opening, the corner radii shall be cut to 6 m.",
        "No more than 50 dwellings shall be occupied until the 3.5 m cycle track is open.",
    ]
    assert doubted(conditions, field="suggested_conditions") == ["3.5 m cycle"]
    assert doubted("The track would open within three months.") == ["three months"]


def test_a_fallback_report_is_checked():
    text = "## 1. Parking\n\n| Aspect | Issue |\n|---|---|\n| Parking | 44 cycle spaces for 96 flats |"
    assert [(each.where, each.text) for each in claims(text, field="fallback_text") if each.doubt] == [
        ("fallback_text", "44 cycle spaces")
    ]


PIECES = [
    *'0123456789.,:/|-()£%x \n"İ',
    " m",
    " in ",
    "one ",
    "two",
    " May",
    "am",
    " of ",
    "9" * 29,
    " million",
]
ANY_TEXT = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(ANY_TEXT, ANY_TEXT, ANY_TEXT)
def test_any_text_is_checked_and_a_claim_holds_its_own_words(text, evidence, sum_):
    for claim in claims(text, f"Note {evidence}", workings=[("it", sum_, text)]):
        assert text[claim.start : claim.end] == claim.text
        assert bool(claim.doubt) != bool(claim.basis)


@pytest.mark.parametrize(
    "evidence",
    [
        "Provision is 48 No. cycle spaces and 96no car spaces.",
        "**Cycle parking:** 48\n\n**Car parking:** 96",
        "<tr><td>Cycle spaces</td><td>48</td></tr><tr><td>Car spaces</td><td>96</td></tr>",
        "There will be forty-eight cycle\nspaces and\u00a096 car\nspaces.\nPage 12 of 40",
    ],
)
def test_evidence_is_read_as_converters_write_it(evidence):
    assert doubted("There are 48 cycle spaces and 96 car spaces.", evidence) == []
    assert doubted("There are 40 cycle spaces.", evidence) == ["40 cycle spaces"]


PARKING = """The site is served by 13 buses, and the store at the school has 60 spaces.
Table 4.1: Proposed Parking Provision
Type Unit 1 Unit 2 Total
Car (incl. accessible) 352 134 486
Cycle 48 16 64
Table 4.2: Speeds
Direction Mean (mph) 85th %ile (mph)
Two-way 38.8 45.0
The road has a speed limit of 40 mph. The floor area is 52,400 sq m. The standard is 1 space per 400 sq m."""


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("There are 64 cycle spaces, and 486 for cars.", []),
        ("The 85th percentile speed is 45 mph.", []),
        ("One space per 400 sq m, on a floor area of 52,400 sq m, means 113 spaces.", ["113 spaces"]),
        ("Two policies unmet", []),
    ],
)
def test_a_table_from_a_pdf_and_a_standard_applied_to_it(text, wrong):
    assert doubted(text, PARKING) == wrong


def test_a_fallback_report_is_read_in_its_parts():
    report = "## Recommendations\n1. Light the store within three months.\n2. Add 77 stands."
    found = claims(report, field="fallback_text")
    assert [(claim.where, claim.text) for claim in found if claim.doubt] == [("fallback_text", "77 stands")]


JOURNEYS = """
| Place | Distance (m) | Ride (mins) | 85th %ile (mph) | HGV % | Trips (hour) |
|---|---|---|---|---|---|
| Library | 1,400 | 6 | 31.5 | 3.2% | 75 |
| Hospital | 2,700 | 11 | 36.5 | 7.9% | 48 |

| Item | Before | After |
|---|---|---|
| Verge width (m) | 1.4 | 2.6 |
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The library is 1.4 km away, a six-minute ride.", []),
        ("Speeds by the hospital reach 36.5 mph.", []),
        ("The hospital attracts 48 trips.", []),
        ("HGVs make up 3.2%.", []),
        ("The verge would be 2.6 m wide.", []),
        ("The library is 1.4 miles away.", ["1.4 miles away"]),
    ],
)
def test_a_cell_has_the_unit_of_its_column_or_its_row(text, expected):
    assert doubted(text, JOURNEYS) == expected


def test_all_day_is_a_request_in_a_condition_and_a_claim_elsewhere():
    assert doubted(["Keep the link open 24 hours a day."], field="suggested_conditions") == []
    assert doubted("The link is open 24 hours a day.") == ["24 hours"]
