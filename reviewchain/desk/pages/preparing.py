"""A new review: its details, what would be sent and its cost, and then its progress."""

import subprocess
import sys
from pathlib import Path

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from reviewchain.desk.desk import the_desk
from reviewchain.desk.drafts import Draft, Form
from reviewchain.desk.pages.home import remember_group, save_key, typed
from reviewchain.desk.pages.sources import page_response
from reviewchain.files import read_request
from reviewchain.local.estimate import estimate
from reviewchain.local.review_run import RunOptions
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.request_values import same_reference
from reviewchain.stand_in.content import EXAMPLES
from reviewchain.text.framework import replaced_notices
from reviewchain.workspace.account_file import write_account
from reviewchain.workspace.listing import Listed, by_application
from reviewchain.workspace.review_folder import ReviewFolder

pages = Blueprint("preparing", __name__)


@pages.post("/new")
def new() -> ResponseReturnValue:
    desk = the_desk()
    unused = (
        draft
        for draft, form in desk.drafts().items()
        if form == Form(created_at=form.created_at) and not draft.documents.sizes()
    )
    return _to(next(unused, None) or Draft.create(desk.uploads, Form()))


@pages.post("/example")
def example() -> ResponseReturnValue:
    """The invented application that the stand-in has replies for. Its policies are not the group's."""
    application = read_request(EXAMPLES / "reviews" / "amber.json").application
    draft = Draft.create(the_desk().uploads, Form.about(application))
    subprocess.run([sys.executable, "-P", EXAMPLES / "downloads.py", draft.path], check=True)
    (draft.path / "downloads").rename(draft.documents.path)
    (draft.path / "policies").rename(draft.documents.path / "Policies")
    return _to(draft)


@pages.post("/reviews/<name>/amended")
def amended(name: str) -> ResponseReturnValue:
    """Begins with the earlier review's details and files, to which the user adds the amended ones."""
    desk = the_desk()
    review = desk.editor(name).current().review
    if begun := next((draft for draft, form in desk.drafts().items() if form.earlier == name), None):
        return _to(begun)
    draft = Draft.create(desk.uploads, Form.about(review.result.application, earlier=name))
    if account := review.formats.account:
        draft.begin_with(account)
    return _to(draft)


@pages.post("/reviews/<name>/improve")
def improve(name: str) -> ResponseReturnValue:
    desk = the_desk()
    review = desk.editor(name).current().review
    asked, folder = read_request(review.files.request), review.path.parent
    out = str(folder.parent.relative_to(desk.folder)) if folder != desk.folder else ".."
    form = Form(
        reference=review.result.application_ref, stage="planned", review_id=folder.name, improves_in=out
    )
    if _is_real(form) == desk.is_practice:
        kind, start = ("a real", "without") if desk.is_practice else ("a practice", "with")
        abort(409, f"This is {kind} review. To try its missing steps, start the desk {start} --stand-in.")
    begun = (
        draft
        for draft, each in desk.drafts().items()
        if (each.improves_in, each.review_id) == (out, folder.name)
    )
    draft = next(begun, None) or Draft.create(desk.uploads, form)
    draft.keep_plan(asked, review.formats.account)
    return _to(draft)


@pages.get("/new/<id>")
def show(id: str) -> ResponseReturnValue:
    desk = the_desk()
    draft = desk.draft(id)
    task, form = desk.work.task(draft), draft.form()
    if task:
        return render_template("progress.html", draft=draft, form=form, task=task)
    if form.stage == "done":
        return redirect(url_for("checking.show", name=desk.name_of(_review_path(form))))
    if form.stage == "details" or "details" in request.args:
        return render_template("details.html", draft=draft, form=form, earlier=_earlier(form))
    settings, asked = desk.settings(), draft.request()
    evidence, is_reviewed = prepare_evidence(asked, settings.input_budget), _is_reviewed(form)
    return render_template(
        "plan.html",
        draft=draft,
        form=form,
        account=draft.account(),
        evidence=evidence,
        estimate=estimate(evidence, settings),
        policy_notices=replaced_notices(asked),
        changes=asked.earlier.changes() if asked.earlier else [],
        model=settings.model,
        needs_key=not (desk.is_practice or is_reviewed) and (form.needs_key or not settings.api_key),
        is_reviewed=is_reviewed,
        earlier=_earlier(form),
    )


@pages.get("/new/<id>/pictures/<int:index>")
def picture(id: str, index: int) -> Response:
    """As it would be sent, or else its whole page."""
    draft = the_desk().draft(id)
    account = draft.account()
    if not account or index >= len(account.pictures):
        abort(404, "There is no such picture.")
    if (listed := account.pictures[index]).numbers:
        sent = draft.request().pictures[listed.numbers[0] - 1]
        return Response(sent.content, mimetype=sent.media_type)
    return page_response(next(each for each in account.files if each.name == listed.name), listed.page or 1)


@pages.get("/new/<id>/progress")
def progress(id: str) -> dict[str, str | None]:
    task = the_desk().work.task(the_desk().draft(id))
    return {"html": render_template("parts/progress.html", task=task) if task else None}


@pages.post("/new/<id>/details")
def save_details(id: str) -> ResponseReturnValue:
    """The page also calls this as the user types, so that closing it loses nothing."""
    draft = _idle(id)
    remember_group()
    with draft.changing() as form:
        for name, value in typed(("reference", "address", "proposal", "notes", "earlier")).items():
            setattr(form, name, value)
        form.stage, form.problem = "details", ""
        if "read" not in request.form:
            return {}
        if form.earlier not in (the_desk().name_of(each.path) for each in _earlier(form)):
            # It has gone, or the reference has been changed.
            form.earlier = ""
        if not draft.documents.sizes():
            form.problem = "Add the application's documents first."
            return _to(draft)
    # A new file may have superseded a picture's, which would fail the reading with no way to untick it.
    form.choices.include_pictures = ()
    return _read(draft, form)


@pages.post("/new/<id>/plan")
def confirm(id: str) -> ResponseReturnValue:
    """Pays only for the very plan that the page showed. A changed choice gives a new plan to look at."""
    desk, draft = the_desk(), _idle(id)
    form, wanted, account = draft.form(), draft.form(), draft.account()
    if form.stage == "details" or request.form["review_id"] != form.review_id:
        return _to(draft)
    if form.improves_in is None and account:
        wanted.choices = form.choices.after(request.form, account, draft.path)
        wanted.earlier = request.form.get("earlier", form.earlier)
    if key := request.form.get("key", "").strip():
        save_key(key)
    if wanted != form:
        return _read(draft, wanted)
    settings = desk.settings()
    if "start" in request.form and _is_reviewed(form):
        if account:
            # The review may have lost its files, which these now replace.
            write_account(_review_path(form).parent, account)
        with draft.changing() as form:
            form.stage = "done"
    elif "start" in request.form and (settings.api_key or desk.is_practice):
        out, improve = _review_path(form).parents[1], form.improves_in is not None
        desk.work.review(draft, RunOptions(out, improve=improve, stand_in_pace=desk.stand_in_pace), settings)
    return _to(draft)


@pages.post("/new/<id>/cancel")
def cancel(id: str) -> ResponseReturnValue:
    draft = the_desk().draft(id)
    if task := the_desk().work.task(draft):
        task.cancelled.set()
    return _to(draft)


@pages.post("/new/<id>/discard")
def discard(id: str) -> ResponseReturnValue:
    _idle(id).discard()
    return redirect(url_for("home.reviews"), 303)


def _read(draft: Draft, wanted: Form) -> ResponseReturnValue:
    desk = the_desk()
    earlier = desk.editor(wanted.earlier).path.parent if wanted.earlier else None
    desk.work.read(draft, wanted, lambda: draft.for_gathering(wanted, desk.group, earlier))
    return _to(draft)


def _idle(id: str) -> Draft:
    """A page that is out of date, or a second click, is led to the draft as it is now."""
    draft = the_desk().draft(id)
    if the_desk().work.task(draft) or draft.form().stage == "done":
        abort(redirect(url_for(".show", id=id), 303))
    return draft


def _earlier(form: Form) -> list[Listed]:
    """The reviews of the same application that it could follow up."""
    return [
        each
        for rounds in by_application(the_desk().review_paths())
        for each in rounds
        if each.result and same_reference(each.result.application_ref) == same_reference(form.reference)
    ]


def _is_reviewed(form: Form) -> bool:
    """Whether going on only opens a review. One that was written in practice does not count for real."""
    is_new = form.stage == "planned" and form.improves_in is None
    return is_new and _review_path(form).is_file() and (the_desk().is_practice or _is_real(form))


def _is_real(form: Form) -> bool:
    return ReviewFolder(_review_path(form).parents[1], form.review_id, stand_in=False).holds_real_review()


def _review_path(form: Form) -> Path:
    return (the_desk().folder / (form.improves_in or "")).resolve() / form.review_id / "review.json"


def _to(draft: Draft) -> ResponseReturnValue:
    return redirect(url_for("preparing.show", id=draft.id), 303)
