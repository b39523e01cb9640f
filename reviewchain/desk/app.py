"""The desk's pages as one Flask application, and how an error becomes a page or a message."""

from datetime import datetime

from flask import Flask, Response, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from reviewchain.desk.advice import at_the_desk
from reviewchain.desk.desk import Desk
from reviewchain.desk.pages import checking, correcting, home, preparing, sending, sources, uploading
from reviewchain.report.notices import WORDING
from reviewchain.report.viewing import label_of, source_of
from reviewchain.schemas.errors import ErrorCode, ReviewchainError
from reviewchain.text.markdown.escaping import showable
from reviewchain.text.wording import counted, day_in_words
from reviewchain.workspace.record import problems_in
from reviewchain.writing import unusable

# Of a form or a change. A file has the limits of a folder of documents.
_MAX_BODY_BYTES = 2 * 1024**2


def create_app(desk: Desk) -> Flask:
    app = Flask("reviewchain.desk")
    app.extensions["desk"] = desk
    app.config.update(MAX_CONTENT_LENGTH=_MAX_BODY_BYTES, MAX_FORM_MEMORY_SIZE=None, MAX_FORM_PARTS=None)
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.finalize = _shown
    app.jinja_env.globals.update(desk=desk, wording=WORDING, source_of=source_of, origin_label=label_of)
    app.jinja_env.filters.update(day=_day, dollars=_dollars, counted=counted, at_the_desk=at_the_desk)
    for module in (home, preparing, uploading, checking, correcting, sources, sending):
        app.register_blueprint(module.pages)
    for kind in (ReviewchainError, ValidationError, OSError, HTTPException):
        app.register_error_handler(kind, _explain)
    app.after_request(_never_stale)
    return app


def _explain(error: Exception) -> ResponseReturnValue:
    status = 400
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description or ""
        if status == 500:
            message = "A fault in reviewchain stopped this. The terminal has the details."
    elif isinstance(error, ValidationError):
        message = "\n".join(["That cannot be used:", *problems_in(error)])
    else:
        message = at_the_desk(str(unusable(error) if isinstance(error, OSError) else error))
        status = 409 if getattr(error, "code", None) == ErrorCode.ID_CONFLICT else 400
    if request.accept_mimetypes.best == "text/html":
        return render_template("problem.html", message=message), status
    return {"message": message}, status


def _never_stale(response: Response) -> Response:
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _shown(value: object) -> object:
    """A model's or a document's text may hold half of a character, which cannot be sent."""
    return showable(value) if type(value) is str else "" if value is None else value


def _day(moment: datetime) -> str:
    return day_in_words(moment.astimezone())


def _dollars(amount: float) -> str:
    return f"${max(amount, 0.01):,.2f}"
