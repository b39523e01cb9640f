import io
import re
from datetime import UTC, datetime

import docx
import pytest

from reviewchain.documents.reading import read_document
from reviewchain.report.declaration import text_digest
from reviewchain.report.fitting import portal_length
from reviewchain.report.formats import ResponseOptions, in_format
from reviewchain.report.renderer import Renderer
from reviewchain.review.where import Where
from reviewchain.schemas.errors import SetupError
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.review import PersonsCheck
from reviewchain.schemas.warning import JobWarning
from reviewchain.text.sentences import split_sentences
from reviewchain.writing import as_bytes
from tests.report import samples

GROUP = "Wexlow Cyclists"
RENDERER = Renderer(group=GROUP, signature="Jo Invented\nSecretary")


def text_of(result, limit=None, renderer=RENDERER):
    return in_format(renderer, result, "response", response=ResponseOptions(limit))


def completed(result):
    result.metadata.generation.completed_at = datetime(2026, 12, 3, tzinfo=UTC)
    return result


def doubt(result, where, words):
    start = Where.parse(where).get(result.review).index(words)
    result.review.findings.append(
        Finding(
            kind="figure", where=where, text=words, message="Not found.", start=start, end=start + len(words)
        )
    )
    return result


def test_it_gives_the_application_the_position_the_worst_reason_the_requests_and_the_conditions_in_turn():
    text = text_of(samples.two_phase())
    parts = [
        "26/00412/F",
        "Tansy Road, Wexlow",
        "Wexlow Cyclists objects to this application.",
        "Cycle routes: No protected route on Tansy Road.\nRiders would share",
        "Cycle parking (no objection): Enough covered stands.",
        "1. Build a kerbed track on Tansy Road.\n2. Tighten",
        "despite our objection",
        "1. Before first occupation",
        "full review",
        "drafted with an AI model",
    ]
    assert sorted(parts, key=text.index) == parts
    assert "The red line boundary" in text
    assert not re.search(r"[*|#]|rat(ed|ing is) red|RED|AMBER", text)


@pytest.mark.parametrize(("rating", "words"), [("amber", "We have concerns"), ("green", "We support")])
def test_the_position_follows_the_rating(rating, words):
    assert words in text_of(samples.two_phase(overall_rating=rating), renderer=Renderer())


def test_a_lower_limit_drops_whole_items_from_the_least_important_and_counts_them():
    requests = [f"Build link {number} 🚲 to the school. Light it." for number in range(1, 7)]
    result = samples.two_phase(recommendations=requests)
    whole, counts = text_of(result), set()
    for limit in range(560, len(whole) + 100, 45):
        text = text_of(result, limit)
        assert portal_length(text) <= limit
        assert all(line in whole.splitlines() for line in text.splitlines() if "full review" not in line)
        count = text.count("Build link")
        assert all(f"{number}. {each}" in text for number, each in enumerate(requests[:count], 1))
        if count < 6:
            assert re.search(rf"\b{6 - count} (more )?request", text)
            assert "Before first occupation" not in text
        assert ("1 suggested condition" in text) == ("Before first occupation" not in text)
        counts.add(count)
    assert len(counts) > 4
    assert text == whole


def test_a_request_that_could_never_fit_does_not_keep_the_others_out():
    text = text_of(samples.two_phase(recommendations=["Build it. " * 600, "Light it."]))
    assert "\n2. Light it." in text
    assert "1 more request" in text


def test_a_limit_too_low_for_any_response_says_what_is_needed():
    with pytest.raises(SetupError, match=r"take \d+ characters"):
        text_of(samples.two_phase(), 100)


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("recommendations.1", "4 m"),
        ("suggested_conditions.0", "first occupation"),
        ("summary", "no safe way"),
        ("aspects.1.key_issue", "Tansy Road"),
        ("aspects.1.detail", "1.2 m"),
    ],
)
def test_an_open_finding_is_marked_on_the_line_that_has_its_words(where, words):
    result = doubt(samples.two_phase(), where, words)
    assert re.search(rf"{words}.*\[Check: “{words}” — Not found\. \(Finding 1\)\]", text_of(result))
    result.review.findings[0].accepted = True
    assert not re.search("Check:|finding", text_of(result))


def test_a_finding_in_words_that_are_left_out_is_only_counted():
    text = text_of(doubt(samples.two_phase(), "aspects.1.detail", "40 m"))
    assert "1 finding is open" in text
    assert "40 m" not in text


def test_a_page_reference_among_the_doubted_words_does_not_hide_the_finding():
    result = doubt(samples.two_phase(), "aspects.1.detail", "lorries, in a painted lane")
    samples.name_source(
        result.review, "aspects.1.detail", "Riders would share Tansy Road with lorries", "TA", "4"
    )
    assert re.search(r"lorries \(TA, p\. 4\), in.*\(Finding 1\)", text_of(result))


def test_notes_stand_in_for_prose_as_plain_sentences():
    review = samples.review()
    review.aspects[1].analysis = "- The lane is **1.2 m** wide\n- It ends early."
    text = text_of(samples.stored(review, "structure_only"))
    assert "The lane is 1.2 m wide. It ends early." in text
    assert "degraded" in text


def test_a_fallback_report_gives_its_fields_and_their_findings():
    text = text_of(doubt(samples.fallback(), "fallback_text", "the corners"))
    assert "objects" in text
    assert "1. Build a kerbed track.\n2. Tighten the corners. [Check:" in text


def test_a_fallback_report_whose_fields_cannot_be_read_claims_no_position():
    result = samples.fallback("## Junctions\n\nThe corners are 10 m.\n\nMore follows.")
    text = text_of(doubt(result, "fallback_text", "10 m"))
    assert "gives its position in the full review" in text
    assert "Junctions: The corners are 10 m. [Check:" in text
    assert "our requests" in text


def test_the_word_form_is_a_letter_with_the_same_words():
    result = completed(doubt(samples.two_phase(), "recommendations.1", "4 m"))
    letter = in_format(RENDERER, result, "response_docx", response=ResponseOptions(to="Planning\\nTown Hall"))
    paragraphs = [each.text for each in docx.Document(io.BytesIO(letter)).paragraphs]
    assert paragraphs[:2] == [f"{GROUP}\t3 December 2026", "Planning\nTown Hall"]
    assert paragraphs[-1] == "Jo Invented\nSecretary"
    lines = re.sub(r"^(\d\.|NOTICE:) ", "", text_of(result), flags=re.M).splitlines()
    assert all(line in "\n".join(paragraphs) for line in lines)


@pytest.mark.parametrize(("format", "name"), [("response", "ours.txt"), ("response_docx", "ours.docx")])
def test_a_response_among_the_downloads_is_not_taken_for_evidence(tmp_path, format, name):
    (tmp_path / name).write_bytes(as_bytes(in_format(RENDERER, samples.two_phase(), format)))
    assert read_document(tmp_path / name).is_ours


def test_a_template_is_fitted_too_and_cannot_hide_a_finding_or_the_declaration(tmp_path):
    template = "Hello.\n{% for each in requests %}\n- {{ each.text }}\n{% endfor %}"
    (tmp_path / "response.txt.j2").write_text(template)
    renderer = Renderer(tmp_path)
    renderer.check_templates()
    result = doubt(samples.two_phase(recommendations=["Make it 4 m."] * 60), "recommendations.0", "4 m")
    text = text_of(result, 600, renderer)
    assert text.startswith("Hello.\n- Make it 4 m. [Check:")
    assert len(text) <= 600
    assert all(words in text for words in ("1 finding is open", "more requests", "responsibility"))


def test_a_template_that_raises_is_refused_at_the_start(tmp_path):
    (tmp_path / "response.txt.j2").write_text("{{ requests[0].text }}")
    with pytest.raises(SetupError, match=r"response\.txt\.j2"):
        Renderer(tmp_path).check_templates()


def test_the_declaration_tells_only_what_happened_in_two_sentences():
    result = completed(samples.two_phase())
    result.metadata.generation.other_models = ["claude-haiku-5"]
    line = RENDERER.view(result).ai_line
    assert len(split_sentences(line, "en")) == 2
    assert all(
        words in line
        for words in ("claude-sonnet-5-5 and claude-haiku-5", "Software checked", f"{GROUP} takes responsib")
    )
    assert "has checked" not in line

    result.review.checked_by = PersonsCheck(name="Jo Invented", digest=text_digest(result))
    assert "Jo Invented has checked the text" in text_of(result)
    assert "1 doubt is still open), Jo Invented" in RENDERER.view(doubt(result, "summary", "safe")).ai_line

    result.review.aspects[2].detail += " It is dark."
    result.metadata.generation.warnings.append(JobWarning(code="not_checked", message=""))
    assert "checked" not in RENDERER.view(result).ai_line


def test_a_key_issue_that_its_prose_repeats_is_said_once():
    prose = "There is no protected route on Tansy Road. Riders would share it with lorries."
    text = text_of(samples.two_phase(samples.SECTIONS | {"Cycle Routes": prose}))

    assert f"Cycle routes: {prose}\n" in text
    assert text.lower().count("no protected route") == 1
