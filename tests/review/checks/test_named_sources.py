"""A claim is checked in the sentences that its clause names. All the evidence here is invented."""

import pytest

from reviewchain.review.checks import claims_of, findings_of
from reviewchain.schemas.assessment import Working
from reviewchain.schemas.review import Quote
from tests.review.checks.reviews import evidence_of, review_of, sourced
from tests.schemas.samples import chunk

STATEMENT = """The scheme has 96 flats. There were five collisions. It would fell 18 trees.
It provides 42 cycle spaces. The footway is 1,800 mm wide. The track is 3.0 m wide.
The refuge is 12.5 m from the corner. No segregated track will be provided.
A zebra is proposed on Ash Lane. A toucan is proposed on Mill Road.

Table 2: Widths in 2019

| Link | Width (m) | Cyclists |
|---|---|---|
| Quay Street | 2.2 | 310 |
| Kiln Way | 3.4 | 125 |

Table 3: Speeds
Direction Daily 85th %ile (mph)
Eastbound 5,310 34.6
Westbound 5,480 36.2
"""
NOTICE = "39 Prior to occupation, the stores shall be built.\n\n40 No gate shall be locked."
EVIDENCE = evidence_of(
    chunk(STATEMENT, source_file="Transport Statement 2024.pdf", page_numbers="7"),
    chunk(NOTICE, source_file="Decision.pdf"),
    chunk(
        "Each flat needs 2 spaces.",
        source="policy",
        source_title="Wexlow Local Plan",
        section_ref="Policy T4",
    ),
    chunk("Routes must be lit.", source="policy", source_title="Wexlow Local Plan", section_ref="Policy T5"),
)


def checked(text, sum_=None, figure="192 spaces", where="summary"):
    review = review_of(workings=[Working(id="w1", about="need", sum=sum_, figure=figure)])
    texts = {where: text} | ({"workings.0.sum": sum_} if sum_ else {})
    return claims_of(sourced(review, EVIDENCE, texts), EVIDENCE)


def doubted(*arguments, **options):
    return [claim.text for claim in checked(*arguments, **options) if claim.doubt]


def test_a_figure_stands_beside_the_sentence_that_was_named():
    (claim,) = checked("Residents get 42 bike spaces [@96 flats, @42 cycle].")

    assert (claim.text, claim.start, claim.basis) == ("42 bike spaces", 14, "named")
    assert vars(claim.source) == {
        "sentence": "It provides 42 cycle spaces.",
        "document": "Transport Statement 2024.pdf",
        "pages": "7",
        "source_file": "Transport Statement 2024.pdf",
    }


@pytest.mark.parametrize(
    ("text", "true", "wrong"),
    [
        ("It has {} [@42 cycle].", "42 spaces", "18 spaces"),
        ("It omits the {} [@five collisions].", "five crashes", "four crashes"),
        ("There were {} [@five collisions].", "five collisions", "two collisions"),
        ("The footway is {} [@footway] and the track 3 m [@The track].", "1.8 m", "3.0 m"),
        ("Kiln Way is {} [@Kiln Way].", "3.4 m", "2.2 m"),
        ("Kiln Way is {} [@Kiln Way].", "3.4 m", "3.4 km"),
        ("Kiln Way was measured in {} [@Kiln Way].", "2019", "2018"),
        ("In {} it proposed a zebra [@zebra].", "2024", "2019"),
        ("The 85th percentile speed is {} [@Eastbound].", "34.6 mph", "36.2 mph"),
        ("There are {} [@zebra, @toucan].", "two crossings", "three crossings"),
        ("{} secures the stores [@the stores].", "Condition 39", "Condition 40"),
        ("{} asks for lighting [@must be lit].", "Policy T5", "Policy T4"),
        ('It says "{}" [@zebra].', "a zebra is proposed on Ash Lane", "a toucan is proposed on Mill Road"),
    ],
)
def test_a_claim_passes_only_in_its_own_sentence_heading_or_header(text, true, wrong):
    assert doubted(text.format(true)) == []
    assert doubted(text.format(wrong)) == [wrong]


@pytest.mark.parametrize(
    ("source", "text", "true", "wrong"),
    [
        ("Homes\n\n165", "There are {}", "165 homes", "156 homes"),
        ("Visitors: 1/40 homes.", "It is one space per {}", "40 homes", "20 homes"),
        ("The data cover 2019-23.", "The data end in {}", "2023", "2022"),
        ("It opens before the 100th home is sold.", "It opens at {}", "100 homes", "10 homes"),
        ("A staggered toucan is proposed.", "Riders cross in {}", "two stages", "three stages"),
        ("It carries 10,790 vehicles.", "It has nearly {}", "11,000 vehicles", "10,000 vehicles"),
    ],
)
def test_a_source_may_write_the_figure_otherwise(source, text, true, wrong):
    evidence = evidence_of(chunk(source))
    for words, expected in ((true, []), (wrong, [wrong])):
        summary = f"{text.format(words)} [s{evidence.sentences[-1].number}]."
        review = sourced(review_of(), evidence, {"summary": summary})
        assert [each.text for each in findings_of(review, evidence)] == expected


def test_a_time_limit_is_free_unless_its_working_gives_another():
    def doubts(limit):
        text = f"Within one year, survey for {limit} [w1]."
        return doubted(text, figure="five years", where="recommendations.0")

    assert (doubts("five years"), doubts("six years")) == ([], ["one year", "six years"])


def test_a_count_of_the_review_s_own_points_is_no_figure():
    assert checked("The stores need two safeguards [@42 cycle].") == []


def test_an_id_that_does_not_exist_is_a_doubt():
    (claim,) = checked("The site is flat [s900].")

    assert (claim.kind, claim.code, claim.text) == ("citation", "unknown_source", "The site is flat")


@pytest.mark.parametrize(
    ("sum_", "fault"),
    [
        ("96 flats [@96 flats] x 2 spaces [@needs 2]", None),
        ("96 1-bed flats [@96 flats] x 2 [@needs 2]", None),
        ("96 flats [@18 trees] x 2 spaces [@needs 2]", "uses 96 flats, which is not in the source"),
        ("96 flats [@96 flats] x 2 spaces [@must be lit]", "uses 2 spaces, which is not in the source"),
        ("96 flats [@96 flats] + 42 spaces [@42 cycle]", "comes to 138"),
        ("96 flats [s900] x 2 spaces [@needs 2]", "names a source that does not exist"),
    ],
)
def test_each_input_of_a_sum_stands_in_its_own_source(sum_, fault):
    (claim,) = checked("They need 192 spaces [w1].", sum_)

    assert fault in claim.doubt if fault else claim.working.endswith(" = 192 spaces")


def test_a_working_bears_out_its_own_figures_and_no_other():
    sum_ = "96 flats [@96 flats] x 2 spaces [@needs 2]"

    assert doubted("The 96 flats need 192 spaces [w1].", sum_) == []
    assert doubted("They need 42 spaces [w1].", sum_) == ["42 spaces"]
    assert doubted("It provides 192 spaces [@42 cycle].", sum_) == ["192 spaces"]
    assert doubted("Provide 192 spaces, well lit [@must be lit].", sum_, where="recommendations.0") == []


def test_a_finding_has_the_place_of_the_wrong_repeat():
    text = "The track is 3.0 m [@The track], and the footway is 3.0 m [@footway]."
    review = sourced(review_of(), EVIDENCE, {"summary": text})

    (finding,) = findings_of(review, EVIDENCE)

    assert (finding.start, finding.end) == (review.summary.rindex("3.0 m"), len(review.summary) - 1)


def test_notes_that_are_not_printed_are_not_checked():
    review = review_of(prose="The junction is wide.")
    review.aspects[1].analysis = review.aspects[2].analysis = "It has 777 arms."

    assert [each.where for each in findings_of(review, EVIDENCE)] == ["aspects.1.analysis"]


@pytest.mark.parametrize(
    ("text", "is_doubted"),
    [
        ("No segregated track will be provided.", False),
        ("segregated track will be provided.", True),
        ("Segregated track will be provided.", True),
        ("12.5 m from the corner.", False),
        ("2.5 m from the corner.", True),
        ("800 mm wide.", True),
    ],
)
def test_an_edited_quote_keeps_its_no_and_its_whole_number(text, is_doubted):
    review = review_of()
    review.aspects[0].quotes = [Quote(text=text, document="Transport Statement 2024.pdf")]

    assert [each.kind for each in findings_of(review, EVIDENCE)] == ["quotation"] * is_doubted


@pytest.mark.parametrize(
    ("share", "is_doubted"), [("1%", False), ("1.25%", False), ("2%", True), ("1.9%", True)]
)
def test_a_small_share_may_be_rounded_to_a_whole_percent(share, is_doubted):
    evidence = evidence_of(chunk("Of the 320 spaces, 4 spaces suit larger cycles."))
    review = review_of(
        workings=[Working(id="w1", about="share", sum="4 spaces / 320 spaces x 100", figure=share)]
    )
    review.summary = f"The share is {share}."

    assert bool(findings_of(review, evidence)) == is_doubted


@pytest.mark.parametrize(
    ("plan", "is_doubted"), [("Wexlow City Plan", False), ("Harbury Design Guide", True)]
)
def test_a_heading_may_say_whose_paragraph_it_is(plan, is_doubted):
    text = "# Wexlow City Plan Appendix D\n\n1.1 A fifth of spaces must be Sheffield stands."
    evidence = evidence_of(
        chunk("It has stands."),
        chunk(text, source_title="AppendixD parking") | {"source": "policy"},
        chunk("Policy T1: Stands must be lit.", source_title=plan) | {"source": "policy"},
    )
    review = sourced(review_of(), evidence, {"summary": f"{plan}, paragraph 1.1 asks for stands [@A fifth]."})

    assert bool(findings_of(review, evidence)) == is_doubted
