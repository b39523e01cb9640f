import pytest

from reviewchain.documents.pages import PageState
from reviewchain.documents.paragraphs import paragraphs_of
from reviewchain.documents.reading import read_document
from tests.documents.pdf.drawing import WIDTH, box, lines, pdf, rule, stream, text
from tests.documents.reading_helpers import texts

LINE = "The store holds 9648 cycles."
# Of its "96"
LEFT, RIGHT = 50 + 16 * WIDTH, 50 + 18 * WIDTH
KEPT = "The store holds 48 cycles."


@pytest.mark.parametrize(
    ("mark", "expected"),
    [
        (rule(LEFT, 703, RIGHT, 703), KEPT),
        (box(LEFT, 702.5, 2 * WIDTH, 0.6, "1 0 0 rg"), KEPT),
        (rule(LEFT, 698.5, RIGHT, 698.5), LINE),
        (box(LEFT, 697, 2 * WIDTH, 12), KEPT),
        (box(LEFT, 697, 2 * WIDTH, 12, "1 g"), KEPT),
    ],
    ids=["struck", "struck with a fill", "underlined", "black box", "white box"],
)
def test_struck_and_covered_letters_are_left_out(saved, mark, expected):
    assert texts(saved(text(LINE) + mark)) == [expected]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("/StrikeOut", KEPT), ("/Square/IC[0 0 0]", KEPT), ("/Highlight/C[1 1 0]", LINE)],
    ids=["struck", "box", "highlight"],
)
def test_annotations_strike_and_cover_too(saved, kind, expected):
    place = f"/Rect[{LEFT} 696 {RIGHT} 710]/QuadPoints[{LEFT} 710 {RIGHT} 710 {LEFT} 696 {RIGHT} 696]"

    assert texts(saved(text(LINE), page=f"/Annots[<</Subtype{kind}{place}>>]")) == [expected]


@pytest.mark.parametrize(
    "unseen",
    [
        text("Ninety more are planned.", y=600, style="1 g"),
        text("Ninety more are planned.", y=600, style="3 Tr"),
        text("Ninety more are planned.", y=900),
        box(40, 590, 300, 30) + text("Ninety more are planned.", y=600),
        "q 0 0 9 9 re W n " + text("Ninety more are planned.", y=600) + "Q",
    ],
    ids=["white", "unpainted", "off the page", "black on black", "clipped"],
)
def test_hidden_words_are_left_out_but_white_on_a_dark_band_is_read(saved, unseen):
    band = box(40, 740, 300, 30, "0 0 0.4 rg") + text("Enter by the towpath.", y=750, style="1 g")

    assert texts(saved(band + text(KEPT) + unseen)) == ["Enter by the towpath.", KEPT]


@pytest.mark.parametrize(
    "mark", [text("1", 50 + 17 * WIDTH, 704, size=6), text("1", 50 + 17 * WIDTH, style="4 Ts")]
)
def test_a_raised_mark_never_joins_its_number(saved, mark):
    assert texts(saved(text("The annexe has 18") + mark)) == ["The annexe has 18¹"]


def test_a_figure_broken_at_its_hyphen_is_joined(saved):
    assert texts(saved(lines("There are nine 4-", "bed homes."))) == ["There are nine 4-bed homes."]


def test_filled_fields_and_typed_notes_are_read(saved):
    style = "/DA(/Helv 10 Tf 0 g)"
    field = f"<</Subtype/Widget/FT/Tx/T(stands)/V(73){style}/Rect[200 695 260 711]>>"
    note = f"<</Subtype/FreeText/Contents(The ramp is too steep.){style}/Rect[50 600 300 620]>>"
    hidden = f"<</Subtype/FreeText/F 2/Contents(A draft remark.){style}/Rect[50 500 300 520]>>"
    path = saved(
        lines("Visitor stands", "", "Lockers"),
        page="/Annots[4 0 R 5 0 R 6 0 R]",
        root="/AcroForm<</Fields[4 0 R]>>",
        objects=[field, note, hidden],
    )

    assert texts(path) == ["Visitor stands 73", "Lockers", "The ramp is too steep."]


def test_a_portfolio_gives_its_files(saved):
    inner = pdf(text(KEPT))
    names = "/Names[(a)<</Type/Filespec/F(Travel Plan.pdf)/EF<</F 4 0 R>>>>]"
    root = f"/Collection<<>>/Names<</EmbeddedFiles<<{names}>>>>"

    [file] = read_document(saved("", root=root, objects=[stream(inner.decode("latin-1"))])).attachments

    assert (file.name, file.data) == ("Travel Plan.pdf", inner)


def test_columns_that_are_drawn_row_by_row_are_each_read_whole(saved):
    left = [
        "The towpath will be widened to",
        "four metres and lit along all",
        "of its length by the council.",
    ]
    right = ["Lorries will enter the yard by", "a gate on Quay Street, where", "no crossing is yet proposed."]
    rows = (
        text(one, 50, 700 - 14 * row) + text(other, 310, 700 - 14 * row)
        for row, (one, other) in enumerate(zip(left, right, strict=True))
    )

    assert texts(saved("".join(rows))) == left + right


@pytest.mark.parametrize("shift", [3, 11])
def test_a_page_whose_font_maps_to_nonsense_gives_no_text(saved, shift):
    prose = [
        "every flat will have covered parking beside its front door",
        "while visitors share twelve stands",
    ]
    prose += ["which people can reach without crossing moving traffic"]
    shifted = str.maketrans({chr(97 + n): chr(97 + (n + shift) % 26) for n in range(26)})

    [sound] = read_document(saved(lines(*prose))).pages
    [garbled] = read_document(saved(lines(*(each.translate(shifted) for each in prose)))).pages

    assert sound.state is PageState.TEXT
    assert (garbled.state, garbled.lines) == (PageState.NEEDS_RECOGNITION, [])


def test_a_paragraph_beneath_two_columns_follows_both(saved):
    left = ["The towpath will be widened to", "four metres and lit along it."]
    right = ["Lorries will enter the yard by", "a gate that is on Quay Street."]
    rows = "".join(
        text(left[row], 50, 700 - 14 * row) + text(right[row], 310, 700 - 14 * row) for row in (0, 1)
    )

    assert texts(saved(rows + text("Both open in May.", y=662))) == [*left, *right, "Both open in May."]


def test_a_shadow_does_not_double_a_figure(saved):
    words = "All 1175 stands"
    shadow, letters = (
        "".join(text(each, 50 + WIDTH * at + shift, 700 - shift) for at, each in enumerate(words))
        for shift in (1, 0)
    )

    assert texts(saved(shadow + letters)) == [words]


@pytest.mark.parametrize(
    ("font", "code", "shown"),
    [
        ("SymbolMT", "F02D", "−"),
        ("SymbolMT", "F0B3", "≥"),
        ("Wingdings-Regular", "F0FE", "☑"),
        ("Wingdings-Regular", "00A8", "☐"),
        ("Wingdings2", "F0A3", "☐"),
        ("OpenSymbol", "F0A3", "≤"),
        ("OpenSymbol", "F0FB", "✗"),
        ("SegoeUISymbol", "00A3", "£"),
        ("Arial", "00A3", "£"),
    ],
)
def test_a_symbol_fonts_codes_are_read_as_its_signs(saved, font, code, shown):
    codes = stream(f"begincmap 1 beginbfchar <78> <{code}> endbfchar endcmap")
    path = saved(
        text("x 20"), font=f"/Type/Font/Subtype/TrueType/BaseFont/{font}/ToUnicode 4 0 R", objects=[codes]
    )

    assert texts(path) == [f"{shown} 20"]


def test_a_line_that_opens_with_a_marks_number_is_no_footnote(saved):
    marked = text("It has a store") + text("3", 50 + 14 * WIDTH, 704, size=6)
    body = ["3 Sheffield stands are beside it.", *["All are under cover."] * 5]
    content = marked + lines(*body, y=686) + text("3 See the plan.", y=60, size=8)

    assert [(line.role.name, line.text) for line in read_document(saved(content)).lines] == [
        *(("WRAPPED", each) for each in ["It has a store", *body]),
        ("FOOTNOTE", "3 See the plan."),
    ]


def test_long_lines_of_a_list_without_bullets_stay_apart(saved):
    places = [
        "Quay School: 450 m by the towpath (1,300 m by road, by way of the bridge)",
        "Mill Surgery: 700 m by the towpath and the park (1,450 m by road)",
    ]

    assert [each.text for each in paragraphs_of(read_document(saved(lines(*places))).lines)] == places
