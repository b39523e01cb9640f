import pytest

from reviewchain.schemas.errors import ReplyError
from reviewchain.schemas.review import STRUCTURED_FIELDS
from tests.jobs.review.report import samples
from tests.jobs.review.report.parsing import parse_report
from tests.jobs.review.report.samples import FALLBACK, RENDERER


def fields(result):
    return {name: getattr(result.review, name) for name in STRUCTURED_FIELDS}


def test_a_whole_reply_gives_four_fields_under_our_title_and_notice():
    result = samples.fallback()
    review, report = result.review, parse_report(result.review.full_markdown)

    assert review.overall_rating == "red"
    assert [aspect.rating for aspect in review.aspects] == ["green", "red", "amber", "amber", "amber"]
    assert review.recommendations == ["Build a kerbed track.", "Tighten the corners."]
    assert review.suggested_conditions == ["Finish the track first. Reason: safety."]
    assert review.policy_compliance is review.key_documents is None
    assert result.metadata.generation.warnings == []
    assert report.title == "Cycle Advocacy Review: 26/00412/F"
    assert "degraded" in report.notice
    assert report.headings[:2] == ["Application Summary", "Assessment Summary"]
    assert RENDERER.render(result, "markdown") == review.full_markdown


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>**Overall Rating:** GREEN</think>\n{FALLBACK}",
        f"Here is the review:\n\n{FALLBACK}",
        f"Here is the review:\n\n```markdown\n{FALLBACK}```\n",
        FALLBACK.replace("\n", "\r\n"),
        FALLBACK.replace("### 1. Cycle Parking", "**1. Cycle Parking**\n\nRating: GREEN"),
        FALLBACK.replace("### 1. Cycle Parking", "#### Cycle Parking\n\n**Rating:** GREEN"),
        FALLBACK.replace("\n## ", "\n---\n\n# "),
        FALLBACK.replace("## Recommendations", "Recommendations\n---------"),
        FALLBACK.replace("## Recommendations\n", "## 7. Recommendations\n\nThe applicant should:\n"),
        FALLBACK.replace("**Overall Rating:** RED", "**Overall Rating: 🔴 Red** (object)"),
        FALLBACK.replace("**Overall Rating:** RED", "### Overall Rating\n\nRED"),
        FALLBACK.replace(":** RED", ":** RED – we object to the loss of the green corridor"),
        FALLBACK.replace("| Junctions | AMBER", "| **junctions** | **Amber**"),
    ],
)
def test_other_spellings_read_the_same(reply):
    result = samples.fallback(reply)

    assert fields(result) == fields(samples.fallback())
    assert result.review.full_markdown.count("Cycle Advocacy Review") == 1


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ("**Overall Rating:** RED", "", "overall_rating"),
        (":** RED", ":** AMBER/RED", "overall_rating"),
        (":** RED", ":** RED (or amber with a track)", "overall_rating"),
        (":** RED", ":** not RED", "overall_rating"),
        (":** RED", ":** [RED]", "overall_rating"),
        (":** RED", ":** RED\n\n**Overall Rating:** AMBER", "overall_rating"),
        (":** RED", ":** RED\n\nThe application is rated amber.", "overall_rating"),
        ("**Overall Rating:** RED", "```\nOverall Rating: RED\n```", "overall_rating"),
        ("**Overall Rating:** RED", "> Overall Rating: RED", "overall_rating"),
        ("**Overall Rating:** RED", "<!--\nOverall Rating: RED\n-->", "overall_rating"),
        ("| Junctions | AMBER | Wide site entrance |\n", "", "aspects"),
        ("| Junctions |", "| Permeability |", "aspects"),
        ("| Junctions | AMBER", "| Junctions | AMBER-RED", "aspects"),
        ("Wide site entrance", "Wide | fast", "aspects"),
        ("Wide site entrance", "...", "aspects"),
        ("All 96 spaces are covered.", "Rating: RED", "aspects"),
        ("2. Tighten", "3. Tighten", "recommendations"),
        ("2. Tighten the corners.", "2. ...", "recommendations"),
        ("2. Tighten the corners.", "2. Tighten:\n   - the corners", "recommendations"),
        ("2. Tighten the corners.", "\nAlso tighten the corners.", "recommendations"),
        ("2. Tighten", "\n### Later\n\n2. Tighten", "recommendations"),
        ("2. Tighten", "\n## Further Recommendations\n\n2. Tighten", "recommendations"),
        ("2. Tighten", "\n## Recommendations (continued)\n\n1. Tighten", "recommendations"),
        ("## Recommendations", "### Recommendations", "recommendations"),
        ("## Suggested Conditions", "## Afterword", "suggested_conditions"),
    ],
)
def test_a_doubtful_field_is_null_and_the_others_stand(old, new, field):
    result = samples.fallback(FALLBACK.replace(old, new))

    assert fields(result) == fields(samples.fallback()) | {field: None}
    assert field in result.metadata.generation.warnings[0].message


def test_no_conditions_is_an_empty_list():
    reply = FALLBACK.partition("1. Finish")[0] + "No suggested conditions."

    assert samples.fallback(reply).review.suggested_conditions == []


def test_a_reply_with_none_of_the_parts_is_kept_without_a_rating():
    result = samples.fallback("The scheme has a green corridor.")

    assert fields(result) == dict.fromkeys(STRUCTURED_FIELDS)
    assert result.review.full_markdown.endswith("\n\nThe scheme has a green corridor.\n")


def test_the_models_own_application_summary_is_not_doubled():
    result = samples.fallback("## Application Summary\n\n- 48 homes")

    assert result.review.full_markdown.count("Application Summary") == 1


@pytest.mark.parametrize("reply", ["", " \n", "<think>Hm.</think>", "# Review\n\n## Summary\n", "```\n```"])
def test_a_reply_with_no_content_is_refused(reply):
    with pytest.raises(ReplyError) as refusal:
        samples.fallback(reply)

    assert refusal.value.code == "invalid_reply"


def test_an_apology_is_refused_unless_a_report_follows_it():
    apology = "I'm sorry, but I can't assess the drawings from the evidence supplied."

    with pytest.raises(ReplyError):
        samples.fallback(apology)
    assert samples.fallback(f"{apology}\n\n{FALLBACK}").review.overall_rating == "red"


def test_a_field_corrected_by_hand_is_announced():
    result = samples.fallback()
    result.review.overall_rating = "amber"

    assert "Overall rating: AMBER" in parse_report(RENDERER.render(result, "markdown")).notice
