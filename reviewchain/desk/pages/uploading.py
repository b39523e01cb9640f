"""Adding files to a draft's documents, or to the group's policies, and taking them away."""

from flask import Blueprint, abort, render_template, request
from pydantic import NonNegativeInt, TypeAdapter

from reviewchain.desk.desk import the_desk
from reviewchain.desk.uploads import MAX_UPLOAD_BYTES, Uploads

pages = Blueprint("uploading", __name__, url_prefix="/files/<shelf>")
POLICIES = "policies"


@pages.get("")
def files(shelf: str) -> str:
    desk = the_desk()
    uploads = desk.group.policies if shelf == POLICIES else desk.draft(shelf).documents
    return render_template("parts/files.html", sizes=uploads.sizes())


@pages.post("")
def check_room(shelf: str) -> dict[str, str]:
    """Asked before the files are sent, so that too many or too large ones are refused at once."""
    _to_change(shelf).check_room(TypeAdapter(dict[str, NonNegativeInt]).validate_json(request.data))
    return {}


@pages.put("")
def add(shelf: str) -> dict[str, str]:
    request.max_content_length = MAX_UPLOAD_BYTES
    _to_change(shelf).add(request.args["name"], request.stream, request.content_length or 0)
    return {}


@pages.delete("")
def remove(shelf: str) -> dict[str, str]:
    uploads = _to_change(shelf)
    (uploads if shelf == POLICIES else the_desk().draft(shelf)).remove(request.args["name"])
    return {}


def _to_change(shelf: str) -> Uploads:
    desk = the_desk()
    if shelf == POLICIES:
        desk.outdate_plans()
        return desk.group.policies
    draft = desk.draft(shelf)
    with draft.changing() as form:
        if form.stage == "done" or desk.work.task(draft):
            abort(409, "These documents are being read, or have been reviewed. Reload the page.")
        form.stage = "details"
    return draft.documents
