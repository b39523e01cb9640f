"""Fills prompt templates, so that no value can open or close one of their delimiters.

A template delimits data with tags, and passes each value through a filter: `data` for a block of text,
`line` for an entry in a list, `attribute` for a value inside a tag, `json` for a structure.
A request's value in a review's prompt first passes through `no_ids`, so that it cannot forge an id.
"""

import json
import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from reviewchain.schemas.ids import without_forged_ids

_LOADER = PackageLoader("reviewchain.prompts")
# White space and invisible characters, which a model reads straight through.
_GAP = r"[\s\u00ad\u200b-\u200f\u2060\ufeff]*+"
_ATTRIBUTE_MARKS = str.maketrans({'"': "'", "<": "‹", ">": "›"})


def fill(template: str, /, **values: Any) -> str:
    """Render a file of `prompts/templates`, named by its path there. A missing value is an error."""
    return _environment().get_template(template).render(values).strip()


def compile_templates(folder: str) -> None:
    """Ahead of their first use."""
    for name in _environment().list_templates(filter_func=lambda name: name.startswith(f"{folder}/")):
        _environment().get_template(name)


@cache
def _environment() -> Environment:
    # No HTML escaping: a quote can be verified only if the model saw the text as it was written.
    environment = Environment(
        loader=_LOADER,
        undefined=StrictUndefined,
        autoescape=False,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        data=_data, line=_line, attribute=_attribute, json=_json, no_ids=without_forged_ids
    )
    return environment


@cache
def _delimiter_start() -> re.Pattern[str]:
    """Matches the `<` of any tag that a template closes, so a new delimiter needs no registering."""
    environment = _environment()
    templates = [name for name in _LOADER.list_templates() if "/." not in f"/{name}"]  # No hidden files.
    sources = "".join(_LOADER.get_source(environment, name)[0] for name in templates)
    tag = "(?:{})".format("|".join(sorted(set(re.findall(r"</(\w+)>", sources)))))
    # "Width < policy minimum" is ordinary text: after a gap, only a whole tag counts.
    return re.compile(rf"<(?={tag}\b|{_GAP}(?:/{_GAP}{tag}\b|{tag}{_GAP}>))", re.IGNORECASE)


def _data(value: object) -> str:
    return _delimiter_start().sub("&lt;", str(value))


def _line(value: object) -> str:
    return _data(" ".join(str(value).split()))


def _attribute(value: object) -> str:
    return " ".join(str(value).split()).translate(_ATTRIBUTE_MARKS)


def _json(value: object) -> str:
    return _data(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
