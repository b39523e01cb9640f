import pytest

from reviewchain.documents.grid import Cell, sheet_lines, table_lines
from reviewchain.documents.lines import Line, Role
from reviewchain.documents.passages import passages_of
from reviewchain.documents.plain_text import read_plain_text

HEADER = ["Use", "Staff", "Visitors"]


def grid(*rows):
    return [[Cell(text) for text in row] for row in rows]


def rows(page):
    return [[f"Use {page}.{n} of the order", "", f"1 per {n}0 sq m"] for n in range(1, 30)]


@pytest.mark.parametrize("repeated", [[], [HEADER]])
@pytest.mark.parametrize("between", ["", "Table 2 (continued)"])
def test_every_passage_of_a_long_table_has_its_heading_caption_and_header(repeated, between):
    lines = [Line("Standards", Role.HEADING, 1), Line("Table 2: Cycle parking", page=1)]
    lines += table_lines(grid(HEADER, *rows(1)), page=1)
    for page in (2, 3):
        lines += [Line(between, page=page), *table_lines(grid(*repeated, *rows(page)), page=page)]

    passages = passages_of(lines, numbered=True)

    opening = "Standards\nTable 2: Cycle parking\n| Use | Staff | Visitors |\n"
    assert all(each.with_lead.startswith(opening) and len(each.pages) == 1 for each in passages)
    assert sum(each.text.count("sq m") for each in passages) == 87
    assert sum(each.text.count("Staff") for each in passages) == 1


def test_the_next_table_has_its_own_header_and_not_the_last_ones_caption():
    lines = [Line("Table 2: Cycle parking", page=1), *table_lines(grid(HEADER, *rows(1)), page=1)]
    lines += table_lines(grid(["Use", "Cars", "Vans"], *rows(2)), page=2)

    assert passages_of(lines, numbered=False)[-1].lead == "| Use | Cars | Vans |"


def test_a_passage_says_who_is_speaking_and_whether_it_was_recognised():
    headings = [("Responses", 1), ("Parish Council", 2), ("Highway Authority", 2), ("Access", 3)]
    lines = [Line(text, Role.HEADING, level=level) for text, level in headings]
    lines += [Line("The road is narrow. " * 20, Role.PARAGRAPH, recognised=scan) for scan in (False, True)]

    passages = passages_of(lines, numbered=False)

    assert passages[-1].with_lead.startswith("Responses\nHighway Authority\nAccess\n[…]\nThe road")
    assert [each.recognised for each in passages[-2:]] == [False, True]


def test_a_sheet_may_hold_titles_and_several_tables():
    blank = ["", ""]
    sheet = grid(
        ["Cycles", ""],
        ["Use", "Stands"],
        ["Shop", "4"],
        blank,
        ["Hall", "6"],
        blank,
        ["Use", "Cars"],
        ["Shop", "9"],
    )

    roles = [line.role for line in sheet_lines(sheet) if line.text]

    assert roles == [Role.CAPTION, Role.HEADER, Role.ROW, Role.ROW, Role.HEADER, Role.ROW]


def test_a_markdown_table_keeps_empty_cells_and_loses_struck_figures():
    (lines,) = read_plain_text(
        "| | Staff | Visitors |\n|:-|--|--|\n| Shop | | ~~96~~48<sup>1</sup> |\n| - | 1 | a\\|b |"
    )

    assert [line.text for line in lines] == [
        "| | Staff | Visitors |",
        "| Shop | | 48¹ |",
        "| - | 1 | a¦b |",
        "",
    ]


def test_a_band_at_the_top_of_a_page_does_not_end_the_table():
    lines = table_lines(grid(HEADER, ["Flat", "1", "2"]), page=1)
    lines += table_lines([[Cell("Shops")] * 3, *grid(["Food", "3", "4"], ["Other", "5", "6"])], page=2)

    assert passages_of(lines, numbered=False)[-1].with_lead == (
        "| Use | Staff | Visitors |\n[…]\n| Shops |\n| Food | 3 | 4 |\n| Other | 5 | 6 |"
    )


def test_notes_above_a_sheets_header_are_not_taken_for_it():
    sheet = grid(["Job", "4417", "", ""], ["Use", "Staff", "Guests", "All"], ["Shop", "", "4", "4"])

    assert [line.text for line in sheet_lines(sheet)][:2] == ["Job 4417", "| Use | Staff | Guests | All |"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Use\tLong\tShort\nFlat\t\t2", ["| Use | Long | Short |", "| Flat | | 2 |"]),
        ("\tDay\tNight\nElm Way\t4\t\n", ["| | Day | Night |", "| Elm Way | 4 | |"]),
        ("\t\tIndented\n\t\ttwice", ["Indented", "twice"]),
        ("4.1\tIt is lit.\n4.2\tIt is level.", ["4.1 It is lit.", "4.2 It is level."]),
        (
            ">50 homes: a travel plan\n> 5% is steep\n> Quoted",
            [">50 homes: a travel plan", "> 5% is steep", "Quoted"],
        ),
    ],
)
def test_plain_text_keeps_its_columns_and_signs(text, shown):
    (lines,) = read_plain_text(text)

    assert [line.text for line in lines if line.text] == shown


def test_a_caption_ends_with_its_table():
    lines = [Line("Stands", Role.CAPTION), *table_lines(grid(HEADER, ["Flat", "1", "2"]))]
    lines += [Line(f"Bus {n} runs hourly", Role.PARAGRAPH) for n in range(3)]

    assert passages_of(lines, numbered=False)[-1].with_lead.startswith("Bus 0")


@pytest.mark.parametrize(
    ("first", "second", "header"),
    [
        (["Street", "Parked", ""], ["", "Day", "Night"], "| Street | Parked Day | Night |"),
        (["Use", "", "Stands"], ["", "Long", "Short"], "| Use | Long | Stands Short |"),
        (["Use", "Stands", ""], ["", "4", "covered"], "| Use | Stands | |"),
        (["Use", "Stands", "Lit"], ["", "none", "no"], "| Use | Stands | Lit |"),
    ],
)
def test_a_header_of_two_rows_need_not_be_merged(first, second, header):
    assert table_lines(grid(first, second, ["Elm Way", "1", "2"]))[0].text == header


def test_titles_go_with_the_table_below_them():
    blank = ["", ""]
    first = [["Cycles", ""], ["May 2026", ""], blank, ["Use", "Stands"], ["Shop", "4"], blank]
    second = [["Cars", ""], blank, ["Use", "Bays"], ["Shop", "9"], blank, ["Counted at noon.", ""]]

    passages = passages_of(sheet_lines(grid(*first, *second)), numbered=False)

    assert [each.with_lead for each in passages] == [
        "Cycles; May 2026\n| Use | Stands |\n| Shop | 4 |",
        "Cars\n| Use | Bays |\n| Shop | 9 |\nCounted at noon.",
    ]
