"""A hit of a host's policy search, passed as it came: the policy's name is its `source`."""

import re
from collections.abc import Mapping

from reviewchain.schemas.request_limits import fields_of

_FILE_NAME = re.compile(r"\.(?:pdf|docx?|odt|rtf|md|txt|html?)\Z", re.IGNORECASE)


def as_chunk(item: object) -> object:
    """A raw hit in the shape of a policy chunk. Anything else stays as it is, and so keeps its hash."""
    if not isinstance(item, Mapping) or not isinstance(name := item.get("source"), str):
        return item
    name = name.strip()
    metadata = fields_of(item.get("metadata") or {})
    if name.lower() in ("", "policy", "application") or metadata is None:
        return item
    # A page number alone does not mark a hit as policy: the applicant's files have pages too.
    is_from_file = metadata.get("source_file") or item.get("source_file") or _FILE_NAME.search(name)
    marks = ("section_ref", "revision_id") if is_from_file else ("section_ref", "revision_id", "page_number")
    if all(item.get(mark) is None for mark in marks):
        return item
    lifted = {
        "source": name,
        "source_title": item.get("source_title"),
        "section_ref": item.get("section_ref"),
        "page_numbers": item.get("page_number"),
    }
    own = {key: value for key, value in metadata.items() if value}
    return {**item, "source": "policy", "metadata": {**lifted, **own}}
