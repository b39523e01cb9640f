import pytest

from reviewchain.documents.furniture import without_furniture
from reviewchain.documents.long_tables import with_tables_joined
from reviewchain.documents.reading import read_document
from tests.documents.pdf.drawing import box, lines, rule, sideways, table, text
from tests.documents.reading_helpers import texts

ROWS = [["Use", "Staff", "Visitors"], ["Clinic", "", "9"], ["Depot", "22", ""], ["", "5", "3"]]
PIPES = ["| Use | Staff | Visitors |", "| Clinic | | 9 |", "| Depot | 22 | |", "| | 5 | 3 |"]


@pytest.mark.parametrize(
    ("content", "page"),
    [
        (table(ROWS), ""),
        (table(ROWS, upright=False), ""),
        (table(ROWS), "/Rotate 90"),
        (sideways(table(ROWS)), "/Rotate 90"),
        (sideways(table(ROWS)), ""),
    ],
    ids=["ruled", "only rows ruled", "shown sideways", "turned upright", "drawn sideways"],
)
def test_each_figure_stays_under_its_heading(saved, content, page):
    assert texts(saved(content, page=page)) == PIPES


def test_a_sideways_table_is_read_under_an_upright_heading(saved):
    heading = lines("Appendix C sets out the standards that apply to each of the uses.", y=800)

    assert set(PIPES) < set(texts(saved(heading + sideways(table(ROWS)))))


def test_merged_cells_are_said_for_each_column_and_row(saved):
    rows = [["Use", "Stands", None], ["^", "Staff", "Visitors"], ["Clinic", "4", "9"], ["^", "6", "2"]]

    assert texts(saved(table(rows))) == [
        "| Use | Stands Staff | Stands Visitors |",
        "| Clinic | 4 | 9 |",
        "| Clinic | 6 | 2 |",
    ]


def test_a_table_over_three_pages_keeps_its_header_and_a_repeated_last_row(saved):
    uses = ["Clinic", "Depot", "School"]
    pages = (
        text("Parking Standards", y=800)
        + table([ROWS[0], [use, "4", "9"], ["Others", "1", "1"]])
        + text(f"Page {number}", y=30)
        for number, use in enumerate(uses, 1)
    )

    kept = with_tables_joined(without_furniture([page.lines for page in read_document(saved(*pages)).pages]))

    rows = [row for use in uses for row in (f"| {use} | 4 | 9 |", "| Others | 1 | 1 |")]
    assert [line.text for line in kept if line.text] == [PIPES[0], *rows]


def test_a_frame_around_prose_is_no_table(saved):
    prose = ["Every home will have a store for", "two cycles beside its front door."]
    frame = "40 660 400 60 re S\n" + rule(40, 640, 440, 640)

    assert texts(saved(frame + lines(*prose))) == prose


@pytest.mark.parametrize("shaded", [(0, 1, 2, 3), (1, 3)], ids=["each row", "every other row"])
def test_shading_alone_shows_a_table(saved, shaded):
    cells = [(50 + 120 * column, 580 - 20 * row) for row in shaded for column in range(3)]
    shading = "".join(box(x, y, 119, 19, "0.85 g") + box(x + 5, y + 4, 109, 11, "0.85 g") for x, y in cells)
    words = "".join(line for line in table(ROWS).splitlines(keepends=True) if "Tj" in line)

    assert texts(saved(shading + words)) == PIPES


def test_each_of_two_tables_keeps_a_header_that_has_no_rule_above_it(saved):
    def open_table(top):
        content = table(ROWS, top, upright=False).splitlines(keepends=True)
        return "".join(line for line in content if not line.endswith(f" {top} l S\n"))

    between = "The second table gives the same figures again, for the year in which it opens."

    assert texts(saved(open_table(700) + text(between, y=590) + open_table(560))) == [*PIPES, between, *PIPES]


def joined(path):
    return [line for line in with_tables_joined(read_document(path).lines) if line.text]


@pytest.mark.parametrize("beneath", [True, False])
def test_a_caption_comes_before_its_own_table(saved, beneath):
    content = ""
    for top, caption in ((700, "Table 1: Now"), (560, "Table 2: Later")):
        parts = [text(caption, y=top - 95 if beneath else top + 10), table(ROWS, top)]
        content += "".join(parts[::-1] if beneath else parts)

    assert [line.text for line in joined(saved(content))] == [
        "Table 1: Now",
        *PIPES,
        "Table 2: Later",
        *PIPES,
    ]


def test_the_rest_of_a_row_on_the_next_page_is_no_header(saved):
    first = table([["Test", "Answer"], ["2) A safe way", "It is lit by"]])
    second = table([["to school", "lamps"], ["3) Stands", "None"]])

    assert [line.role.name for line in joined(saved(first, second))] == ["HEADER", "ROW", "ROW", "ROW"]


@pytest.mark.parametrize("between", ["These are all the figures.", "Table 2: In the opening year"])
def test_a_short_line_between_two_tables_does_not_join_them(saved, between):
    def open_table(top):
        content = table(ROWS, top, upright=False).splitlines(keepends=True)
        return "".join(line for line in content if not line.endswith(f" {top} l S\n"))

    assert texts(saved(open_table(700) + text(between, y=590) + open_table(560))) == [*PIPES, between, *PIPES]


@pytest.mark.parametrize("upright", [True, False])
def test_a_watermark_is_in_no_cell(saved, upright):
    watermark = f"q 0.8 0.6 -0.6 0.8 130 500 cm {text('DRAFT', 0, 0, '0.8 g', size=50)}Q"

    assert texts(saved(table(ROWS, upright=upright) + watermark)) == [*PIPES, "DRAFT"]


def test_a_wrapped_label_stays_in_its_row_where_only_columns_are_ruled(saved):
    frame = "50 500 240 100 re S\n" + rule(170, 500, 170, 600) + rule(50, 580, 290, 580)
    labels = text("Use", 56, 586) + lines("Clinic and", "its annexe", "Depot", x=56, y=560)
    figures = text("Staff", 176, 586) + lines("4", "", "22", x=176, y=560)

    assert texts(saved(frame + labels + figures)) == [
        "| Use | Staff |",
        "| Clinic and its annexe | 4 |",
        "| Depot | 22 |",
    ]
