import pytest

from reviewchain.review.reading.sections import add_prose, read_sections
from tests.report import samples
from tests.report.parsing import assert_report_equals_json

ROUTES = '<aspect name="Cycle Routes">\nPaint only.\n</aspect>\n'


@pytest.mark.parametrize(
    "reply",
    [
        ROUTES,
        f"Here you are:\n```xml\n{ROUTES}```\nAnything else?",
        "<ASPECT NAME = 'cycle routes' >Paint only.</Aspect >",
        "<aspect name=cycle_routes>Paint only.</aspect>",
        '<aspect rating="red" name=“2. Cycle Routes”>\r\n    Paint only.\r\n</aspect>',
        '<aspect name="Cycle Routes">\n<![CDATA[\nPaint only.\n]]>\n</aspect>',
        ROUTES * 2,
        f'<think><aspect name="Cycle Routes">Draft.</aspect></think>{ROUTES}',
        f'{ROUTES}<think>\n<aspect name="Junctions">Draft.</aspect></think>',
        f'<aspect name="Junctions">Never closed.\n{ROUTES}',
        f'{ROUTES}<aspect name="Junctions">Never closed.',
        f'{ROUTES}<aspect name="Junctions"> ... </aspect>',
        f'{ROUTES}<aspect name="Drainage">Poor.</aspect>',
        f'{ROUTES}<aspect name="Junctions">Wide.</aspect><aspect name="Junctions">Tight.</aspect>',
        f'{ROUTES}<aspect name="Junctions">The plan says </aspect> and goes on.</aspect>',
    ],
)
def test_only_whole_sections_are_read(reply):
    assert read_sections(reply, cut_off=False) == {"Cycle Routes": "Paint only."}


def test_a_reply_cut_off_anywhere_gives_whole_sections_only():
    reply = "".join(f'<aspect name="{name}">\n{text}\n</aspect>\n' for name, text in samples.SECTIONS.items())
    for end in range(len(reply) + 1):
        whole = list(samples.SECTIONS.items())[: reply[:end].count("</aspect>")]
        assert read_sections(reply[:end], cut_off=True) == dict(whole)


def test_an_unclosed_repeat_is_a_second_version_unless_it_was_cut_off():
    reply = f'{ROUTES}<aspect name="Cycle Routes">In fact'

    assert read_sections(reply, cut_off=True) == {"Cycle Routes": "Paint only."}
    assert read_sections(reply, cut_off=False) == {}


def test_a_reply_that_is_still_thinking_has_no_sections():
    assert read_sections(f"<think>{ROUTES}", cut_off=True) == {}


def test_ordinary_prose_is_stored_as_it_was_written():
    review, warnings = add_prose(samples.review(), samples.SECTIONS, samples.URLS)

    assert {aspect.name: aspect.detail for aspect in review.aspects} == samples.SECTIONS
    assert warnings == []


def test_a_missing_section_is_warned_of_but_not_a_missing_reply():
    sections = {name: text for name, text in samples.SECTIONS.items() if name != "Junctions"}
    review, [warning] = add_prose(samples.review(), sections, [])

    assert review.aspects[2].detail is None
    assert (warning.code, "Junctions" in warning.message) == ("prose_missing", True)
    assert add_prose(samples.review(), {}, []) == (samples.review(), [])


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("### 3. Junctions\nWide.", "Wide."),
        ("## Recommendations\nNone.", "**Recommendations**\n\nNone."),
        ("Recommendations\n---\nNone.", "Recommendations\n\nNone."),
        ("- > # Deep", "- > **Deep**"),
        ("```\nWide.", "Wide."),
        ("Wide. <!-- open", "Wide. &lt;!-- open"),
        ("![A plan](https://evil.example/a.png) and [more](//evil.example)", "A plan and more"),
        (f"![A plan]({samples.ASSESSMENT_URL})", "A plan"),
        ("[a]: /evil\n\nSee [a]", "\\[a\\]: /evil\n\nSee \\[a\\]"),
        ("Table 3 [sic](see below)", "Table 3 \\[sic\\](see below)"),
        ("Use `sheffield` stands, not `<b>`.", "Use `sheffield` stands, not &lt;b>."),
        ("| a | b |\n|:--|--:|\n| 1<br>2 | 3 |", "| a | b |\n|:--|--:|\n| 1 2 | 3 |"),
    ],
)
def test_prose_is_made_safe(written, stored):
    review, _ = add_prose(samples.review(), {"Junctions": written}, samples.URLS)

    assert review.aspects[2].detail == stored


@pytest.mark.parametrize(
    "deep", ["> " * 500 + "x", "- " * 500 + "x", "".join(f"{'  ' * n}- x\n" for n in range(50))]
)
def test_deep_nesting_does_not_swallow_the_rest_of_the_report(deep):
    assert_report_equals_json(samples.two_phase({"Junctions": deep}).model_dump(mode="json"))


def test_a_link_to_a_document_survives_storage_although_it_is_no_key_document():
    result = samples.two_phase({"Junctions": f"See [the *plan*]({samples.PLAN_URL})."})

    link = '<a href="https://planning.example.org/docs?id=7&amp;copy;=site_plan">the <em>plan</em></a>'
    assert link in samples.RENDERER.render(result, "html")
    assert samples.RENDERER.render(result, "markdown") == result.review.full_markdown


def test_prose_then_notes_give_way_when_they_state_another_rating():
    review = samples.review(summary="The application is rated green.")
    review.aspects[3].analysis = "Rating: GREEN"
    sections = samples.SECTIONS | {"Junctions": "It is rated green.", "Permeability": "A green rating."}
    review, warnings = add_prose(review, sections, [])
    report = samples.stored(review).review.full_markdown

    assert [aspect.detail is None for aspect in review.aspects] == [False, False, True, True, False]
    assert [warning.code for warning in warnings] == ["rating_contradicted"] * 4
    assert "The corners invite fast turns." in report
    assert report.count("No link to the east") == 2
    assert not any(said in report for said in ("rated green", "green rating", "Rating: GREEN"))
