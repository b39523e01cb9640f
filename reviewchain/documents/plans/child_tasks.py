"""What a child process is asked to do: find a file's plans, read one's lettering, or draw one."""

import io
import zipfile
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from reviewchain.documents.children import OnPage
from reviewchain.documents.folder import Found
from reviewchain.documents.layout.geometry import Box
from reviewchain.documents.members import on_disk
from reviewchain.documents.plans.plan import PageToSearch, Plan
from reviewchain.documents.plans.sizing import scale_for

if TYPE_CHECKING:
    from PIL.Image import Image

_RECOGNISED_SIDE = 3_400
_JPEG_QUALITIES = (88, 75, 60, 40, 20, 5)


def find_plans(found: Found, title: str, pages: Sequence[PageToSearch], on_page: OnPage) -> list[Plan]:
    # These need the extra, which a folder of plain text does not.
    from reviewchain.documents.pdf.opening import is_pdf
    from reviewchain.documents.plans.in_files import plans_in_picture, plans_in_word
    from reviewchain.documents.plans.in_pdf import plans_in_pdf

    with on_disk(found.path, found.member) as path:
        if pages[0].number is None:
            return list(plans_in_word(path, pages[0].text)) if zipfile.is_zipfile(path) else []
        return list(
            plans_in_pdf(path, pages, on_page) if is_pdf(path) else plans_in_picture(path, title, pages)
        )


def read_lettering(found: Found, sha256: str, plan: Plan, _: OnPage) -> Plan:
    """The plan, judged again by the words that are recognised on it. Without Tesseract it is unchanged."""
    from reviewchain.documents.plans.lettering import lettering_on, with_lettering
    from reviewchain.documents.scans.cache import keep_sheet, kept_sheet
    from reviewchain.documents.scans.tesseract import RecognitionFailed

    key = f"{sha256}-plan", plan.place or 1
    if (lettering := kept_sheet(*key)) is None:
        scale = min(_RECOGNISED_SIDE / max(plan.box.width, plan.box.height), plan.scale * 1.5)
        try:
            lettering = lettering_on(_picture(found, plan, plan.box, scale))
        except RecognitionFailed:
            return plan
        keep_sheet(*key, lettering)
    return with_lettering(plan, lettering)


def draw(found: Found, plan: Plan, box: Box, most_bytes: int, _: OnPage) -> bytes:
    """This part of the plan, as an image file."""
    return _encoded(_picture(found, plan, box, scale_for(plan, box)), most_bytes)


def _picture(found: Found, plan: Plan, box: Box, scale: float) -> "Image":
    from PIL.Image import Resampling

    from reviewchain.documents.pdf.opening import is_pdf, open_pdf
    from reviewchain.documents.plans.in_files import part_of, picture_in
    from reviewchain.documents.plans.surface import Surface

    with on_disk(found.path, found.member) as path:
        if plan.page and is_pdf(path):
            with open_pdf(path) as document, closing(document[plan.page - 1]) as page:
                return Surface(page, plan.turns).picture(box, scale)
        picture = part_of(picture_in(path, plan.page, plan.member), box)
    return picture.resize(
        (max(int(box.width * scale), 1), max(int(box.height * scale), 1)), Resampling.LANCZOS
    )


def _encoded(picture: "Image", most_bytes: int) -> bytes:
    """PNG keeps thin lines sharp. The file's own notes, such as where a photograph was taken, are dropped."""
    picture.info.clear()
    data = io.BytesIO()
    picture.save(data, "PNG")
    for quality in _JPEG_QUALITIES:
        if data.tell() > most_bytes:
            data = io.BytesIO()
            picture.save(data, "JPEG", quality=quality, subsampling=0, optimize=True)
    return data.getvalue()
