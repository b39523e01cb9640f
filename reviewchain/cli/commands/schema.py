"""`reviewchain schema`."""

from pkgutil import resolve_name
from typing import Annotated

import typer

from reviewchain.cli.output import emit_json
from reviewchain.schemas.errors import ErrorCode, InputError

# Name -> module under `schemas`, and model
_SCHEMAS = {
    "request": "request.ReviewRequest",
    "assessment": "assessment.Assessment",
    "structure": "assessment.Assessment",
    "review": "review.ReviewResult",
    "result": "review.ReviewResult",
    "status": "status.JobStatus",
    "usage": "usage.Usage",
    "summary": "summary.Summary",
    "summary-request": "summary_request.SummaryRequest",
    "summary-reply": "summary_reply.SummaryReply",
    "insights-reply": "summary_reply.InsightsReply",
    "verdict": "verdict.MergeResult",
    "merge": "verdict.MergeResult",
}


def schema(
    name: Annotated[str, typer.Argument(metavar="NAME", help=f"One of: {', '.join(_SCHEMAS)}.")],
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Print the JSON Schema of a request, a result or a reply."""
    target = _SCHEMAS.get(name.lower().replace("_", "-"))
    if target is None:
        message = f"There is no schema {name!r}. The names are: {', '.join(_SCHEMAS)}."
        raise InputError(ErrorCode.INVALID_REQUEST, message)
    emit_json(resolve_name(f"reviewchain.schemas.{target}").model_json_schema())
