"""An email, saved as .eml or as Outlook's .msg: who wrote it, its words and its attachments."""

import email
import email.policy
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from typing import Any

import olefile
import oxmsg
from oxmsg.attachment import Attachment as OutlookAttachment
from oxmsg.storage import Storage

from reviewchain.documents.lines import Line, Role, clean
from reviewchain.documents.pages import Attachment, Reading, page_of
from reviewchain.documents.plain_text import read_plain_text
from reviewchain.documents.unread import Reason, Unreadable
from reviewchain.documents.web_page import read_web_page
from reviewchain.files import decode

# A smaller picture in an email's body is a logo or a signature.
_SMALLEST_PICTURE_BYTES = 15_000
_CONTENT_ID = 0x3712
_QUOTED = re.compile(r"(?:^>(?!=|\d).*\n?)+", re.MULTILINE)


def read_email(data: bytes) -> Reading:
    message = email.message_from_bytes(data, policy=email.policy.default)
    if not message.keys():
        raise Unreadable(Reason.DAMAGED)
    return _reading(message)


def read_outlook(data: bytes) -> Reading:
    with olefile.OleFileIO(data) as ole:
        return _reading(_from_outlook(Storage.from_ole(ole)))


def read_page_in_one_file(data: bytes) -> Reading:
    """An .mhtml file is an email of a page and its stylesheets."""
    parts = list(email.message_from_bytes(data, policy=email.policy.default).walk())
    pages = [part for part in parts if part.get_content_type() == "text/html"]
    if not pages:
        raise Unreadable(Reason.DAMAGED)
    styles = [_text(part) for part in parts if part.get_content_type() == "text/css"]
    return Reading([page_of(read_web_page(_text(pages[0]), styles))])


def _reading(message: EmailMessage) -> Reading:
    heads = [f"{name}: {message[name]}" for name in ("From", "Date", "Subject") if message[name]]
    lines = [line for head in heads for line in (Line(clean(head), Role.PARAGRAPH), Line(""))]
    attachments = []
    for number, part in enumerate(_parts(message), start=1):
        kind, name = part.get_content_type(), part.get_filename()
        if kind == "text/html" and not name:
            lines += read_web_page(_text(part))
        elif kind == "text/plain" and not name:
            text = _QUOTED.sub(_quotation, _text(part))
            lines += [line for page in read_plain_text(text) for line in (*page, Line(""))]
        elif kind == "message/rfc822":
            name = (name or f"attachment {number}").removesuffix(".eml")
            attachments.append(Attachment(f"{name}.eml", part.get_content().as_bytes()))
        else:
            data = part.get_payload(decode=True) or b""
            is_in_body = kind.startswith("image/") and (part["Content-ID"] or not part.is_attachment())
            if not (is_in_body and len(data) < _SMALLEST_PICTURE_BYTES) and not kind.endswith("-signature"):
                unnamed = f"attachment {number}{mimetypes.guess_extension(kind) or ''}"
                attachments.append(Attachment(name or unnamed, data))
    return Reading([page_of(lines)], attachments)


def _quotation(quoted: re.Match[str]) -> str:
    """A reply may stand between the lines that it answers, which are someone else's words."""
    words = re.sub(r"(?m)^[> ]+", "", quoted[0]).strip()
    return f"\n“{words}”\n\n" if words else "\n"


def _parts(part: Any) -> Iterator[Any]:
    """Of alternatives, the last is the one that is shown. The plain one would keep struck-out words."""
    if part.get_content_maintype() != "multipart":
        yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        children = [child for child in children if child.get_content_type() != "text/calendar"][-1:]
    for child in children:
        yield from _parts(child)


def _text(part: Any) -> str:
    data, declared = part.get_payload(decode=True), part.get_content_charset()
    # Mail programs call Windows-1252 by other names.
    encoding = "cp1252" if declared in ("iso-8859-1", "us-ascii") else declared
    return decode("The email", data, encoding)[0] if data.strip() else ""


def _from_outlook(storage: Storage) -> EmailMessage:
    source, message = oxmsg.Message(storage), EmailMessage()
    for head, value in (("From", source.sender), ("Date", source.sent_date), ("Subject", source.subject)):
        if value:
            message[head] = clean(value) if isinstance(value, str) else value
    html = source.html_body
    message.set_content(html or source.body or "", subtype="html" if html else "plain")
    for stored in storage.iter_attachment_storages():
        attachment = OutlookAttachment(stored)
        name = clean(attachment.file_name or "") or None
        if stored.storages and attachment.file_bytes is None:
            # An attached email's properties have a header that is 8 bytes shorter than a file's.
            inner = stored.storages[0]
            streams = tuple(
                replace(each, bytes_=bytes(8) + each.bytes_) if "__properties" in each.name else each
                for each in inner.streams
            )
            message.add_attachment(_from_outlook(replace(inner, streams=streams)), filename=name)
        else:
            kind = (mimetypes.guess_type(name or "")[0] or "").startswith("image/")
            message.add_attachment(
                attachment.file_bytes or b"",
                *(("image", "unknown") if kind else ("application", "octet-stream")),
                filename=name,
                cid="<picture>" if attachment.properties.str_prop_value(_CONTENT_ID) else None,
            )
    return message
