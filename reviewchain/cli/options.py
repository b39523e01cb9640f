"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Format = Literal["json", "markdown", "html", "text", "docx", "pdf", "check", "response"]

RequestFiles = Annotated[
    list[str], typer.Argument(metavar="FILE", help="Review requests, as JSON. - is standard input.")
]
JobId = Annotated[str, typer.Argument(metavar="ID", help="A review's or a summary's id.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
OutFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write here, in the format of its ending, such as .docx or .pdf."),
]
ResponseCharacters = Annotated[
    int | None,
    typer.Option(
        "--max-characters",
        min=1,
        metavar="N",
        help="The response's limit. [default: REVIEWCHAIN_RESPONSE_CHARACTERS, or 5,000]",
    ),
]
Addressee = Annotated[
    str | None, typer.Option("--to", metavar="TEXT", help="The Word response's addressee. \\n breaks a line.")
]
State = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Look in what `run` or `summarize` left in DIR, not at REDIS_URL."),
]
UseStandIn = Annotated[
    bool, typer.Option("--stand-in", help="Use the stand-in server: no key, no cost and no real model.")
]
# Slow enough for the progress to be seen
PACE = 1.5
Pace = Annotated[
    float, typer.Option(min=0, max=3600, metavar="SECONDS", help="How long each stand-in reply takes.")
]
