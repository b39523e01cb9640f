"""What a model writes about real documents, beside the sentence that it names. All of it is invented."""

import pytest

from reviewchain.review.checks import findings_of
from tests.review.checks.reviews import evidence_of, review_of, sourced
from tests.schemas.samples import chunk

TWO_ROW_HEADER = "| Link | Width (m) | |\n|---|---|---|\n| Quay Street | 2.2 | 3.4 |"


def doubted(source, text, **request):
    """The text names the source's last sentence at each `@`, or else at its end."""
    evidence = evidence_of(chunk(source, source_file="Transport Assessment March 2025.pdf"), **request)
    last = [each.number for each in evidence.sentences if each.origin.kind == "application"][-1]
    summary = (text if "@" in text else f"{text} @.").replace("@", f"[s{last}]")
    return [each.text for each in findings_of(sourced(review_of(), evidence, {"summary": summary}), evidence)]


@pytest.mark.parametrize(
    "text",
    [
        "The Transport Assessment March 2025 encourages easy connections",
        "The Transport Assessment of March 2025 encourages easy connections",
        "The Health Impact Assessment 2016 concerns other places",
        "The March 2025 Transport Assessment favours links",
        "Drawing 2291-TS-02 Rev C and drawings 101 and 102 show it",
        "It is shown on 21045-SK-004 and on PL_100_P3",
        "It joins the A4095, the B1234 and the M40 at Junction 9",
        "Bus routes 8, 276 and 488, the X5 and the 25 bus stop there",
        "The 339 bus and bus 12 stop there, by National Cycle Route 1 and Cycleway 2",
        "It has Class E(g)(iii), B8 and Use Class C3 floorspace, in Flood Zone 2",
        "The site is PTAL 2, beside land of PTAL 6a",
        "Blocks 3 and 4, Core 2, Building 5, Gate 3 and Basement 2 are served in Phases 1 to 3",
        "Pupils in Years 5 and 6 and Key Stage 2 have Bikeability Level 2 training",
        "A Stage 1/2 Road Safety Audit and a Section 278 agreement are needed",
        "It has 1-, 2- and 3-bed flats and two- and three-bedroom houses",
        "The link is open 24/7",
    ],
)
def test_a_number_that_names_something_needs_no_source(text):
    assert doubted("The links are good.", text) == []


@pytest.mark.parametrize(
    ("source", "text", "true", "wrong"),
    [
        ("The link is open 24/7.", "The link is open {} a day", "24 hours", "12 hours"),
        ("It is a school for ages 11-16.", "Pupils aged {} to 16 would ride", "11", "12"),
        ("Pupils are 11 to 16 years old.", "It serves {}-year-olds", "11 to 16", "11 to 18"),
        ("Children aged 4 attend.", "Children of {} old attend", "four years", "five years"),
        ("Data run from January 2021 to December 2025.", "They cover {}", "five years", "three years"),
        ("Data run from 01/03/2019 to 28/02/2024.", "They cover {}", "five years", "three years"),
        ("Data cover 60 months.", "They cover {}", "five years", "three years"),
        ("The PTAL is 1b to 2.", "The site has a PTAL of {}", "2", "4"),
        ("Heights are 4-7 storeys.", "Blocks rise to {}", "seven storeys", "nine storeys"),
        ("It is part 3, part 5 storeys.", "It is a {} block", "five-storey", "six-storey"),
        (
            "It is a part three, part five-storey block.",
            "It has {} at least",
            "three storeys",
            "four storeys",
        ),
        ("Widths vary between 1.8 and 2.4m.", "It is {} wide", "1.8-2.4 m", "1.5-2.4 m"),
        ("The AM peak is 0800-0900.", "The peak is {}", "8-9am", "7-9am"),
        ("The PM peak is 17:00-18:00.", "The peak is {}", "5-6pm", "4-6pm"),
        ("The gate is open 7.30am to 6pm.", "It opens at {}", "07:30", "08:30"),
        ("The sum is £1,200,000.", "It offers {}", "£1.2 million", "£1.4 million"),
        ("The sum is £410k.", "It offers {}", "£410,000", "£140,000"),
        ("The 85%ile speed is 34 mph.", "The {} percentile speed is 34 mph", "85th", "95th"),
        ("There are 24 No. Sheffield stands.", "It has {}", "24 Sheffield stands", "42 Sheffield stands"),
        ("Blocks A and B have 36 spaces.", "Block B 36 spaces aside, it has {}", "36 spaces", "63 spaces"),
        ("Each of the 14 stores will have:\n- a lock\n- a light", "All {} are lit", "14 stores", "16 stores"),
        (TWO_ROW_HEADER, "Quay Street would be {}", "3.4 m", "3.4 km"),
        ("Corners grow from 8 m to 15 m.", "Corners go {}", "from 8 m to 15 m", "from 15 m to 8 m"),
        ("It has 96 flats and 14 houses.", "It has {}", "14 houses and 96 flats", "96 houses and 14 flats"),
    ],
)
def test_a_true_figure_passes_however_it_is_put(source, text, true, wrong):
    assert doubted(source, text.format(true)) == []
    assert doubted(source, text.format(wrong))


def test_the_words_between_an_id_and_the_next_comma_may_rest_on_it():
    source, text = "Buses run. Shops lie within 500 m.", "It has shops @ within {}, and buses [@Buses]."
    evidence = evidence_of(chunk(source))

    def findings(distance):
        summary = text.format(distance).replace("@ ", "[@Shops] ")
        return findings_of(sourced(review_of(), evidence, {"summary": summary}), evidence)

    assert (len(findings("500 m")), len(findings("400 m"))) == (0, 1)


def test_a_figure_from_the_group_s_notes_passes_in_a_clause_that_names_another_source():
    text, notes = "The path is 3 m wide, or {} at the wall", "We measured 2.1 m at the wall."

    assert doubted("The path is 3 m wide.", text.format("2.1 m"), notes=notes) == []
    assert doubted("The path is 3 m wide.", text.format("2.4 m"), notes=notes) == ["2.4 m"]


@pytest.mark.parametrize(("share", "expected"), [("89%", []), ("79%", ["79%"])])
def test_a_share_that_the_review_writes_out_is_done_again(share, expected):
    assert doubted("Of 36 spaces, 32 are two-tier.", f"32 of 36 spaces ({share}) are two-tier") == expected
