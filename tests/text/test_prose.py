"""A model's words and figures reach the reader unchanged, whichever parser the host uses."""

import json

import markdown
import pytest
from hypothesis import given

from reviewchain.text.markdown.prose import ProseCleaner
from tests.paths import DATA
from tests.report import samples
from tests.report.parsing import HOST
from tests.report.test_any_text import Page, prose

FAULTS = map(json.loads, (DATA / "reported-faults.jsonl").read_text("utf-8").splitlines())
PROSE_FAULTS = [fault for fault in FAULTS if "prose" in fault and "marked" not in fault["right"]]


def pages(text):
    clean = ProseCleaner([]).clean(text)
    return [Page(HOST.render(clean)), Page(markdown.markdown(clean, extensions=["extra"]))]


@pytest.mark.parametrize("fault", PROSE_FAULTS, ids=lambda fault: fault["kind"])
def test_a_reported_fault_is_mended(fault):
    result = samples.two_phase({"Junctions": fault["prose"]})
    page = samples.RENDERER.render(result, "html")
    hosts_page = markdown.markdown(result.review.full_markdown, extensions=["extra"])
    [(expectation, [words])] = fault["right"].items()

    assert {
        "html_has": words in page,
        "html_lacks": words not in page,
        "python_markdown_has": words in hosts_page,
    }[expectation]


@pytest.mark.parametrize(
    "sentence",
    [
        "Splays grow from 2.4*43 m to 2.4*59 m.",
        "From 2.4m*43m to 2.4 m*59 m, or 2.4 m *70 m and 2.4* 90 m.",
        "It needs (2+1)*48 spaces, not (1+1)*48, nor beds*homes or flats*2.",
        "The area is 2**3 by 4**5.",
        "A Grade II* hall faces a Grade II* barn.",
        "There are 48 spaces* and 12 stands*, or 60** and 70** in all.",
        "*Excludes visitors, and *staff too.",
        ">2,000 vehicles use it each day.",
        "116. Development should only be refused on safety grounds.",
        "– 5% is the change in traffic.",
    ],
)
def test_signs_and_numbers_stay_as_they_were_written(sentence):
    assert [page.texts("p") for page in pages(sentence)] == [[sentence]] * 2
    assert sentence in samples.RENDERER.render(samples.two_phase({"Junctions": sentence}), "text")


@pytest.mark.parametrize(
    ("written", "italic", "bold"),
    [
        ("A *narrow* lane of **1.2**m, with *2* posts.", ["narrow", "2"], ["1.2"]),
        ("A splay of **2.4*43 m** or *2.4*59 m*.", ["2.4*59 m"], ["2.4*43 m"]),
        ("It is *far too\nnarrow* (*really*).", ["far too narrow", "really"], []),
        ("It is ***unsafe***.", ["unsafe"], ["unsafe"]),
        ("**A Grade II* hall** and *one* barn.", ["one"], ["A Grade II* hall"]),
    ],
)
def test_emphasis_is_still_emphasis(written, italic, bold):
    assert [(page.texts("em"), page.texts("strong")) for page in pages(written)] == [(italic, bold)] * 2


@pytest.mark.parametrize(
    "written",
    [
        *(f"Two faults:\n{mark}wide\n{mark}dark" for mark in ("• ", "•", "◦ ", "▪ ", "● ", "· ", "– ", "* ")),
        "Two faults:\n1) wide\n2) dark",
        "Two faults:\n\n      - wide\n      - dark",
        "Two faults:\n\n-       wide\n-       dark",
    ],
)
def test_a_list_is_a_list_however_it_is_written(written):
    for page in pages(written):
        assert (page.texts("p"), page.texts("li")) == (["Two faults:"], ["wide", "dark"])


@pytest.mark.parametrize("gap", ["\n  ", "\n   ", "\n\t", "\n\n         "])
def test_a_nested_list_stays_nested(gap):
    for page in pages(f"- wide{gap}- very\n- dark"):
        assert page.texts("ul") == ["wide very dark", "very"]


def test_a_policys_paragraphs_keep_their_numbers():
    for page in pages("It says:\n115. Be safe.\n117. Put cycling first.\n\n> 109. Plan early."):
        assert page.texts("p") == ["It says:", "115. Be safe.", "117. Put cycling first.", "109. Plan early."]


def test_a_sign_in_a_list_is_no_quotation():
    for page in pages("- >2,000 vehicles\n- > 30 mph"):
        assert page.texts("li") == [">2,000 vehicles", "> 30 mph"]


def test_a_table_stands_apart_and_keeps_a_surplus_cell():
    for page in pages("Widths:\n| Path | Metres |\n|---|---|\n| North | 2 | 3 |\nBoth are narrow."):
        assert (page.texts("p"), page.texts("td")) == (["Widths:", "Both are narrow."], ["North", "2 | 3"])


@given(prose)
def test_no_indentation_makes_code(text):
    assert [page.texts("pre") for page in pages(text)] == [[], []]
