"""One Jinja environment for each format, in which every printed value is escaped for that format."""

import re
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import is_dataclass
from typing import Any, Literal

from jinja2 import BaseLoader, Environment, StrictUndefined, Template
from markupsafe import Markup

from reviewchain.report.view import Check, Link, Prose, View
from reviewchain.text.markdown.converting import to_html, to_text
from reviewchain.text.markdown.escaping import escape, markdown_link, one_line, showable

TextFormat = Literal["markdown", "html", "text"]
SUFFIXES: dict[TextFormat, str] = {"markdown": "md", "html": "html", "text": "txt"}

_BADGE_PLACE = re.compile(
    r"(<td>|Overall Rating:</strong> )(?:<strong>)?(RED|AMBER|GREEN)(?:</strong>)?(?=</[tp])"
)
_CHECK = Markup('<blockquote class="check"><p><strong>Check:</strong> {}</p></blockquote>')
_printed: ContextVar[set[int]] = ContextVar("printed")


class _Rendered(str):
    """The output of a macro or a block, whose values have been escaped already."""


def _as_markdown(value: object) -> str:
    match value:
        case Prose(markdown):
            return markdown
        case Check():
            return f"> {escape(str(value))}"
        case Link(label, address):
            return markdown_link(escape(label), address) if address else escape(label)
    return escape(str(value))


def _as_text(value: object) -> str:
    match value:
        case Prose(markdown):
            return to_text(markdown)
        case Check():
            return f"> {value}"
        case Link(label, address):
            return one_line(label) + (f" <{address}>" if address else "")
    return one_line(str(value))


def _as_html(value: object) -> str:
    """Jinja escapes whatever is returned that is not `Markup`."""
    match value:
        case Prose(markdown):
            return Markup(_BADGE_PLACE.sub(_with_badge, to_html(markdown)))
        case Check():
            return _CHECK.format(value.remark)
        case Link(label, address) if address:
            return Markup('<a href="{}" rel="noreferrer">{}</a>').format(address, showable(label))
        case Link(label):
            return showable(label)
    return showable(str(value))


def _with_badge(found: re.Match[str]) -> str:
    """Ratings in a fallback report's own table look like those of our templates."""
    return f'{found[1]}<span class="badge {found[2].lower()}">{found[2]}</span>'


_PRINTERS: dict[TextFormat, Callable[[object], str]] = {
    "markdown": _as_markdown,
    "html": _as_html,
    "text": _as_text,
}


def environment_for(format: TextFormat, loader: BaseLoader) -> Environment:
    def printed(value: object) -> str:
        if isinstance(value, Markup if format == "html" else _Rendered):
            return value
        if isinstance(value, Prose | Check):
            _printed.get().add(id(value))
        return "" if value is None else _PRINTERS[format](value)

    environment = Environment(
        loader=loader,
        autoescape=format == "html",
        finalize=printed,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        # A template that was checked at start-up must not be swapped for one that was not.
        auto_reload=False,
    )
    if format != "html":
        environment.concat = lambda parts: _Rendered("".join(parts))  # type: ignore[method-assign]
    return environment


def fill(template: Template, view: View) -> tuple[str, set[int]]:
    """The template's output, and the `id` of each `Prose` and `Check` that it printed."""
    _printed.set(set())
    return template.render(_plain(view)), _printed.get()


def _plain(value: object) -> Any:
    """A copy made of lists and dicts, so that a template may use `notices + ["Draft"]` or `row.get`."""
    if is_dataclass(value) and not isinstance(value, Prose | Check | Link):
        value = vars(value)
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items()}
    return list(map(_plain, value)) if isinstance(value, tuple) else value
