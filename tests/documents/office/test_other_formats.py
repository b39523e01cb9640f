import pytest

from reviewchain.documents.passages import passages_of
from reviewchain.documents.reading import read_document
from reviewchain.documents.unread import Reason, Unreadable
from tests.documents.reading_helpers import SAMPLES, texts


@pytest.mark.parametrize("name", ["marked.doc", "marked.rtf"])
def test_old_files_are_read_as_word_shows_them(tmp_path, name):
    """Each also holds a tracked deletion, and words that are struck out, hidden, white and blacked out."""
    (tmp_path / "ViewDocument.aspx").write_bytes((SAMPLES / name).read_bytes())

    assert texts(tmp_path / "ViewDocument.aspx") == [
        "Cycle access",
        "The track is 3.0m wide.",
        "There are 48 spaces and 24¹ stands at £5.",
        "Banner",
        "Gradient ≥ 8%, covered ☑",
        "1. Stands are lit.",
        "2. Stores are locked.",
        "| Block | Cycle spaces Residents | Cycle spaces Visitors |",
        "| Mill | | 6 |",
        "| Kiln | 32 | |",
        "The end.",
    ]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"\deleted 2.0m\plain 3.0m", "3.0m"),
        (r"\strike\'a32\~m\u8805?{\b 4}\strike0 3.0m", "3.0m"),
        (r"{\f1 \'b3} 8% at \'a35 \u8804? 6", "≥ 8% at £5 ≤ 6"),
        (r"\uc2 24\super 12\nosupersub  stands", "24¹² stands"),
        (r"{\v gone}{\field{\*\fldinst HYPERLINK x}{\fldrslt plan}}", "plan"),
        (r"{\listtext\pard\plain 5.3\tab}\ilvl1\ls1 Stores are lit.", "5.3 Stores are lit."),
        (
            r"{\field{\*\fldinst{FORMCHECKBOX}{\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}} Lit",
            "☑ Lit",
        ),
        (r"{\field{\*\fldinst FORMDROPDOWN{\*\formfield\ffres1{\*\ffl A}{\*\ffl B}}}{\fldrslt}}", "B"),
        (r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Box {\strike 96}48\par}}{\shprslt old}}", "Box 48"),
    ],
)
def test_rich_text(tmp_path, written, read):
    fonts = r"{\fonttbl{\f0 Arial;}{\f1\froman\fcharset2{\*\panose 0505}Symbol;}}"
    (tmp_path / "a.rtf").write_text(rf"{{\rtf1\ansi{fonts}{written}\par}}")

    assert texts(tmp_path / "a.rtf") == [read]


@pytest.mark.parametrize(
    ("offset", "value", "reason"), [(2, 0x65, Reason.OLD_WORD), (11, 0x13, Reason.PASSWORD)]
)
def test_word_95_and_locked_files_are_named(tmp_path, offset, value, reason):
    data = bytearray((SAMPLES / "marked.doc").read_bytes())
    data[data.index(b"\xec\xa5") + offset : data.index(b"\xec\xa5") + offset + 2] = bytes([value, 0])
    (tmp_path / "a.doc").write_bytes(data)

    with pytest.raises(Unreadable) as raised:
        read_document(tmp_path / "a.doc")

    assert raised.value.reason is reason


def test_a_spreadsheet_is_read_as_excel_shows_it():
    """It also has a hidden sheet, row and column, and figures that are struck out or white."""
    assert texts(SAMPLES / "sheet.xlsx") == [
        "Cycle parking schedule",
        "| Block | Spaces | Share |",
        "| Mill | 48 | 5% |",
        "| Kiln | 24¹ | |",
        "| Barn | | none |",
    ]


def test_an_old_word_files_notes_fields_numbers_and_text_boxes_are_read():
    assert texts(SAMPLES / "parts.doc") == [
        "Before after.",
        "24¹ stands",
        "☑ Yes ☐ No 137 Locked",
        "5 Access",
        "5.1 One.",
        "(a) Part.",
        "5.3 Two.",
        "| A | B | C |",
        "| x | | 3 |",
        "10th 24ᵃ 3¹,²- x",
        "¹ Counted in June.",
        "Boxed 48 spaces",
    ]


@pytest.mark.parametrize("name", ["report.docx", "report.doc", "report.rtf"])
def test_a_report_gives_the_same_passages_in_each_format(name):
    """It also has a comment, and words that are struck out, hidden, white and blacked out."""
    passages = [each.with_lead for each in passages_of(read_document(SAMPLES / name).lines, numbered=False)]

    assert passages[0].splitlines()[2:] == [
        "There are 35 spaces, costing £ in all, and 18¹ stands.",
        "Width ≥ 3 m, fall < 5%, level −2, lit ☑ yes ☐ no, 40 m², 2nd.",
    ]
    assert all(each.startswith("Consultations\nHighway Authority\n") for each in passages[:-1])
    assert passages[1].endswith("4.1 The gate is shut.\n4.2 The path is lit.")
    header = "Table 3: Parking by block\n| Block | Cycle spaces Long | Cycle spaces Short | Cars |\n"
    assert f"{header}| Mill | 40 | | 12² |\n| Mill | | 6 | 3 |" in passages[2]
    assert [header in each for each in passages if "Terrace" in each] == [True, True]
    assert "Cycle parking by phase\n| Phase | Stands |\n[…]\n| Phase " in passages[5]
    assert passages[-1] == "¹ Counted in June."


def test_a_sheets_merged_header_stays_above_its_figures():
    assert texts(SAMPLES / "survey.xlsx")[:3] == [
        "Parking survey",
        "| Street | Parked Day | Parked Night | Stress |",
        "| Café Row | | 14 | 85% |",
    ]
