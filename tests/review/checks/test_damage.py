import pytest

from tests.review.checks.reviews import doubted, evidence_of, review_of
from tests.schemas.samples import chunk

EVIDENCE = evidence_of(chunk("Some evidence."))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Widen the path and", "Widen the path and"),
        ("Replace the sign that says ", "Replace the sign that says"),
        ("A banner would proclaim ", "A banner would proclaim"),
        ("Light the path. It is too dark for", "path. It is too dark for"),
        ("- It is lit.\n- The path is only 0.9 m", "The path is only 0.9 m"),
        ("Remove the “Cyclists dismount", "“Cyclists dismount"),
        ("Remove the 'Cyclists dismount", "'Cyclists dismount"),
        ('Remove the sign "', 'Remove the sign "'),
        ("Widen the path (to match the", "Widen the path (to match the"),
        ("Light it.\\n\\nReason: safety.", "it.\\n\\nReason:"),
        ("Use the applicant\\u2019s land.", "applicant\\u2019s"),
        ("Pay [insert amount] for the link.", "[insert amount]"),
        ("Light it.</summary>\n</invoke>", "</summary>\n</invoke>"),
    ],
)
def test_a_broken_value_is_doubted(text, words):
    assert doubted("damaged", review_of(recommendations=[text]), EVIDENCE) == [words]


@pytest.mark.parametrize(
    "text",
    [
        "Build Route A",
        'Settle the deed\'s "£[TBC]".',
        "Follow [2019] EWHC 12 and the [inserted] words.",
        'Remove the sign that says "Cyclists dismount."',
        'Lower the 4" kerb.',
        "Fit two 75” screens and the residents' gate.",
        "Keep the gap < 2 m (see the plan).",
        "Provide:\n- a ramp\n- a light",
    ],
)
def test_a_whole_value_is_clean(text):
    assert doubted("damaged", review_of(recommendations=[text]), EVIDENCE) == []


def test_a_missing_full_stop_counts_only_beside_items_that_have_one():
    assert doubted("damaged", review_of(recommendations=["Light it", "Widen the pa"]), EVIDENCE) == []
    assert doubted("damaged", review_of(recommendations=["Light it.", "Widen the pa"]), EVIDENCE) == [
        "Widen the pa"
    ]


@pytest.mark.parametrize(
    ("middle", "words"),
    [
        ("### 3. Junctions\nThe refuge is shallow. It would put", "The refuge is shallow. It would put"),
        ("## Policy Compliance Matrix\n| Link | T1 | NO | None.</notes> |", "</notes>"),
        ("## Recommendations\n1. Widen the\n2. Light it.", "Widen the"),
    ],
)
def test_damage_in_the_middle_of_a_fallback_report(middle, words):
    review = review_of(fallback_text=f"{middle}\n\n## Suggested Conditions\nNo suggested conditions.")
    (found,) = doubted("damaged", review, evidence_of(chunk("A site.")))
    assert words.endswith(found)


def test_a_fallback_reports_rules_and_lead_ins_are_no_damage():
    report = (
        "### Junctions:\nThe refuge is shallow.\nRating: RED\n\n---\n## Recommendations\nWe ask for:\n"
        "1. A path that is:\n- wide;\n- lit.\n2. A gate.\n\n---"
    )
    assert doubted("damaged", review_of(fallback_text=report), evidence_of(chunk("A site."))) == []
