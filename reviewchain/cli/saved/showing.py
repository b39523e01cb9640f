"""`reviewchain show`: a stored result, in the format that was asked for."""

import typer

from reviewchain.cli.options import Format
from reviewchain.cli.output import as_json, note
from reviewchain.cli.saved.formats import Formats
from reviewchain.cli.saved.review_files import checked_renderer
from reviewchain.client import Client
from reviewchain.local.private_stack import private_settings
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.errors import JobError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.review import ReviewResult
from reviewchain.summary.card import summary_card


def shown(client: Client, job_id: str, format: Format | None) -> str | bytes:
    result = client.result(job_id)
    if format == "json":
        return as_json(result)
    if not isinstance(result, ReviewResult):
        if format not in (None, "text"):
            raise typer.BadParameter(f"{job_id} is a summary, whose formats are json and text.")
        return summary_card(result)
    settings = private_settings(calls_api=False)
    evidence = _evidence(client, job_id, settings.input_budget) if format == "check" else None
    return Formats(checked_renderer(settings), result, evidence).content(format or "markdown")


def _evidence(client: Client, job_id: str, budget: int) -> Evidence | None:
    try:
        request = ReviewRequest.model_validate_json(client.control.store.request(job_id))
    except JobError:
        note(f"The request of {job_id} is no longer stored, so the sheet shows no sources.")
        return None
    return prepare_evidence(request, budget)
