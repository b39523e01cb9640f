"""The commands on a review.json. They need neither Redis nor a key."""

import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reviewchain.cli.options import Addressee, AsJson, Format, OutFile, ResponseCharacters
from reviewchain.cli.output import FAILED, emit, emit_json, note, printable, say

if TYPE_CHECKING:
    from reviewchain.workspace.review_files import Saved
    from reviewchain.workspace.saved_review import SavedReview

ReviewFile = Annotated[str, typer.Argument(metavar="FILE", help="A review.json. - is standard input.")]

_DIFF_LINES = 16
_DIFF_CHARACTERS = 160


def render(
    file: ReviewFile,
    format: Annotated[
        Format | None, typer.Option(case_sensitive=False, help="[default: by --out, or markdown]")
    ] = None,
    out: OutFile = None,
    max_characters: ResponseCharacters = None,
    to: Addressee = None,
    write: Annotated[
        bool, typer.Option("--write", help="Bring FILE and the reports beside it up to date.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Render a review.json, such as one that you have corrected.

    Its text is checked again if request.json is beside it. --write keeps any report that you have edited.
    """
    from reviewchain.cli.formats import chosen_format, deliver, response_options
    from reviewchain.writing import is_same_file

    asked = "json" if as_json else format
    if write:
        if out:
            raise typer.BadParameter("--write writes beside FILE, so it takes no --out.")
        review = _open(_writable(file))
        if max_characters or to is not None:
            review.set_response(max_characters, to)
        for path in _noted(review.save(), file).written:
            note(f"Wrote {path}")
        _note_findings(file, review)
        return

    chosen = chosen_format(asked, out) or "markdown"
    response = response_options(chosen, max_characters, to)
    review = _open(file)
    if out and (
        is_same_file(out, review.files.request) or (asked != "json" and is_same_file(out, review.path))
    ):
        raise typer.BadParameter("--out would replace the review or its request. Name another file.")
    deliver(review.formats.content(chosen, response), out, review.on_disk, response)
    _note_findings(file, review)


def accept(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A review.json.")],
    findings: Annotated[
        list[str] | None, typer.Argument(metavar="N", help="The findings' printed numbers, or ranges as 2-5.")
    ] = None,
    checked_by: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Declare that NAME has checked the review, until its text changes."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say that doubted words are right, which takes their marks out; or that you have checked the review.

    Brings FILE and the reports beside it up to date, and keeps any report that you have edited.
    """
    from reviewchain.cli.findings import finding_lines

    if not findings and checked_by is None:
        raise typer.BadParameter("Give the findings' numbers, or --checked-by NAME.")
    numbers = [number for each in findings or [] for number in _numbers(each)]
    review = _open(_writable(file))
    chosen = review.accept(numbers)
    if checked_by is not None:
        review.mark_checked(checked_by)
    numbers_before = list(review.findings)
    written = _noted(review.save(), file).written

    if as_json:
        files = list(map(str, written))
        emit_json(
            {"findings": review.result.review.findings, "checked_by": review.checked_by, "files": files}
        )
    elif chosen:
        say("\n".join(["Accepted:", *(finding_lines(*each) for each in chosen.items())]))
    if checked_by is not None:
        note(f"The declaration says that {review.checked_by} has checked the text, until that changes.")
    for number in sorted(set(numbers) - chosen.keys()):
        note(f"Finding {number} needs no accepting: its words have changed, or are no longer doubted.")
    if list(review.findings) != numbers_before:
        note("Some findings are gone, so the rest have new numbers.")
    note(f"Wrote {', '.join(path.name for path in written)}")
    _note_findings(file, review)


def check(
    file: ReviewFile,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 too if a finding is open, or it could not check.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Say whether a review's report is what its JSON renders to, and list its open findings.

    Compares the report inside FILE, and the .md and .html beside it. Exits 1 if any differs.
    """
    from reviewchain.cli.findings import open_findings, what_to_do
    from reviewchain.workspace.comparing import differences

    review = _open(file)
    diffs = differences(review)
    consistent = not any(diffs.values())
    still_open = {number: each for number, each in review.findings.items() if not each.accepted}
    if as_json:
        reports = [{"report": name, "consistent": not diff, "diff": diff} for name, diff in diffs.items()]
        findings = [{"number": number, **dict(each)} for number, each in still_open.items()]
        emit_json(
            {
                "consistent": consistent,
                "checked": not review.not_checked,
                "reports": reports,
                "open_findings": findings,
            }
        )
    else:
        for name, diff in diffs.items():
            say(f"{name} {'differs from' if diff else 'matches'} the JSON.")
        if not consistent:
            _print_diff(*next((name, diff) for name, diff in diffs.items() if diff))
        caveat = ", but the text was not checked again" if review.not_checked else ""
        say("\n" + (open_findings(file, still_open) or f"No finding is open{caveat}."))
    if still_open and file != "-":
        note(what_to_do(file))
    if not consistent:
        command = f"reviewchain render {shlex.quote(file)} {'--format json' if file == '-' else '--write'}"
        note(f"\nMake corrections in the JSON's own fields. Then, to renew unedited reports: `{command}`")
    if not consistent or (strict and (still_open or review.not_checked)):
        raise typer.Exit(FAILED)


def _numbers(given: str) -> range:
    found = re.fullmatch(r"(\d{1,4})(?:[-–](\d{1,4}))?,?", given.strip())
    if not found or not (numbers := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise typer.BadParameter(f"{given!r} is no finding's number, or range such as 2-5.")
    return numbers


def _open(file: str) -> "SavedReview":
    from reviewchain.local.private_stack import open_review
    from reviewchain.review.reading.sections import contradicting_texts

    review = open_review(file)
    if review.not_checked:
        note(f"The text could not be checked again, so its findings are as they were. {review.not_checked}")
    if review.withdrawn_check:
        note(
            f"The text has changed since {review.withdrawn_check} checked it, so the declaration no longer "
            "says so. When it has been read again, use `reviewchain accept` with --checked-by."
        )
    # A corrected rating drops a summary that contradicts it from the report, and the user must hear of that.
    for warning in contradicting_texts(review.result.review):
        note(f"{warning.message} Reword it in the JSON.")
    return review


def _noted(saved: "Saved", file: str) -> "Saved":
    from reviewchain.cli.formats import note_set_aside

    if any(path.name == Path(file).name for path in saved.set_aside):
        note("full_markdown is written anew. Put any words that you typed there in the review's own fields.")
    note_set_aside(saved.set_aside)
    for path in saved.kept:
        note(
            f"{path} has been edited, so it is kept as it is, and is not up to date. To replace it, "
            f"move it away and run `reviewchain render {shlex.quote(file)} --write`"
        )
    for path in filter(Path.exists, saved.unmade):
        note(f"{path} is not up to date. {saved.unmade[path]}")
    return saved


def _writable(file: str) -> str:
    if file == "-" or not Path(file).name or Path(file).suffix.lower() in (".md", ".html", ".docx", ".pdf"):
        raise typer.BadParameter("This needs a .json file to write beside.")
    return file


def _note_findings(file: str, review: "SavedReview") -> None:
    from reviewchain.cli.findings import open_findings

    if lines := open_findings("The review" if file == "-" else file, review.findings):
        note(lines)


def _print_diff(name: str, diff: list[str]) -> None:
    say(f"\n- is in {name}\n+ is what the JSON renders to\n")
    for line in diff[:_DIFF_LINES]:
        emit(printable(line if len(line) <= _DIFF_CHARACTERS else f"{line[:_DIFF_CHARACTERS]}…"))
    if len(diff) > _DIFF_LINES:
        say(f"… and {len(diff) - _DIFF_LINES} more; --json has them all.")
