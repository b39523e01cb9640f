"""An empty A4 document with our styles, and its bytes."""

import io
import zipfile

import docx
from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Twips
from jinja2 import Environment, PackageLoader

# In twentieths of a point
_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = 11906, 16838, 1247
TEXT_WIDTH = _PAGE_WIDTH - 2 * _MARGIN
LIST_INDENT = 400
# As deep as Word nests lists
LIST_LEVELS = 9

_TEMPLATES = Environment(loader=PackageLoader("reviewchain.report"), trim_blocks=True)
# Parts of python-docx's blank file that describe that file, and not ours
_LEFTOVERS = ("/thumbnail", "/stylesWithEffects", "/customXml", "/extended-properties")
_LONGEST_PROPERTY = 255


def new_document(title: str, author: str) -> Document:
    document = docx.Document()
    for element, name in (
        (document.styles.element, "styles"),
        (document.part.numbering_part.element, "lists"),
    ):
        template = _TEMPLATES.get_template(f"word-{name}.xml.j2")
        element[:] = parse_xml(template.render(width=TEXT_WIDTH, indent=LIST_INDENT, levels=LIST_LEVELS))
    for links in (document.part.rels, document.part.package.rels):
        for key in [key for key, link in links.items() if link.reltype.endswith(_LEFTOVERS)]:
            del links[key]

    settings = document.settings.element
    settings.find(qn("w:zoom")).set(qn("w:percent"), "100")  # The schema requires it.
    settings.find(qn("w:themeFontLang")).set(qn("w:val"), "en-GB")
    # Below 15, Word opens the file in "Compatibility Mode".
    settings.xpath("//w:compatSetting[@w:name='compatibilityMode']")[0].set(qn("w:val"), "15")
    page = document.sections[0]
    page.page_width, page.page_height = Twips(_PAGE_WIDTH), Twips(_PAGE_HEIGHT)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Twips(_MARGIN)

    properties = document.core_properties
    properties._element.clear()
    properties.title, properties.author = title[:_LONGEST_PROPERTY], author[:_LONGEST_PROPERTY]
    properties.language = "en-GB"
    return document


def bytes_of(document: Document) -> bytes:
    """Without the time of saving, so that a file which differs from these bytes has been edited."""
    saved, undated = io.BytesIO(), io.BytesIO()
    document.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return undated.getvalue()
