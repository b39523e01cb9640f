"""What goes to the council. Each file is made when it is asked for, so none is out of date."""

import io
import re
from typing import NamedTuple

from flask import Blueprint, Response, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from reviewchain.desk.desk import the_desk
from reviewchain.desk.pages.checking import sheet_of
from reviewchain.report.fitting import portal_length
from reviewchain.report.formats import ReportFormat
from reviewchain.schemas.errors import SetupError
from reviewchain.writing import as_bytes

pages = Blueprint("sending", __name__, url_prefix="/reviews/<name>")


class Download(NamedTuple):
    format: ReportFormat
    label: str
    about: str


DOWNLOADS = {
    "response.docx": Download("response_docx", "The response", "Word: a letter, to email or upload"),
    "review.docx": Download("docx", "The full review", "Word: the response's attachment"),
    "review.pdf": Download("pdf", "The full review", "PDF: the same, for portals that take no Word file"),
}


@pages.get("/send")
def show(name: str, refusal: str = "") -> str:
    """`refusal` is why the limit that was just given cannot be used."""
    sheet = sheet_of(name)
    saved = sheet.saved
    options, response, problem = saved.response_options(), "", None
    try:
        response = str(saved.formats.content("response", options))
    except SetupError as error:
        problem = str(error)
    return render_template(
        "send.html",
        sheet=sheet,
        response=response,
        problem=problem,
        refusal=refusal,
        length=portal_length(response),
        limit=options.max_characters or saved.formats.renderer.response_characters,
        addressee=request.form.get("to", options.to),
        view=saved.formats.renderer.view(sheet.result),
        edited=saved.files.changed_by_hand(),
        downloads=DOWNLOADS,
    )


@pages.post("/response")
def set_response(name: str) -> ResponseReturnValue:
    limit, addressee = request.form.get("limit", type=int), request.form["to"].replace("\r\n", "\n").strip()
    editor = the_desk().editor(name)
    try:
        editor.change(
            editor.version(), "fitted the response", lambda saved: saved.set_response(limit, addressee)
        )
    except SetupError as error:
        return show(name, str(error)), 400
    return redirect(url_for(".show", name=name, _anchor="the-response"), 303)


@pages.post("/declaration")
def declare(name: str) -> ResponseReturnValue:
    editor, version = the_desk().editor(name), request.form["version"]
    if "withdraw" in request.form:
        editor.change(version, "took the name off the declaration", lambda saved: saved.withdraw_check())
    else:
        person = request.form["person"]
        editor.change(version, "put a name to the declaration", lambda saved: saved.mark_checked(person))
    return redirect(url_for(".show", name=name, _anchor="declaration"), 303)


@pages.get("/download/<file>")
def download(name: str, file: str) -> Response:
    if file not in DOWNLOADS:
        abort(404, "There is no such file.")
    saved = the_desk().editor(name).current().review
    content = saved.formats.content(DOWNLOADS[file].format, saved.response_options())
    reference = re.sub(r"\W+", "-", saved.result.application_ref)
    return send_file(io.BytesIO(as_bytes(content)), as_attachment=True, download_name=f"{reference} {file}")
