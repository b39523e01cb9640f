import pytest

from reviewchain.schemas.review import Quote
from tests.review.checks.reviews import claims, doubted, evidence_of, review_of
from tests.schemas.samples import chunk

EVIDENCE = evidence_of(
    chunk(
        "No segregated track will be provided on Mill Lane. The applicant’s survey "
        "shows that the junc-\ntion "
        "works well12 at all times. The residents' gate is not locked at night. Two "
        '75" screens face the road.',
        source_file="Transport Assessment.pdf",
        page_numbers="4",
    ),
    chunk("The stores are close to every front door.", source_file="Design and Access Statement.pdf"),
    chunk(
        "Streets should give priority to people on foot.", source="policy", source_title="Wexlow Local Plan"
    ),
    chunk("Every home needs a place for a cycle.", source="policy"),
    positions="Paint on the road is not infrastructure.",
)


@pytest.mark.parametrize(
    "prose",
    [
        'The Transport Assessment says that "the junction works well at all times".',
        "The TA claims “The applicant's survey shows … at all times.”",
        "It says ‘the applicant’s survey shows that the junction works’ and 'the "
        "residents' gate is not locked'.",
        'It says "\\[t\\]he stores are close to \\[each\\] front door".',
        'It says "Two 75" screens face the road" in passing.',
        'There is no promise that a "segregated track will be provided on Mill Lane".',
        'The Transport Assessment ignores the duty to "give priority to people on foot".',
        'The Transport Assessment says little, but policy says to "give priority to people on foot".',
        'The Local Plan says "every home needs a place for a cycle".',
        'The group holds that "paint on the road is not infrastructure".',
        "The Design and Access Statement says:\n\n> The stores are close\n> to every front door.\n> — page 3",
    ],
)
def test_a_true_quotation_has_its_source(prose):
    found = claims("quotation", review_of(prose=prose), EVIDENCE)

    assert found
    assert [(claim.doubt, bool(claim.source)) for claim in found] == [(None, True)] * len(found)


@pytest.mark.parametrize(
    "prose",
    [
        'Remove the "Cyclists dismount" sign from the so-called "quiet lane".',
        "The cyclists' route and the residents' gate aren't near the applicant's land.",
        'A 4" kerb would be of more use here than a 2" one.',
        'Add a sign reading "Give way to people on cycles".',
        'The condition should read: "The gate shall be kept open at all times."',
    ],
)
def test_terms_inches_and_proposed_wording_are_not_quotations(prose):
    assert claims("quotation", review_of(prose=prose), EVIDENCE) == []


@pytest.mark.parametrize(
    ("prose", "words", "message"),
    [
        ('It admits that "{}".', "the junction is unsafe for children", "not found in the evidence."),
        ("It says ‘{}’.", "the junction works badly at all times", "not found"),
        ("It says “{}”.", "Two 85 inch screens face the road", "not found"),
        ("It says:\n\n> {}\n\nThat is so.", "The stores are far from every front door.", "not found"),
        ('It says "{}".', "the residents' gate is ... locked at night", "not found"),
        ('It concedes that the lane is "{}".', "unsafe for cyclists", "not found"),
        ('Policy T4 says that "{}".', "the junction works well at all times", "looked for in Policy T4"),
        ('It says a "{}".', "segregated track will be provided", 'has "No" with these words'),
        ('The Transport Assessment says "{}".', "the stores are close to every front door", "only in Design"),
        ('They are "{}" (Transport Assessment, p. 4).', "close to every front door", "only in Design"),
        (
            'According to the Road Safety Audit, "{}".',
            "the junction works well at all times",
            "only in Transport",
        ),
        ('The Wexlow Local Plan says "{}".', "paint on the road is not infrastructure", "group's positions"),
    ],
)
def test_a_false_quotation_is_doubted_whole(prose, words, message):
    (claim,) = claims("quotation", review_of(prose=prose.format(words)), EVIDENCE)

    assert (claim.where, claim.text) == ("aspects.2.detail", words)
    assert message in claim.doubt


def test_a_condition_in_quotation_marks_is_the_review_s_own():
    review = review_of(suggested_conditions=['"The gate shall be kept open at all times."'])

    assert doubted("quotation", review, EVIDENCE) == []


def test_an_aspect_s_quotes_are_on_the_sheet_and_an_edited_one_is_doubted():
    review = review_of()
    sentence = "No segregated track will be provided on Mill Lane."
    review.aspects[0].quotes = [
        Quote(text=text, document="Transport Assessment.pdf")
        for text in (sentence, sentence.replace("No", "A"))
    ]

    true, edited = claims("quotation", review, EVIDENCE)

    assert (true.doubt, true.source.sentence, true.source.pages) == (None, sentence, "4")
    assert (edited.where, bool(edited.doubt)) == ("aspects.0.quotes.1.text", True)


@pytest.mark.parametrize("title", ["Town Council Comments", "Covering Letter", "Transport Addendum"])
def test_words_credited_to_any_sort_of_document_must_stand_in_it(title):
    words = "the junction works well at all times"
    evidence = evidence_of(
        chunk(f"We find that {words}.", source_file="Safety Audit.pdf"),
        chunk("The stores are close to every front door.", source_file=f"{title}.pdf"),
    )

    assert doubted("quotation", review_of(prose=f'The {title} says "{words}".'), evidence) == [words]
    assert doubted("quotation", review_of(prose=f'The {title} says "the stores are close".'), evidence) == []
