"""`reviewchain gather`, and the options that it shares with `run`."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated

import typer

from reviewchain.cli.output import emit
from reviewchain.documents.options import (
    DEFAULT_CHARACTERS,
    DEFAULT_PICTURES,
    DEFAULT_SCANNED_PAGES,
    GatherOptions,
    picture_named,
)

_REFERENCE = typer.Option(metavar="REF", help="The council's reference for the application.")
Reference = Annotated[str | None, _REFERENCE]
Policies = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Policy documents. [default: REVIEWCHAIN_POLICY_DIR]")
]
Positions = Annotated[Path | None, typer.Option(metavar="FILE", help="The group's standing positions.")]
Notes = Annotated[Path | None, typer.Option(metavar="FILE", help="What the group has seen or counted.")]
Earlier = Annotated[
    Path | None, typer.Option(metavar="DIR", help="For amended plans: the folder of the last review.")
]
Address = Annotated[str | None, typer.Option(metavar="TEXT", help="The site's address.")]
Proposal = Annotated[str | None, typer.Option(metavar="TEXT", help="The proposal, as the council words it.")]
MaxCharacters = Annotated[int, typer.Option(metavar="N", help="The most evidence to take from documents.")]
IncludePrivate = Annotated[
    bool, typer.Option("--include-private", help="Also read neighbours' comments, forms and weekly lists.")
]
Include = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE[#PAGE]",
        help="Send this file, or this page as a picture. Repeatable.",
    ),
]
Exclude = Annotated[list[str] | None, typer.Option(metavar="FILE", help="Leave this file out. Repeatable.")]
MaxScannedPages = Annotated[int, typer.Option(metavar="N", help="The most scanned pages to recognise.")]
MaxPictures = Annotated[int, typer.Option(metavar="N", help="The most plans to show the model; 0 for none.")]
ExcludePicture = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE[#PAGE]", help="Send no picture of this file or page. Repeatable."),
]


def options_in(context: typer.Context) -> GatherOptions:
    """From those of a command's parameters that have the options' names."""
    names = {field.name for field in fields(GatherOptions)}
    given = {name: value for name, value in context.params.items() if name in names and value is not None}
    pictures = tuple(map(picture_named, context.params["exclude_picture"]))
    return GatherOptions(given.pop("reference", ""), exclude_pictures=pictures, **given)


def gather(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="FOLDER", help="An application's documents: folders or single files."),
    ],
    reference: Annotated[str, _REFERENCE],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="[default: standard output]")] = None,
    policies: Policies = None,
    positions: Positions = None,
    notes: Notes = None,
    earlier: Earlier = None,
    address: Address = None,
    proposal: Proposal = None,
    max_characters: MaxCharacters = DEFAULT_CHARACTERS,
    include_private: IncludePrivate = False,
    include: Include = None,
    exclude: Exclude = None,
    max_scanned_pages: MaxScannedPages = DEFAULT_SCANNED_PAGES,
    max_pictures: MaxPictures = DEFAULT_PICTURES,
    exclude_picture: ExcludePicture = None,
) -> None:
    """Make a request from a folder of downloads.

    Reads PDFs, scans, office files, emails, saved pages and ZIP archives, and keeps the passages and plans
    that bear on cycling. It needs no key and no Redis.
    """
    from reviewchain.cli.inputs.folder_request import check_destination, gather_aloud
    from reviewchain.cli.output import note
    from reviewchain.writing import as_request_file, write_atomically

    if out and str(out) != "-":
        check_destination(out)
    gathered = gather_aloud(paths, options_in(context))
    request = as_request_file(gathered.request)
    if out and str(out) != "-":
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, request)
        note(f"Wrote {out}")
    else:
        emit(request)
