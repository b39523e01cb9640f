import json

import pytest

from reviewchain.schemas.errors import ReplyError
from reviewchain.schemas.review import STRUCTURED_FIELDS
from reviewchain.stand_in.content import EXAMPLES, normal_text
from tests.paths import DATA
from tests.report import samples
from tests.report.parsing import SECTIONS, parse_report
from tests.report.samples import FALLBACK, RENDERER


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
        f"<|channel>thought\n**Overall Rating:** GREEN<channel|>{FALLBACK}<turn|>",
        FALLBACK.replace("\n", "\r\n"),
        FALLBACK.replace("1. Build", "• Build").replace("2. Tighten", "• Tighten"),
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
        ("Reason: safety.", "Reason: saf", "suggested_conditions"),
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


def reported(kind):
    faults = map(json.loads, (DATA / "reported-faults.jsonl").read_text("utf-8").splitlines())
    [fault] = [fault for fault in faults if fault["kind"] == kind]
    return samples.fallback(fault["answers"]["fallback"][0]["text"]), fault["right"]


def test_a_condition_that_was_cut_off_is_not_stored():
    result, _ = reported("fallback_cut_as_end_turn")

    assert result.review.suggested_conditions is None
    assert result.review.recommendations == ["Build a track."]


def test_thinking_in_a_channel_is_not_printed():
    result, right = reported("channel_think_fallback")

    assert right["html_lacks"][0] not in RENDERER.render(result, "html")
    assert result.review.overall_rating == "red"


@pytest.mark.parametrize(("last", "is_read"), [("Light it", True), ("Light it with", False)])
def test_a_list_with_no_full_stops_is_read_unless_it_leads_on(last, is_read):
    review = samples.fallback(f"## Recommendations\n\n1. Build a track\n2. {last}").review

    assert review.recommendations == (["Build a track", last] if is_read else None)


def test_a_product_keeps_its_figures_and_an_earlier_misreading_is_no_correction():
    item = "Widen 2.4*43 m to 2.4*59 m."
    result = samples.fallback(f"## Recommendations\n\n1. {item}")
    assert result.review.recommendations == [item]

    result.review.fallback_text = f"## Recommendations\n\n1. {item}"
    result.review.recommendations = [item.replace("*", "")]
    assert "2.443" not in RENDERER.render(result, "text")


PARAGRAPH = "The application proposes homes. It should give people on cycles a safe route to the school."
ASPECTS = ["Cycle Parking", "Cycle Routes", "Junctions", "Permeability", "Policy Compliance"]


def under_each(headings, text, level="##"):
    return "".join(f"{level} {heading}\n\n{text}\n\n" for heading in headings)


@pytest.mark.parametrize(
    ("reply", "sign"),
    [
        ("# Review: {the application's reference}\n\n" + under_each(SECTIONS * 2, PARAGRAPH), "its headings"),
        (under_each(SECTIONS, PARAGRAPH), "the same text"),
        (under_each(SECTIONS + ASPECTS, PARAGRAPH, "###"), "repeats itself"),
        (FALLBACK * 2, "its headings"),
        (FALLBACK + "".join(f"{n}. Light the track at night.\n" for n in range(2, 60)), "repeats itself"),
        (FALLBACK.replace("All 96", PARAGRAPH * 20), "repeats itself"),
        (FALLBACK.replace("All 96", "In {the application's reference}, all 96"), "placeholder"),
        (FALLBACK.replace("| AMBER |", "| {rating} |"), "placeholder"),
        (f"{FALLBACK}\n## Key Documents\n{{Under each category, a bullet.}}", "placeholder"),
    ],
    ids=lambda value: value[:20],
)
def test_a_reply_that_loops_or_returns_the_outline_is_refused(reply, sign):
    with pytest.raises(ReplyError, match=sign) as refusal:
        samples.fallback(reply)

    assert refusal.value.code == "invalid_reply"


@pytest.mark.parametrize(
    "addition",
    [
        under_each(ASPECTS, "The documents supplied show nothing on this aspect, so we ask for it.", "###"),
        under_each(ASPECTS, "#### Findings\n\nPoor.\n\n#### Policy\n\nT2.\n\n#### Remedy\n\nMend it.", "###"),
        under_each(["Key Documents", "Policy Compliance Matrix", "Notes"], "Not shown in the documents."),
        'The Travel Plan still says "for {SITE NAME} residents" and "by {date} at the latest".',
        "| Requirement | Notes |\n|---|---|\n"
        + "".join(f"| T{n} | No details are given. |\n" for n in range(15)),
    ],
    ids=lambda value: value[:20],
)
def test_an_honest_report_may_repeat_itself_and_quote_braces(addition):
    reply = FALLBACK.replace("All 96 spaces are covered.", addition)

    assert samples.fallback(reply).review.overall_rating == "red"


@pytest.mark.parametrize("name", ["red", "amber", "green", None])
def test_the_examples_and_the_stand_ins_placeholder_are_not_taken_for_loops(name):
    prompt = (EXAMPLES / "reviews" / f"{name}.json").read_text("utf-8") if name else ""

    assert samples.fallback(normal_text("fallback", prompt)).review.overall_rating == (name or "amber")
