import pytest

from reviewchain.documents.furniture import without_furniture
from reviewchain.documents.long_tables import with_tables_joined
from reviewchain.documents.reading import read_document
from tests.documents.pdf.drawing import lines, rule, sideways, table, text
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
