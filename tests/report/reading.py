"""A Word file, read back as a reader would see it."""

import io

import docx
from docx.oxml.ns import qn
from docx.table import Table


def opened(data):
    return docx.Document(io.BytesIO(data))


def sections(document, level=2):
    """The paragraphs and tables under each heading of this level, by its text."""
    found, current = {}, []
    for block in document.iter_inner_content():
        style = "" if isinstance(block, Table) else block.style.name
        if style.startswith("Heading") and int(style[-1]) <= level:
            current = found.setdefault(block.text, []) if int(style[-1]) == level else []
        else:
            current.append(block)
    return found


def texts(blocks):
    return [block.text for block in blocks if not isinstance(block, Table)]


def rows(blocks):
    (table,) = (block for block in blocks if isinstance(block, Table))
    return [[cell.text for cell in row.cells] for row in table.rows]


def marks(document, paragraphs):
    """What Word puts before each: "1.", "•" or nothing, indented by its level."""
    lists = document.part.numbering_part.element
    counts, found = {}, []
    for paragraph in paragraphs:
        if not (numbering := paragraph._p.xpath("w:pPr/w:numPr")):
            found.append("")
            continue
        list_id, level = numbering[0].numId.val, numbering[0].ilvl.val
        own = lists.num_having_numId(list_id)
        start = int(own.xpath(f"w:lvlOverride[@w:ilvl={level}]/w:startOverride/@w:val")[0])
        counts[list_id] = counts.get(list_id, start - 1) + 1
        shape = f"w:abstractNum[@w:abstractNumId={own.abstractNumId.val}]/w:lvl[@w:ilvl={level}]"
        text = lists.xpath(f"{shape}/w:lvlText/@w:val")[0]
        found.append(" " * level + text.replace(f"%{level + 1}", str(counts[list_id])))
    return found


def comments(document):
    """Each comment's words in the document, the paragraph that they begin in, and its own text."""
    words, paragraphs, active = {}, {}, set()
    for element in document.element.body.iter():
        key = int(element.get(qn("w:id"), -1))
        if element.tag == qn("w:commentRangeStart"):
            active.add(key)
            words[key], paragraphs[key] = "", next(element.iterancestors(qn("w:p"))).text
        elif element.tag == qn("w:commentRangeEnd"):
            active.remove(key)
        elif element.tag == qn("w:t"):
            for each in active:
                words[each] += element.text
    assert not active
    return [(words[each.comment_id], paragraphs[each.comment_id], each.text) for each in document.comments]
