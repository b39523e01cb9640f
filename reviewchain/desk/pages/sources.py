"""A statement's source on its page, and the search. A file is served only if the review's account has it."""

from pathlib import PurePosixPath

from flask import Blueprint, Response, abort, render_template, request, send_file

from reviewchain.desk.desk import the_desk
from reviewchain.documents.page_view import page_image
from reviewchain.documents.unread import Unreadable
from reviewchain.schemas.account import Fate, FileAccount
from reviewchain.workspace.source_pages import ShownPage, ShownPassage, ShownPicture, stored_texts

pages = Blueprint("sources", __name__, url_prefix="/reviews/<name>")
_WIDTH, _NARROWEST, _WIDEST = 1_200, 200, 4_800
_FOR_AN_EVENING = "private, max-age=21600"
_TEMPLATES = {
    ShownPage: "parts/page.html",
    ShownPassage: "parts/passage.html",
    ShownPicture: "parts/picture.html",
}


@pages.get("/source")
def source(name: str) -> str:
    """Of a statement, by `id` and `number`, or of a `hit` of the search."""
    desk = the_desk()
    editor = desk.editor(name)
    edition = editor.current()
    formats = edition.review.formats
    if hit := request.args.get("hit"):
        search = desk.search(editor).result()
        origins, texts = [search.origin(hit)], [search.around(hit)]
    else:
        edition.check_version(request.args["version"])
        origins = edition.statement(request.args["id"]).support(request.args.get("number", 0, int)).origins
        texts = stored_texts(formats.evidence, origins[0])
    shown = desk.source_pages.show(origins, formats.account, texts, request.args.get("page", type=int))
    return render_template(_TEMPLATES[type(shown)], name=name, origins=origins, shown=shown)


@pages.get("/search")
def search(name: str) -> str:
    index = the_desk().search(the_desk().editor(name)).result()
    query = request.args.get("query", "")
    return render_template("parts/hits.html", query=query, hits=index.find(query), gaps=index.gaps)


@pages.get("/originals/<digest>/<int:number>")
def page(name: str, digest: str, number: int) -> Response:
    return page_response(_file(name, digest), number)


def page_response(file: FileAccount, number: int) -> Response:
    path = the_desk().source_pages.original(file)
    width = min(max(request.args.get("width", _WIDTH, int), _NARROWEST), _WIDEST)
    try:
        picture = page_image(path, number, width)
    except (IndexError, Unreadable):
        abort(404, "That page cannot be shown.")
    return Response(picture, mimetype="image/webp", headers={"Cache-Control": _FOR_AN_EVENING})


@pages.get("/pictures/<int:number>")
def picture(name: str, number: int) -> Response:
    evidence = the_desk().editor(name).current().review.formats.evidence
    if not evidence or number not in evidence.pictures:
        abort(404, "The review has no such picture.")
    return Response(evidence.pictures[number].content, mimetype=evidence.pictures[number].media_type)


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
