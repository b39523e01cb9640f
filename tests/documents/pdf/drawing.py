"""PDFs written operator by operator. All their text is invented and model-written."""

import hashlib
from itertools import pairwise

from PIL import Image

from reviewchain.documents.pdf.opening import open_pdf

# Of each letter, in points: the type is 10-point Courier.
WIDTH = 6
_FONT = "/Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding"


def pdf(*pages, page="", root="", objects=(), picture=None, font=_FONT):
    """`objects` are numbered from 4. PDFium rebuilds the missing index."""
    picture = picture or Image.new("L", (1, 1))
    about = f"/Subtype/Image/Width {picture.width}/Height {picture.height}/ColorSpace/DeviceGray"
    first = 4 + len(objects)
    kids = " ".join(f"{first + 2 * index} 0 R" for index in range(len(pages)))
    resources = f"/Resources<</Font<</F<<{font}>>>>/XObject<</I 3 0 R>>>>"
    bodies = [
        f"<</Type/Catalog/Pages 2 0 R{root}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        stream(picture.tobytes().decode("latin-1"), f"{about}/BitsPerComponent 8"),
        *objects,
    ]
    for content in pages:
        frame = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(bodies) + 2} 0 R"
        bodies += [f"<<{frame}{resources}{page}>>", stream(content)]
    numbered = "".join(f"{number} 0 obj\n{body}\nendobj\n" for number, body in enumerate(bodies, 1))
    return f"%PDF-1.7\n{numbered}trailer<</Root 1 0 R>>\n%%EOF".encode("latin-1")


def stream(content, about=""):
    return f"<<{about}/Length {len(content)}>>stream\n{content}\nendstream"


def text(words, x=50, y=700, style="", size=10):
    return f"q BT {style} /F {size} Tf {x} {y} Td ({words}) Tj ET Q\n"


def lines(*texts, x=50, y=700, **options):
    return "".join(text(each, x, y - 14 * index, **options) for index, each in enumerate(texts))


def box(x, y, width, height, colour="0 g"):
    return f"q {colour} {x} {y} {width} {height} re f Q\n"


def rule(left, bottom, right, top):
    return f"{left} {bottom} m {right} {top} l S\n"


def table(rows, top=600, upright=True):
    """None is merged with the cell to its left, and "^" with the one above."""
    xs = [50 + 120 * column for column in range(len(rows[0]) + 1)]
    content = rule(xs[0], top - 20 * len(rows), xs[-1], top - 20 * len(rows))
    for index, row in enumerate(rows):
        y = top - 20 * index
        for (left, right), cell in zip(pairwise(xs), row, strict=True):
            content += rule(left, y, right, y) * (cell != "^")
            content += rule(left, y - 20, left, y) * (upright and cell is not None)
            content += text(cell, left + 6, y - 14) * (cell not in (None, "", "^"))
        content += rule(xs[-1], y - 20, xs[-1], y) * upright
    return content


def sideways(content):
    return f"q 0 1 -1 0 800 100 cm\n{content}Q\n"


def placed(height=842):
    """Paints the file's picture."""
    return f"q 595 0 0 {height} 0 0 cm /I Do Q\n"


def scan_of(content):
    with open_pdf(pdf(content, font=_FONT.replace("Courier", "Helvetica"))) as document:
        return document[0].render(2).to_pil().convert("L")


def digest_of(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()
