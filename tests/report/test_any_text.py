"""The report equals the JSON, and stays inert, whatever the text. Two markdown parsers stand for the host."""

from html.parser import HTMLParser
from urllib.parse import unquote

import markdown
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewchain.review.reading.sections import add_prose
from reviewchain.schemas.errors import ReplyError
from reviewchain.schemas.request import Application
from reviewchain.text.markdown.escaping import escape
from reviewchain.text.markdown.prose import ProseCleaner
from tests.report import samples
from tests.report.parsing import (
    SECTIONS,
    assert_inert,
    assert_report_equals_json,
    parse_report,
    words,
)

MARKUP = [
    *"\\`*_{}[]()<>#+-.!|~=:&;@\"'\n\r\t a1é\x00\x1b\x85\xa0\u2028",
    *["\n\n", "    ", "```", "~~~", "---", "===", "**", "1. ", "2) ", "- ", "> ", "## ", "\n## ", "\n: "],
    *["<b>", "</b>", "<!--", "-->", "<script>", "<img src=x>", "<?", "<br>", "&amp;", "&#60;", "&lt", "<3"],
    *["![", "](", "[a]", "[a]: ", "[a](http://evil.example)", "<http://evil.example>", "www.evil.example"],
    *["evil.org", ".uk"],
    *["http://evil.example/a_b", "a@evil.example", "{{ 7*7 }}", "{% x %}", "{: onclick=x}", "|---|---|"],
    *[f"[a]({samples.PLAN_URL})", f"]({samples.ASSESSMENT_URL})", f"<{samples.PLAN_URL}>"],
]
texts = st.text() | st.lists(st.sampled_from(MARKUP), max_size=14).map("".join)
prose = st.lists(texts, max_size=4).map("\n".join)


class Page(HTMLParser):
    """The elements of some HTML, each as its tag, attributes and text."""

    def __init__(self, html):
        super().__init__()
        self.elements, self._open = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs), []))
        if tag not in ("br", "meta", "hr", "img"):
            self._open.append(self.elements[-1])

    def handle_endtag(self, tag):
        if tag not in ("br", "hr", "img"):
            assert self._open.pop()[0] == tag

    def handle_data(self, data):
        for _, _, text in self._open:
            text.append(data)

    def texts(self, *tags):
        return [words("".join(text)) for tag, _, text in self.elements if tag in tags]

    def assert_inert(self, urls):
        for tag, attributes, _ in self.elements:
            assert tag not in ("script", "img", "b", "iframe")
            assert not attributes.keys() & {"onclick", "src", "id"}
            assert "href" not in attributes or unquote(attributes["href"]) in {
                unquote(u.strip()) for u in urls
            }


def python_markdown(text):
    return Page(markdown.markdown(text, extensions=["extra"]))


def result_of(a, b, c, detail):
    """A review in which every free text is one of these."""
    review = samples.review(
        summary=a,
        policy_compliance=[
            {"requirement": a, "policy_source": b, "compliant": True, "notes": c},
            {
                "requirement": c,
                "policy_source": a,
                "compliant": False,
                "notes": b,
                "citation_not_found": True,
            },
        ],
        recommendations=[a, b, c],
        suggested_conditions=[c, b, a],
        key_documents=[
            {"title": a, "category": "Design & Layout", "summary": b, "url": f"https://example.org/{c}"},
            {"title": b, "category": "Design & Layout", "summary": c, "url": f"x{a}"},
            {"title": c, "category": "Transport & Access", "summary": ""},
        ],
    )
    for aspect, text in zip(review.aspects, (a, b, c, a, b), strict=True):
        aspect.key_issue, aspect.analysis = text, detail
    review.aspects[3].citations_not_found = [f"x{c}", b]
    review.aspects[1].quotes[0].text, review.aspects[1].quotes[0].document = a, b
    review, _ = add_prose(review, {"Cycle Routes": detail, "Policy Compliance": detail}, samples.URLS)
    # As if edited by hand, so never cleaned
    review.aspects[2].detail = detail
    result = samples.stored(review)
    # Unvalidated, so that rendering does not lean on what a request may hold
    result.application = Application.model_construct(reference=a, address=b, proposal=c)
    result.review.full_markdown = samples.RENDERER.render(result, "markdown")
    return result


def urls_of(result):
    return [*samples.URLS, result.review.key_documents[0].url]


@given(texts, texts, texts, prose)
def test_the_report_equals_the_json(a, b, c, detail):
    result = result_of(a, b, c, detail)

    assert_report_equals_json(result.model_dump(mode="json"))
    assert_inert(result.review.full_markdown, urls_of(result))


@given(texts, texts, texts, prose)
def test_python_markdown_reads_the_same_report(a, b, c, detail):
    result = result_of(f"{a}x", f"x{b}", c if words(c) else "x", detail)
    review = result.review
    page = python_markdown(review.full_markdown)

    page.assert_inert(urls_of(result))
    assert page.texts("h1", "h2") == [words(f"Cycle Advocacy Review: {a}x"), *SECTIONS]
    assert len(page.texts("h3", "h4", "h5", "h6")) == 7
    assert page.texts("li")[-6:] == [
        words(item) for item in review.recommendations + review.suggested_conditions
    ]
    assert page.texts("td")[2:15:3] == [words(aspect.key_issue) for aspect in review.aspects]


@given(texts, texts, texts, prose)
def test_the_page_and_the_plain_text_hold_every_value(a, b, c, detail):
    result = result_of(a, b, c, detail)
    page = Page(samples.RENDERER.render(result, "html"))
    text = samples.RENDERER.render(result, "text")

    page.assert_inert(urls_of(result))
    assert page.texts("h2") == SECTIONS
    assert page.texts("li")[-6:] == [words(item) for item in (a, b, c, c, b, a)]
    assert [words(line) for line in text.split("\n")[-4:-1]] == [
        words(f"{number}. {item}") for number, item in enumerate((c, b, a), 1)
    ]
    assert "\x1b" not in text


@given(prose)
def test_a_fallback_report_is_inert(text):
    try:
        result = samples.fallback(text)
    except ReplyError:
        result = samples.fallback(f"Text.\n\n{text}")

    assert_inert(result.review.full_markdown, samples.URLS)
    assert "degraded" in parse_report(result.review.full_markdown).notice
    python_markdown(result.review.full_markdown).assert_inert(samples.URLS)
    Page(samples.RENDERER.render(result, "html")).assert_inert(samples.URLS)


@given(prose, st.booleans())
def test_cleaning_clean_prose_changes_nothing(text, keep_headings):
    clean = ProseCleaner(samples.URLS, keep_headings=keep_headings).clean

    assert clean(clean(text)) == clean(text)


@pytest.mark.parametrize(
    "sentence",
    [
        "Widen the path (now 2.5 m) to 3.0 m, as LTN 1/20 para. 5.5.1 asks; it's 20% short!",
        'Transport & Access: R&D units cost £1,200 + VAT, "at most" - see site_plan_v2.pdf #4.',
        "Lanes <2 m wide, flows > 2,000 and a detour of ~600 m; 2 * 48 = 96 spaces @ 2 each.",
        "2.5 m is the minimum in Smith [2019] EWHC 12.",
    ],
)
def test_ordinary_sentences_read_the_same_in_raw_markdown(sentence):
    assert escape(sentence) == sentence
    assert ProseCleaner([]).clean(sentence) == sentence


@pytest.mark.parametrize(
    "address",
    ["https://evil.example/a", "www.evil.example", "a@evil.example", "example.org/a", "example.co.uk"],
)
def test_a_bare_address_is_broken_up_so_that_no_host_links_it(address):
    for written in (escape(f"See {address}"), ProseCleaner([]).clean(f"See {address}")):
        assert address not in written
        assert python_markdown(written).texts("p") == [f"See {address}"]


@pytest.mark.parametrize(
    ("shown", "forged"),
    [
        ("Rating:** RED", "Rating:** AMBER"),
        ("| Junctions | AMBER", "| Junctions | GREEN"),
        ("| NO |", "| YES |"),
        ("2. Tighten the entrance corners to 4 m.\n", ""),
        ("highway safety", "safety"),
        ("Assessment%20%28rev%20B", "Assessment%20%28rev%20A"),
        ("lane of 1.2 m is", "lane of 2.2 m is"),
        ("Wide site entrance", "Wide <b>site</b> entrance"),
    ],
)
def test_the_comparison_notices_a_difference(shown, forged):
    result = samples.two_phase().model_dump(mode="json")
    assert_report_equals_json(result)
    result["review"]["full_markdown"] = result["review"]["full_markdown"].replace(shown, forged)

    with pytest.raises(AssertionError):
        assert_report_equals_json(result)
