"""The commands that start a Redis and a worker of their own."""

import shutil
from pathlib import Path
from typing import Annotated, Literal

import typer

from reviewchain.cli.commands import gather
from reviewchain.cli.options import PACE, AsJson, Pace, UseStandIn
from reviewchain.cli.output import FAILED, emit, emit_json, note
from reviewchain.cli.running.connecting import exiting_on_signals, summary_state
from reviewchain.documents.options import DEFAULT_CHARACTERS, DEFAULT_PICTURES, DEFAULT_SCANNED_PAGES


def run(
    context: typer.Context,
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH",
            help="With --reference, an application's documents: folders or single files. "
            "Without, requests as JSON; - is standard input.",
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Each review goes in DIR/<review_id>/.")
    ] = None,
    reference: gather.Reference = None,
    policies: gather.Policies = None,
    positions: gather.Positions = None,
    notes: gather.Notes = None,
    earlier: gather.Earlier = None,
    address: gather.Address = None,
    proposal: gather.Proposal = None,
    max_characters: gather.MaxCharacters = DEFAULT_CHARACTERS,
    include_private: gather.IncludePrivate = False,
    include: gather.Include = None,
    exclude: gather.Exclude = None,
    max_scanned_pages: gather.MaxScannedPages = DEFAULT_SCANNED_PAGES,
    max_pictures: gather.MaxPictures = DEFAULT_PICTURES,
    exclude_picture: gather.ExcludePicture = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print what would be sent and its cost, and make no call.")
    ] = False,
    stand_in: UseStandIn = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start the named reviews over.")] = False,
    improve: Annotated[
        bool, typer.Option("--improve", help="Try the missing steps of a degraded review again.")
    ] = False,
    concurrency: Annotated[int, typer.Option(min=1, max=200, metavar="N", help="Calls at once.")] = 4,
    pace: Pace = PACE,
    as_json: AsJson = False,
) -> None:
    """Review applications on this machine, from start to finish.

    Starts a private Redis and worker, writes the review, a Word file and check.html, and stops them. Run
    again, it resumes an interrupted review, replays a failed one and makes no call for a completed one.
    """
    from reviewchain.cli.inputs.requests import requests_to_run
    from reviewchain.cli.running.earlier_reviews import point_out_earlier
    from reviewchain.cli.running.outcomes import report_run
    from reviewchain.cli.running.progress import Display
    from reviewchain.local.private_stack import private_settings
    from reviewchain.local.review_run import ReviewRun, RunOptions

    if out is None and not dry_run:
        raise typer.BadParameter("name a folder for the review, such as --out out.", param_hint="--out")
    requests = requests_to_run(files, gather.options_in(context), stand_in=stand_in, dry_run=dry_run)
    if out:
        with exiting_on_signals():
            point_out_earlier(requests, out, stand_in=stand_in, pays=not (stand_in or dry_run))
    if dry_run or out is None:
        from reviewchain.cli.running.dry_run import print_dry_run

        print_dry_run(requests, private_settings(calls_api=False), as_json=as_json)
        return
    run_options = RunOptions(out, fresh, improve, concurrency, pace if stand_in else None)
    accounts = {file.id: file.account for file in requests}
    review_run = ReviewRun({file.id: file.request for file in requests}, run_options, note, accounts)
    with exiting_on_signals(), Display(expects_worker=True) as display:
        reviews = review_run.complete(display.update)
    report_run(reviews, review_run.stack.folder, stand_in=stand_in, as_json=as_json)
    if not all(review.result for review in reviews):
        raise typer.Exit(FAILED)


def summarize(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Plain text, markdown or a saved page. - is standard input.")
    ],
    url: Annotated[str | None, typer.Option(help="Where the article is published.")] = None,
    title: Annotated[str | None, typer.Option(help="Its title, if you know it.")] = None,
    language: Annotated[Literal["en", "ru", "auto"], typer.Option(case_sensitive=False)] = "auto",
    two_pass: Annotated[
        bool | None,
        typer.Option("--two-pass/--one-pass", help="Add insights. [default: SUMMARY_TWO_PASS_ENABLED]"),
    ] = None,
    format: Annotated[
        Literal["json", "text", "article"],
        typer.Option(
            case_sensitive=False,
            help="text is a short card. article is the text as read, with no call.",
        ),
    ] = "json",
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as koi8-r, if the text comes out garbled.")
    ] = None,
    stand_in: UseStandIn = False,
    pace: Pace = PACE,
    as_json: AsJson = False,
) -> None:
    """Summarise an article in English or Russian.

    Self-contained, like run. If it is interrupted or fails, the same command takes it up again.
    """
    from reviewchain.cli.inputs.articles import read_source
    from reviewchain.cli.running.outcomes import shortfall
    from reviewchain.cli.running.progress import Display
    from reviewchain.local.private_stack import PrivateStack, private_settings
    from reviewchain.schemas.summary import Summary
    from reviewchain.summary.card import summary_card
    from reviewchain.summary.pages import request_for
    from reviewchain.worker.jobs.summary.job import new_summary, request_hash

    text = read_source(file, encoding)
    request = request_for(text, url=url, title=title, language=language)
    if format == "article":
        emit(request.text)
        return
    settings = private_settings(calls_api=not stand_in)
    request.two_pass = settings.summary_two_pass if two_pass is None else two_pass
    summary_id = f"sum_{request_hash(request, as_sent=text)[:20]}"

    stack = PrivateStack(summary_state(summary_id, stand_in=stand_in), settings, note)
    with exiting_on_signals(), stack, Display(expects_worker=True) as display:
        control = stack.client.control
        earlier = next(control.store.jobs(), None)
        control.submit(new_summary(request, summary_id, as_sent=text), request)
        if earlier:
            stack.take_up(earlier, improve=True)
        [status] = stack.finish(
            [summary_id], display.update, concurrency=1, stand_in_pace=pace if stand_in else None
        )
        summary = control.store.result(summary_id, "summary")

    if remark := shortfall(status, stack.folder, "Run the same command again to pay for only the insights."):
        note(remark)
    if not isinstance(summary, Summary):
        raise typer.Exit(FAILED)
    if as_json or format == "json":
        emit_json(summary)
    else:
        emit(summary_card(summary))
    # Only now that the summary has been handed over is its state of no more use.
    if not status.degraded:
        shutil.rmtree(stack.folder, ignore_errors=True)
