"""Each thing that the user can do to a review, as a call to the workspace."""

from collections.abc import Callable
from typing import Any, Literal

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, NonNegativeInt

from reviewchain.desk.desk import the_desk
from reviewchain.desk.pages.checking import sheet_of
from reviewchain.review.where import Where
from reviewchain.schemas.request import Application
from reviewchain.schemas.review import Review
from reviewchain.workspace import corrections
from reviewchain.workspace.editor import Edition, Editor
from reviewchain.workspace.saved_review import SavedReview

pages = Blueprint("correcting", __name__, url_prefix="/reviews/<name>")
_Action = Callable[[SavedReview], object]
_DONE = {
    "set": "corrected",
    "add": "added to",
    "remove": "removed",
    "move": "moved",
    "strike": "struck out words in",
    "accept": "accepted a doubt in",
    "reopen": "reopened a doubt in",
    "cite": "added a source in",
    "uncite": "removed a source in",
}


class Change(BaseModel):
    # Of the review that the page was showing
    version: str
    action: Literal[
        "set", "add", "remove", "move", "strike", "accept", "reopen", "cite", "uncite", "tick", "undo", "redo"
    ]
    where: str = ""
    statement: str = ""
    value: Any = None
    # A finding's number, a source's place in its statement, or an item's new place in its list
    number: NonNegativeInt = 0
    # The part of a fallback report's text that `value` replaces
    span: tuple[NonNegativeInt, NonNegativeInt] | None = None


@pages.post("/changes")
def change(name: str) -> dict[str, Any]:
    editor, asked = the_desk().editor(name), Change.model_validate_json(request.data)
    if asked.action == "tick":
        editor.tick(asked.version, asked.statement, is_ticked=bool(asked.value))
        message = "Ticked." if asked.value else "Tick taken off."
    elif asked.action in ("undo", "redo"):
        label = editor.undo(asked.version) if asked.action == "undo" else editor.redo(asked.version)
        message = f"{asked.action.title()}ne: {label}." if label else f"There is nothing to {asked.action}."
    else:
        before = editor.current()
        before.check_version(asked.version)
        label, action = _action(editor, before, asked)
        editor.change(asked.version, label, action)
        message = f"Saved: {label}."
        if before.review.checked_by and not editor.current().review.checked_by:
            message += f" The declaration no longer says that {before.review.checked_by} has checked it."
    return sheet_of(name).for_page() | {"message": message}


@pages.post("/restore")
def restore(name: str) -> ResponseReturnValue:
    """For a file that a hand edit has left unreadable."""
    the_desk().editor(name).undo(request.form["version"])
    return redirect(url_for("checking.show", name=name), 303)


def _action(editor: Editor, edition: Edition, asked: Change) -> tuple[str, _Action]:
    """What the history will call it, and the change itself."""
    result = edition.review.result
    if (fact := asked.where.removeprefix("application.")) != asked.where:
        application = Application.model_validate(result.application.model_dump() | {fact: asked.value})
        return f"corrected the {fact.replace('_', ' ')}", lambda saved: saved.correct(application=application)
    where = edition.statement(asked.statement).where if asked.statement else asked.where
    label = f"{_DONE[asked.action]} {Where.parse(where).label(result.review) or 'the review'}"
    if asked.action == "accept":
        return label, lambda saved: saved.accept([asked.number])
    if asked.action == "reopen":
        return label, lambda saved: saved.reopen(asked.number)
    if asked.statement:
        review = _with_statement_changed(editor, edition, asked)
    else:
        review = _changed(result.review, asked)
    return label, lambda saved: saved.correct(review=review)


def _changed(review: Review, asked: Change) -> Review:
    match asked.action:
        case "add":
            return corrections.with_item(review, asked.where, asked.value)
        case "remove":
            return corrections.without_item(review, asked.where)
        case "move":
            return corrections.with_item_moved(review, asked.where, asked.number)
    if asked.span:
        return corrections.with_words(review, asked.where, *asked.span, str(asked.value))
    return corrections.with_value(review, asked.where, asked.value)


def _with_statement_changed(editor: Editor, edition: Edition, asked: Change) -> Review:
    chosen = edition.statement(asked.statement)
    words = edition.review.result.review, chosen.where, chosen.start, chosen.end
    match asked.action:
        case "strike":
            return corrections.without_words(*words)
        case "cite":
            origin = the_desk().search(editor).result().origin(str(asked.value))
            return corrections.with_source(*words, origin)
    return corrections.without_sources(*words, chosen.support(asked.number).origins)
