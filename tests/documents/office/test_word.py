import io

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from reviewchain.documents.lines import Role
from reviewchain.documents.pages import PageState
from reviewchain.documents.reading import read_document
from tests.documents.reading_helpers import SAMPLES, texts

W = nsdecls("w") + ' xmlns:v="urn:schemas-microsoft-com:vml"'
WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="003366"/>'
STYLES = """
<w:style w:type="character" w:styleId="Draft"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Note"><w:basedOn w:val="Draft"/></w:style>
<w:style w:type="paragraph" w:styleId="Old"><w:rPr><w:dstrike/></w:rPr></w:style>"""
NUMBERING = """<w:abstractNum w:abstractNumId="90">
<w:lvl w:ilvl="0"><w:start w:val="5"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1"/></w:lvl>
<w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1.%2"/></w:lvl>
<w:lvl w:ilvl="2"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%3)"/></w:lvl>
</w:abstractNum><w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>"""


def r(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(content, look=""):
    return f"<w:p><w:pPr>{look}</w:pPr>{content}</w:p>"


def tc(text, look="", type_=""):
    return f"<w:tc><w:tcPr>{look}</w:tcPr>{p(r(text, type_))}</w:tc>"


def table(*rows, look=""):
    body = "".join(f"<w:tr>{row}</w:tr>" for row in rows)
    return f"<w:tbl><w:tblPr>{look}</w:tblPr><w:tblGrid>{'<w:gridCol/>' * 3}</w:tblGrid>{body}</w:tbl>"


def box(content, fill):
    inside = f"<w:txbxContent>{content}</w:txbxContent>"
    shape = f'<v:shape fillcolor="{fill}"><v:textbox>{inside}</v:textbox></v:shape>'
    return f"<w:r><w:pict>{shape}</w:pict></w:r>"


def field(data, code, result=""):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
        f'<w:r><w:instrText>{code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/></w:r>'
        f'{result}<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


@pytest.fixture
def saved(tmp_path):
    def save(body, notes=""):
        document = docx.Document()
        document.element.body[:0] = parse_xml(f"<w:body {W}>{body}</w:body>")
        document.styles.element.extend(parse_xml(f"<w:styles {W}>{STYLES}</w:styles>"))
        document.part.numbering_part.element[:] = parse_xml(f"<w:numbering {W}>{NUMBERING}</w:numbering>")
        xml = f"<w:footnotes {W}>{notes}</w:footnotes>".encode()
        part = Part(PackURI("/word/footnotes.xml"), "application/xml", xml, document.part.package)
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        document.save(tmp_path / "a.docx")
        return tmp_path / "a.docx"

    return save


@pytest.mark.parametrize(
    ("name", "has", "lacks"),
    [
        ("word-struck", ["2.5 m wide", "Cycle training will be offered"], ["3.5 m", "toucan"]),
        ("word-hidden", ["20 cycle parking spaces", "Glebe Road gate"], ["110 cycle", "cycle bridge"]),
        ("word-symbols", ["☐ Yes ☑ No", "≥ 8%"], ["•"]),
        ("word-late-row", ["| | Granary | 32 |"], []),
    ],
)
def test_files_that_were_once_misread(name, has, lacks):
    text = "\n".join(texts(SAMPLES / f"{name}.docx"))

    assert [words for words in has + lacks if words in text] == has, text


@pytest.mark.parametrize(
    "unseen",
    [
        r("96", "<w:strike/>"),
        r("96", "<w:dstrike/>"),
        r("96", "<w:vanish/>"),
        r("96", '<w:rStyle w:val="Note"/>'),
        r("96", WHITE),
        r("96", '<w:sz w:val="2"/>'),
        r("96", '<w:highlight w:val="black"/>'),
        r("96", '<w:color w:val="003366"/>' + NAVY),
        "<w:del><w:r><w:delText>96</w:delText></w:r></w:del>",
        f"<w:moveFrom>{r('96')}</w:moveFrom>",
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{r('Click here')}</w:sdtContent></w:sdt>",
        box(p(r("96", "<w:strike/>") + r("97", WHITE)), "white"),
    ],
    ids=range(12),
)
def test_unseen_words_are_left_out(saved, unseen):
    assert texts(saved(p(r("Room for ") + unseen + f"<w:ins>{r('48')}</w:ins>"))) == ["Room for 48"]


@pytest.mark.parametrize(
    "body",
    [
        p(r("Seen", '<w:strike w:val="0"/>')),
        p(r("Struck ") + r("Seen", '<w:dstrike w:val="0"/>'), '<w:pStyle w:val="Old"/>'),
        p(r("Seen", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>")),
        p(r("Seen", WHITE), NAVY),
        p(r("Seen", '<w:highlight w:val="yellow"/>')),
        table(tc("Seen", NAVY, WHITE)),
        table(tc("Seen", "", WHITE), look='<w:tblStyle w:val="DarkList"/>'),
        p(box(p(r("Seen", WHITE)), "#003366")),
        p(f"<w:sdt><w:sdtContent>{r('Seen')}</w:sdtContent></w:sdt>"),
        p(r("Se"), "<w:rPr><w:del/></w:rPr>") + p(r("en")),
        p(field("<w:textInput/>", "FORMTEXT", r("Seen"))),
        p(
            field(
                '<w:ddList><w:result w:val="1"/><w:listEntry w:val="No"/>'
                '<w:listEntry w:val="Seen"/></w:ddList>',
                "FORMDROPDOWN",
            )
        ),
    ],
    ids=range(12),
)
def test_seen_words_stay(saved, body):
    assert texts(saved(body)) == ["Seen"]


def test_symbols_and_tick_boxes(saved):
    signs = '<w:r><w:sym w:font="Symbol" w:char="F03C"/></w:r>' + r("-2 £", '<w:rFonts w:ascii="Symbol"/>')
    boxes = [field(f"<w:checkBox>{state}</w:checkBox>", "FORMCHECKBOX") for state in ("<w:checked/>", "")]

    assert texts(saved(p(signs) + p(boxes[0] + r(" Yes ") + boxes[1] + r(" No")))) == ["<−2 ≤", "☑ Yes ☐ No"]


def test_a_range_keeps_its_non_breaking_hyphen(saved):
    assert texts(saved(p(r("2") + "<w:r><w:noBreakHyphen/></w:r>" + r("3 m")))) == ["2-3 m"]


def test_notes_are_read_and_their_marks_stay_raised(saved):
    marks = (
        '<w:r><w:footnoteReference w:id="7"/></w:r>'
        + r(" of 36")
        + r("2", '<w:vertAlign w:val="superscript"/>')
    )
    note = f'<w:footnote w:id="7">{p(r("Counted in ") + r("May", "<w:strike/>") + r("June."))}</w:footnote>'

    assert texts(saved(p(r("24") + marks), note)) == ["24¹ of 36²", "¹ Counted in June."]


def test_automatic_numbers_are_read(saved):
    def numbered(text, level, style=""):
        return p(r(text), f'{style}<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="90"/></w:numPr>')

    heading = numbered("Access", 0, '<w:pStyle w:val="Heading1"/>')
    path = saved(heading + numbered("One.", 1) + numbered("Part.", 2) + p(r("Aside.")) + numbered("Two.", 1))

    assert texts(path) == ["5 Access", "5.1 One.", "(a) Part.", "Aside.", "5.2 Two."]
    assert read_document(path).lines[0].role is Role.HEADING


@pytest.mark.parametrize(
    ("row", "read"),
    [
        ('<w:trPr><w:gridBefore w:val="2"/></w:trPr>' + tc("8"), ["| | | 8 |"]),
        (tc("All", '<w:gridSpan w:val="2.0"/>') + tc("8"), ["| All | | 8 |"]),
        (tc("Kiln", '<w:gridSpan w:val="900000000"/>') + tc("4") + tc("8"), ["| Kiln | 4 | 8 |"]),
        (
            '<w:trPr><w:gridBefore w:val="-1e999"/></w:trPr>' + tc("Kiln") + tc("") + tc("8"),
            ["| Kiln | | 8 |"],
        ),
        (tc("", "<w:vMerge/>") + tc("") + tc("8"), ["| Mill | | 8 |"]),
        ("<w:trPr><w:del/></w:trPr>" + tc("Kiln") + tc("4") + tc("8"), []),
    ],
    ids=range(6),
)
def test_a_figure_stays_in_its_column(saved, row, read):
    first = tc("Mill", '<w:vMerge w:val="restart"/>') + tc("1") + tc("2")

    lines = texts(saved(table(tc("Block") + tc("Staff") + tc("Visitors"), first, row)))

    assert lines == ["| Block | Staff | Visitors |", "| Mill | 1 | 2 |", *read]


def test_a_table_inside_a_table_keeps_its_rows(saved):
    inner = table(tc("Use") + tc("Spaces"), tc("Shop") + tc("4"))

    lines = texts(saved(table(tc("5.2") + f"<w:tc>{inner}{p('')}</w:tc>")))

    assert lines == ["5.2", "| Use | Spaces |", "| Shop | 4 |"]


def test_pictures_of_pages_are_handed_on_and_logos_are_not(tmp_path):
    document = docx.Document()
    for size in ((120, 60), (830, 1170)):
        Image.new("1", size).save(picture := io.BytesIO(), "PNG")
        document.add_picture(picture)
    document.save(tmp_path / "a.docx")

    reading = read_document(tmp_path / "a.docx")

    assert [page.state for page in reading.pages] == [PageState.PICTURE]
    assert [(each.name, each.data) for each in reading.attachments] == [("picture 2.png", picture.getvalue())]


def test_beside_text_a_pasted_letter_is_handed_on_and_a_photograph_is_not(tmp_path):
    document = docx.Document()
    document.add_paragraph("The response is below.")
    for colour in ("green", "ivory"):
        Image.new("RGB", (830, 1170), colour).save(picture := io.BytesIO(), "JPEG")
        document.add_picture(picture)
    document.save(tmp_path / "a.docx")

    assert [each.name for each in read_document(tmp_path / "a.docx").attachments] == ["picture 2.jpeg"]
