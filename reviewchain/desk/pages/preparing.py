"""A new review: its details, what would be sent and its cost, and then its progress."""

import subprocess
import sys
from pathlib import Path

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from reviewchain.desk.choosing import choices_from
from reviewchain.desk.desk import the_desk
from reviewchain.desk.drafts import AMOUNTS, Choices, Draft, Form
from reviewchain.desk.pages.home import remember_group, save_key
from reviewchain.desk.pages.sources import page_response
from reviewchain.files import read_request
from reviewchain.local.estimate import estimate
from reviewchain.local.review_run import RunOptions
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.request_values import same_reference
from reviewchain.stand_in.content import EXAMPLES
from reviewchain.text.framework import replaced_notices
from reviewchain.workspace.listing import Listed, by_application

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
    draft = Draft.create(desk.uploads, Form.about(review.result.application, earlier=name))
    if account := review.formats.account:
        draft.documents.copy_from(account)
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
    draft = Draft.create(desk.uploads, form)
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
    evidence = prepare_evidence(asked, settings.input_budget)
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
        needs_key=desk.stand_in_pace is None and (form.needs_key or not settings.api_key),
        is_reviewed=_review_path(form).is_file(),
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
    """The page also calls this as each field is left, so that closing it loses nothing."""
    draft = _idle(id)
    remember_group()
    with draft.changing() as form:
        for name in ("reference", "address", "proposal", "notes", "earlier"):
            setattr(form, name, request.form.get(name, "").replace("\r\n", "\n").strip())
        form.stage, form.problem = "details", ""
        if "read" not in request.form:
            return {}
        if not draft.documents.sizes():
            form.problem = "Add the application's documents first."
            return _to(draft)
        # The files that were chosen before may have been taken away.
        form.choices = Choices(**form.choices.model_dump(include=AMOUNTS))
    return _read(draft)


@pages.post("/new/<id>/plan")
def confirm(id: str) -> ResponseReturnValue:
    """Pays only for the very plan that the page showed. A changed choice gives a new plan to look at."""
    desk, draft = the_desk(), _idle(id)
    with draft.changing() as form:
        if form.stage == "details" or request.form["review_id"] != form.review_id:
            return _to(draft)
        shown = form.choices, form.earlier
        if form.improves_in is None and (account := draft.account()):
            form.choices = choices_from(request.form, form.choices, account)
            form.earlier = request.form.get("earlier", form.earlier)
    if key := request.form.get("key", "").strip():
        save_key(key)
    if (form.choices, form.earlier) != shown:
        return _read(draft)
    settings = desk.settings()
    if "start" in request.form and (settings.api_key or desk.stand_in_pace is not None):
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


def _read(draft: Draft) -> ResponseReturnValue:
    desk, name = the_desk(), draft.form().earlier
    earlier = desk.editor(name).path.parent if name else None
    desk.work.read(draft, lambda: draft.for_gathering(desk.group, earlier))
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


def _review_path(form: Form) -> Path:
    return (the_desk().folder / (form.improves_in or "")).resolve() / form.review_id / "review.json"


def _to(draft: Draft) -> ResponseReturnValue:
    return redirect(url_for("preparing.show", id=draft.id), 303)
