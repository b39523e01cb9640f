"""The list of commands, and how an error becomes a message and an exit code."""

import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from reviewchain.cli.commands import desk, gather, jobs, local, merge, operator, reports
from reviewchain.cli.output import BAD_INPUT, CLOSED_PIPE, FAILED, complain, emit
from reviewchain.schemas.errors import ErrorCode, ReviewchainError
from reviewchain.writing import unusable


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except ReviewchainError as error:
            complain(error)
            unfinished = error.code in (ErrorCode.NO_RESULT, ErrorCode.WAIT_TIMEOUT)
            raise typer.Exit(FAILED if unfinished else BAD_INPUT) from None
        except BrokenPipeError:
            _abandon_stdout()
            raise typer.Exit(CLOSED_PIPE) from None
        except OSError as error:
            _abandon_stdout()
            complain(unusable(error))
            raise typer.Exit(BAD_INPUT) from None


def _abandon_stdout() -> None:
    """Or Python tries once more, as it exits, to flush what could not be written, and prints that error."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        emit(f"reviewchain {version('reviewchain')}")
        raise typer.Exit


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    # Rich's help takes twice as long, and breaks paths across lines in its error boxes.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _reviewchain(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Planning evidence in, a cycling review out.

    Exit codes: 0 done, 1 the job failed, 2 bad input or set-up.
    """


app.command()(desk.desk)
app.command()(local.run)
app.command()(gather.gather)
app.command()(reports.render)
app.command()(reports.check)
app.command()(reports.accept)
app.command()(operator.up)
app.command()(jobs.submit)
app.command()(jobs.status)
app.command("list")(jobs.list_jobs)
app.command()(jobs.show)
app.command()(jobs.cancel)
app.command()(jobs.delete)
app.command()(jobs.replay)
app.command()(operator.usage)
app.command()(operator.doctor)
app.command()(operator.schema)
app.command("stand-in")(operator.stand_in)
app.command()(local.summarize)
app.command()(merge.merge)
