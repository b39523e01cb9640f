"""What an article's YAML front matter says of it. A saved page is given front matter too."""

import re
from typing import NamedTuple

import yaml

from reviewchain.schemas.summary_reading import printable
from reviewchain.text.prose import FRONT_MATTER

_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class FrontMatter(NamedTuple):
    title: str | None = None
    author: str | None = None
    date: str | None = None


def read_front_matter(text: str) -> FrontMatter:
    """Front matter that is not valid YAML says nothing; the model still sees it."""
    block = FRONT_MATTER.match(text)
    try:
        # This loader reads every value as text, so `title: 1984` and `title: No` stay as written.
        fields = yaml.load(block["yaml"], yaml.BaseLoader) if block else None
    except (yaml.YAMLError, ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return FrontMatter()
    said = {
        key.lower(): " ".join(printable(value).split())
        for key, value in fields.items()
        if isinstance(value, str)
    }
    day = _DAY.match(said.get("date", ""))
    return FrontMatter(said.get("title") or None, said.get("author") or None, day[0] if day else None)
