"""The list of reviews, the group's details, and the API key."""

import os
import re
from collections.abc import Iterable

import dotenv
from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from reviewchain.desk.desk import the_desk
from reviewchain.desk.group import Details
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.worker.settings import env_file
from reviewchain.workspace.listing import by_application

pages = Blueprint("home", __name__)
_KEY = "ANTHROPIC_API_KEY"


@pages.get("/")
def reviews() -> str:
    desk = the_desk()
    drafts = {
        draft: form for draft, form in desk.drafts().items() if form.reference or draft.documents.sizes()
    }
    return render_template("reviews.html", applications=by_application(desk.review_paths()), drafts=drafts)


@pages.get("/group")
def group() -> str:
    return render_template("group.html")


@pages.post("/group")
def save_group() -> ResponseReturnValue:
    remember_group()
    return redirect(url_for(".reviews"), 303)


def remember_group() -> None:
    the_desk().remember(Details(**dict(the_desk().group.details()) | typed(Details.model_fields, "group_")))


def typed(names: Iterable[str], prefix: str = "") -> dict[str, str]:
    """A page sends only the fields that were changed in it, so that it cannot undo another tab's."""
    given = (name for name in names if prefix + name in request.form)
    return {name: request.form[prefix + name].replace("\r\n", "\n").strip() for name in given}


@pages.app_template_global()
def can_save_key() -> bool:
    """A key in the environment would override the one in the file."""
    return bool(env_file()) and not os.environ.get(_KEY)


def save_key(key: str) -> None:
    if not (path := env_file()) or not re.fullmatch(r"[!-~]+", key):
        raise InputError(ErrorCode.MISCONFIGURED, "That is not an API key. Go back, and copy it again.")
    path.touch()
    path.chmod(0o600)
    dotenv.set_key(path, _KEY, key)
