import pytest

from reviewchain.documents.lines import Role
from reviewchain.documents.web_page import read_web_page
from tests.documents.reading_helpers import SAMPLES, texts

STYLE = "<style>.old {text-decoration: line-through} p .off {display: none} .band {background: #036}</style>"


def read(html):
    return [line.text for line in read_web_page(html) if line.text]


@pytest.mark.parametrize(
    "unseen",
    [
        "<s>96</s>",
        "<del>9<b>6</b>7</del>",
        "<span class=old>96</span>",
        "<span class=off>96</span>",
        "<span hidden>96</span>",
        "<span style='VISIBILITY: Hidden'>96</span>",
        "<span style='font-size: 0'>96</span>",
        "<span style='position: absolute; left: -9999px'>96</span>",
        "<font color=white>96</font>",
        "<span style='background: black'>96</span>",
        "<input type=hidden value=96>",
    ],
)
def test_unseen_words_are_left_out(unseen):
    assert read(f"{STYLE}<p>Room for {unseen}48") == ["Room for 48"]


@pytest.mark.parametrize(
    "html",
    [
        "<div class=band><p style='color: #fff'>Seen</div>",
        "<p style='background: url(a.png); color: white'>Seen",
        "<link rel=stylesheet href=a.css><p class=hero style='color: white'>Seen<i class=sr-only>Skip</i>",
        "<p><span class=off style='display: inline'>Seen</span>",
        "<div style='font-size: 0'><p style='font-size: 12px'>Seen</div>",
        "<style>@media print {p {display: none}} body {display: none}</style><p>Se<!-- x -->en\x01",
        "<table><tr><td><h2>Seen</h2></table>",
    ],
)
def test_seen_words_stay(html):
    assert read(STYLE + html) == ["Seen"]


def test_numbers_marks_and_fields():
    html = (
        "<ol start=7><li><p>24<sup><a>1</a></sup> stands<ol type=a><li>lit</ol>"
        "<li>Spaces <input value=12></ol>"
        "<p><input type=checkbox checked>Covered <select><option>No<option selected>Yes</select>"
    )

    assert read(html) == ["7. 24¹ stands", "a. lit", "8. Spaces 12", "☑ Covered Yes"]


def test_cells_after_a_span_keep_their_columns():
    rows = [
        [cell.strip() for cell in text.split("|")]
        for text in texts(SAMPLES / "page-spans.html")
        if "|" in text
    ]
    column = next(at for at, heading in enumerate(rows[0]) if "Long-stay" in heading)

    found = [row[column] for row in rows if {"Two-bed flat", "Student room"} & set(row)]
    assert found == ["2", "0.75"]


def test_odd_spans_neither_crash_nor_swell():
    html = (
        "<table><caption>Stands</caption><tr><th rowspan=2>Use<th colspan=2.0>Spaces<tr><th>Staff<th>Guests"
        "<tr><td rowspan=900000000>Shop<td><td>4<tr><td colspan=900000000>None"
        "<tr><td colspan=x>1<td>2</table>"
    )

    assert read(html) == [
        "Stands",
        "| Use | Spaces Staff | Spaces Guests |",
        "| Shop | | 4 |",
        "| Shop | None | |",
        "| Shop | 1 | 2 |",
    ]


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<style>sup {vertical-align: baseline; top: -.5em}</style>24<sup>1</sup>", ["24¹"]),
        ("24<span style='vertical-align: top; font-size: 60%'>1</span>", ["24¹"]),
        ("18<span style='position: relative; top: -3pt; font-size: 7pt'>2</span>", ["18²"]),
        ("<font face='Symbol, serif'>&#xF0B3;</font> 3 m", ["≥ 3 m"]),
        ("<style>ol {list-style: lower-alpha}</style><ol><li>Lit<li>Level</ol>", ["a. Lit", "b. Level"]),
        ("<ol style='list-style-type: upper-roman' start=4><li>Lit</ol>", ["IV. Lit"]),
        ("<td>12<span style='display: block'>6</span>", ["12", "6"]),
        ("<pre>Flat  2\nShop  3</pre>", ["Flat 2", "Shop 3"]),
        (
            "<div role=table><div role=row><i role=cell>1</i><i role=cell></i><i role=cell>2</i></div>"
            "<div role=row><i role=cell>3</i><i role=cell>4</i></div></div>",
            ["| 1 | | 2 |", "| 3 | 4 | |"],
        ),
        (
            "<figure><table><tr><td>Use<td>N<tr><td>Flat<td>2</table><figcaption>Stands</figcaption></figure>",
            ["Stands", "| Use | N |", "| Flat | 2 |"],
        ),
    ],
)
def test_what_styles_and_roles_show(html, shown):
    assert read(html) == shown


@pytest.mark.parametrize("heading", ["<b>Highways (3 May 2026)</b>", "<strong>Phase 2</strong> <b>reply</b>"])
def test_a_short_bold_line_is_a_heading(heading):
    lines = read_web_page(f"<p>{heading}</p><p><b>Width</b> 3 m</p><p><b>We object.</b></p><p>It is narrow.")

    assert [line.role for line in lines] == [Role.HEADING, *[Role.PARAGRAPH] * 3]
