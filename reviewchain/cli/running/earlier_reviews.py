"""Pointing out an earlier review before `run` pays to start from nothing."""

import shlex
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from reviewchain.cli.inputs.requests import RequestFile
from reviewchain.cli.output import is_terminal, note
from reviewchain.schemas.request_values import same_reference
from reviewchain.text.wording import day_in_words
from reviewchain.workspace.listing import by_application
from reviewchain.workspace.review_folder import ReviewFolder

_SECONDS_TO_STOP = 10


def point_out_earlier(files: Sequence[RequestFile], out: Path, *, stand_in: bool, pays: bool) -> None:
    """A person at a terminal is given time to stop. A script is not held up."""
    unreviewed = [
        each for each in files if not (each.request.earlier or (out / each.id / "review.json").exists())
    ]
    latest: dict[str, tuple[Path, str]] = {}
    for rounds in by_application(out.glob("*/review.json")) if unreviewed else ():
        for each in rounds:
            folder = each.path.parent
            if each.result and (
                stand_in or ReviewFolder(out, folder.name, stand_in=False).holds_real_review()
            ):
                date = day_in_words(each.date)
                latest.setdefault(same_reference(each.result.application_ref), (folder, date))
    is_pointed_out = False
    for file in unreviewed:
        reference = file.request.application.reference
        if found := latest.get(same_reference(reference)):
            folder, date = found
            remedy = "add" if file.account else "gather the request with"
            note(
                f"{folder} holds an earlier review of {reference}, of {date}. This one starts from nothing. "
                "To follow up its requests and keep its corrections, "
                f"{remedy} --earlier {shlex.quote(str(folder))}"
            )
            is_pointed_out = True
    if is_pointed_out and pays and is_terminal(sys.stderr):
        note(f"Starting in {_SECONDS_TO_STOP} seconds. Ctrl-C stops it with nothing spent.")
        time.sleep(_SECONDS_TO_STOP)
