"""The review on one side, and the statement that the user has chosen on the other."""

from collections import defaultdict
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from reviewchain.desk.desk import the_desk
from reviewchain.desk.marking import marked
from reviewchain.report import notices
from reviewchain.report.sheet import other_warnings
from reviewchain.review.reading.fallback_report import parse_report
from reviewchain.review.where import Where
from reviewchain.schemas.errors import InputError
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.workspace.editor import Editor
from reviewchain.workspace.statements import Statement

pages = Blueprint("checking", __name__, url_prefix="/reviews/<name>")


class Sheet:
    """A review as the templates need it."""

    def __init__(self, name: str, editor: Editor) -> None:
        self.name = name
        self.edition = editor.current()
        self.saved = self.edition.review
        self.result, self.review = self.saved.result, self.saved.result.review
        self.history = editor.history()
        self.statements = self.edition.statements
        self.doubted = [each for each in self.statements if each.open_doubts]
        self.open_doubts = sum(len(each.open_doubts) for each in self.doubted)
        ticks = editor.ticks()
        self.ticked = {each.id for each in self.statements if each.tick_key(self.review) in ticks}
        self.warnings = other_warnings(self.result.metadata.generation.warnings)
        self.notices = [notices.WORDING["stand_in"]] * (self.review.model == STAND_IN_MODEL)
        self.notices += notices.of_warnings(self.result)
        self.fields: dict[str, list[Statement]] = defaultdict(list)
        for each in self.statements:
            self.fields[each.where].append(each)

    def label(self, where: str) -> str:
        return Where.parse(where).label(self.review) or "The review"

    def is_prose(self, where: str) -> bool:
        return Where.parse(where).is_prose or where.startswith("shown_context")

    def state(self, statement: Statement) -> str:
        return "is-doubted" if statement.open_doubts else "is-ticked" if statement.id in self.ticked else ""

    def marked(self, where: str, text: str, offset: int = 0) -> Markup:
        return marked(
            text, self.fields.get(where, ()), self.state, is_prose=self.is_prose(where), offset=offset
        )

    def fallback_sections(self) -> list[tuple[int, str]]:
        text = self.review.fallback_text or ""
        return [(each.start, text[each.start : each.end]) for each in parse_report(text).sections]

    def for_page(self) -> dict[str, Any]:
        """What the page's script needs after any change."""
        return {
            "version": self.saved.version,
            "html": render_template("parts/review.html", sheet=self),
            "undo": self.history.to_undo,
            "redo": self.history.to_redo,
            "statements": [
                {"id": each.id, "where": each.where, "start": each.start, "doubted": bool(each.open_doubts)}
                for each in self.statements
            ],
        }


def sheet_of(name: str) -> Sheet:
    return Sheet(name, the_desk().editor(name))


@pages.get("/")
def show(name: str) -> ResponseReturnValue:
    editor = the_desk().editor(name)
    try:
        sheet = Sheet(name, editor)
    except InputError as error:
        return render_template("damaged.html", name=name, editor=editor, message=str(error))
    # So that the first search need not wait for it
    the_desk().search(editor)
    return render_template("check.html", sheet=sheet)


@pages.get("/state")
def state(name: str) -> dict[str, Any]:
    return sheet_of(name).for_page()


@pages.get("/statement")
def statement(name: str) -> str:
    sheet = sheet_of(name)
    sheet.edition.check_version(request.args["version"])
    return render_template(
        "parts/statement.html", sheet=sheet, chosen=sheet.edition.statement(request.args["id"])
    )
