"""A statement's source on its page, and the search. A file is served only if the review's account has it."""

from pathlib import PurePosixPath

from flask import Blueprint, Response, abort, render_template, request, send_file

from reviewchain.desk.desk import the_desk
from reviewchain.documents.page_view import page_image
from reviewchain.documents.unread import Unreadable
from reviewchain.schemas.account import Fate, FileAccount
from reviewchain.workspace.source_pages import ShownPage, stored_texts

pages = Blueprint("sources", __name__, url_prefix="/reviews/<name>")
_WIDTH, _NARROWEST, _WIDEST = 1_200, 200, 4_800
_FOR_AN_EVENING = "private, max-age=21600"


@pages.get("/source")
def source(name: str) -> str:
    """Of a statement, by `id` and `number`, or of a `hit` of the search."""
    desk = the_desk()
    editor = desk.editor(name)
    edition = editor.current()
    formats = edition.review.formats
    if hit := request.args.get("hit"):
        search = desk.search(editor).result()
        origin, texts = search.origin(hit), [search.around(hit)]
    else:
        edition.check_version(request.args["version"])
        origin = edition.statement(request.args["id"]).support(request.args.get("number", 0, int)).origin
        texts = stored_texts(formats.evidence, origin)
    shown = desk.source_pages.show(origin, formats.account, texts, request.args.get("page", type=int))
    template = "parts/page.html" if isinstance(shown, ShownPage) else "parts/passage.html"
    return render_template(template, name=name, origin=origin, shown=shown, review=formats.result.review)


@pages.get("/search")
def search(name: str) -> str:
    index = the_desk().search(the_desk().editor(name)).result()
    query = request.args.get("query", "")
    return render_template("parts/hits.html", query=query, hits=index.find(query), gaps=index.gaps)


@pages.get("/originals/<digest>/<int:number>")
def page(name: str, digest: str, number: int) -> Response:
    path = the_desk().source_pages.original(_file(name, digest))
    width = min(max(request.args.get("width", _WIDTH, int), _NARROWEST), _WIDEST)
    try:
        picture = page_image(path, number, width)
    except (IndexError, Unreadable):
        abort(404, "That page cannot be shown.")
    return Response(picture, mimetype="image/webp", headers={"Cache-Control": _FOR_AN_EVENING})


@pages.get("/originals/<digest>")
def original(name: str, digest: str) -> Response:
    """Always as a download: a saved web page must not run as one of ours."""
    file = _file(name, digest)
    path, file_name = the_desk().source_pages.original(file), PurePosixPath(file.name).name
    return send_file(
        path, "application/octet-stream", as_attachment=True, download_name=" ".join(file_name.split())
    )


def _file(name: str, digest: str) -> FileAccount:
    account = the_desk().editor(name).current().review.formats.account
    read = {file.sha256: file for file in account.files if file.fate is Fate.READ} if account else {}
    return read.get(digest) or abort(404, "That is not one of this review's sources.")
