"""Plans that are picture files: on their own, or pasted into a Word file."""

import hashlib
import io
import posixpath
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from lxml import etree
from PIL import Image

from reviewchain.documents.layout.geometry import Box
from reviewchain.documents.limits import MAX_TEXT_BYTES
from reviewchain.documents.plans.judging import judge, likeness_of
from reviewchain.documents.plans.plan import PageToSearch, Plan, Words
from reviewchain.documents.plans.regions import is_title, only_seen
from reviewchain.documents.plans.signs import CAPTION
from reviewchain.documents.scans.pictures import picture_page
from reviewchain.documents.unread import Unreadable
from reviewchain.documents.vocabulary import words_of

# In a Word file's units, 12,700 to the point: a logo is narrower.
_LEAST_WIDTH = 150 * 12_700
_EMBED = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}embed"
# Characters of the paragraphs on each side
_NEARBY = 400
_SIDES = ("l", "t", "r", "b")


def plans_in_picture(path: Path, title: str, pages: Sequence[PageToSearch]) -> Iterator[Plan]:
    for page in pages:
        picture = picture_page(path, page.number or 1, "RGB")
        words = Words(title, page.text)
        verdict = judge(words, picture.copy, is_pasted=True)
        yield Plan(page.number, words, verdict, Box(0, 0, *picture.size), True, likeness=likeness_of(picture))


def plans_in_word(path: Path, text: str) -> Iterator[Plan]:
    """`text` is what the reader found, without hidden words."""
    with zipfile.ZipFile(path) as archive:
        if "word/_rels/document.xml.rels" not in archive.namelist():
            return
        parser = etree.XMLParser(resolve_entities=False)
        body, links = (
            etree.fromstring(_member(archive, name), parser)
            for name in ("word/document.xml", "word/_rels/document.xml.rels")
        )
    targets = {
        each.get("Id"): posixpath.normpath(posixpath.join("/word", each.get("Target", ""))) for each in links
    }
    seen = set(words_of(text))
    paragraphs = [
        (only_seen(words, seen), drawings)
        for each in body.iter("{*}p")
        for words, drawings in [
            ("".join(t.text or "" for t in each.iter("{*}t")), each.findall("{*}r/{*}drawing"))
        ]
        if words.strip() or drawings
    ]
    texts = ["", *(words for words, _ in paragraphs), ""]
    opening = next((at for at, (_, drawings) in enumerate(paragraphs) if drawings), 0)
    ordinals = count(1)
    captions_lead = bool(CAPTION.match(texts[opening]))
    for at, (own, drawings) in enumerate(paragraphs):
        beside = [own, texts[at], texts[at + 2]] if captions_lead else [own, texts[at + 2], texts[at]]
        captions = [
            *filter(CAPTION.match, beside),
            *(each for each in beside if is_title(each) and each[-1] != "."),
            "",
        ]
        words = Words(captions[0], nearby=". ".join([texts[at][-_NEARBY:], own, texts[at + 2][:_NEARBY]]))
        for drawing in drawings:
            extent, blip = drawing.find(".//{*}extent"), drawing.find(".//{*}blip")
            if extent is None or blip is None or int(extent.get("cx", 0)) < _LEAST_WIDTH:
                continue
            # Word also holds kinds of picture that cannot be drawn here, such as EMF.
            with suppress(Unreadable, KeyError, ValueError):
                plan = _pasted(path, targets[blip.get(_EMBED)].lstrip("/"), drawing, words)
                yield replace(plan, ordinal=next(ordinals))


def picture_in(path: Path, page: int | None, member: str) -> Image.Image:
    if not member:
        return picture_page(path, page or 1, "RGB")
    with zipfile.ZipFile(path) as archive:
        return picture_page(io.BytesIO(_member(archive, member)), 1, "RGB")


def part_of(picture: Image.Image, box: Box) -> Image.Image:
    return picture.crop((box.left, picture.height - box.top, box.right, picture.height - box.bottom))


def _pasted(path: Path, member: str, drawing: etree._Element, words: Words) -> Plan:
    """Only the part that Word shows: what its author cropped off is still in the file."""
    with zipfile.ZipFile(path) as archive:
        data = _member(archive, member)
    whole = picture_page(io.BytesIO(data), 1, "RGB")
    crop = drawing.find(".//{*}srcRect")
    left, top, right, bottom = (
        0 if crop is None else max(int(crop.get(side, 0)), 0) / 1e5 for side in _SIDES
    )
    width, height = whole.size
    box = Box(left * width, bottom * height, (1 - right) * width, (1 - top) * height)
    verdict = judge(words, partial(part_of, whole, box), is_pasted=True)
    return Plan(None, words, verdict, box, False, member=member, likeness=hashlib.sha256(data).hexdigest())


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as file:
        return file.read(MAX_TEXT_BYTES)
