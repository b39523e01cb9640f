"""The commands on a review.json. They need neither Redis nor a key."""

import difflib
import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reviewchain.cli.options import AsJson, Format, OutFile
from reviewchain.cli.output import FAILED, emit, emit_json, note, printable, say
from reviewchain.schemas.errors import ErrorCode, InputError

if TYPE_CHECKING:
    from reviewchain.cli.saved.formats import Formats
    from reviewchain.schemas.finding import Finding

ReviewFile = Annotated[str, typer.Argument(metavar="FILE", help="A review.json. - is standard input.")]

_DIFF_LINES = 16
_DIFF_CHARACTERS = 160
# A page's styles, and its lines about who sent it, are not made from the JSON. Version 0.1 had other ones.
_PAGE_DRESS = re.compile(
    r'^(?:<style>.*?</style>|<p class="sender">.*?</p>|<footer class="imprint">.*?</footer>)\r?\n',
    re.MULTILINE | re.DOTALL,
)


def render(
    file: ReviewFile,
    format: Annotated[
        Format | None, typer.Option(case_sensitive=False, help="[default: by --out, or markdown]")
    ] = None,
    out: OutFile = None,
    write: Annotated[
        bool, typer.Option("--write", help="Bring FILE and the reports beside it up to date.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Render a review.json, such as one that you have corrected.

    Its text is checked again if request.json is beside it. --write keeps any report that you have edited.
    """
    from reviewchain.cli.saved.formats import chosen_format, deliver
    from reviewchain.cli.saved.rechecking import recheck
    from reviewchain.cli.saved.siblings import Siblings
    from reviewchain.cli.writing import is_same_file

    asked = "json" if as_json else format
    if write:
        if out:
            raise typer.BadParameter("--write writes beside FILE, so it takes no --out.")
        siblings = Siblings(_writable(file))
        review = recheck(file)
        for path in siblings.update(review.now, review.as_read):
            note(f"Wrote {path}")
        _note_findings(file, dict(enumerate(review.now.result.review.findings, 1)))
        return

    format = chosen_format(asked, out) or "markdown"
    review, siblings = recheck(file), Siblings(Path(file))
    if out and (is_same_file(out, siblings.request) or (asked != "json" and is_same_file(out, Path(file)))):
        raise typer.BadParameter("--out would replace the review or its request. Name another file.")
    content, sibling = review.now.content(format), siblings.reports.get(format)
    if out and sibling and out.resolve() == sibling.resolve():
        siblings.replace(sibling, content, review.as_read)
    else:
        deliver(content, out)
    _note_findings(file, review.numbered)


def accept(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A review.json.")],
    numbers: Annotated[list[int], typer.Argument(metavar="N", help="The findings' printed numbers, from 1.")],
    as_json: AsJson = False,
) -> None:
    """Say that doubted words are right, which takes their marks out.

    Brings FILE and the reports beside it up to date, and keeps any report that you have edited.
    """
    from reviewchain.cli.saved.findings import accept_findings, finding_lines
    from reviewchain.cli.saved.rechecking import recheck
    from reviewchain.cli.saved.siblings import Siblings

    siblings = Siblings(_writable(file))
    review = recheck(file)
    last = max([len(review.as_read.result.review.findings), *review.numbered])
    if unknown := [str(number) for number in numbers if not 1 <= number <= last]:
        held = f"Its findings are numbered from 1 to {last}." if last else "It has no findings."
        message = f"{file} has no finding {' or '.join(unknown)}, so nothing was accepted. {held}"
        raise InputError(ErrorCode.INVALID_REQUEST, message)
    chosen = {number: review.numbered[number] for number in numbers if number in review.numbered}
    accept_findings(review.now.result, chosen.values())
    written = siblings.update(review.now, review.as_read)

    findings = review.now.result.review.findings
    if as_json:
        emit_json({"findings": findings, "files": list(map(str, written))})
    elif chosen:
        say("\n".join(["Accepted:", *(finding_lines(*each) for each in chosen.items())]))
    for number in sorted(set(numbers) - chosen.keys()):
        note(f"Finding {number} needs no accepting: its words have changed, or are no longer doubted.")
    if list(review.numbered) != list(range(1, len(findings) + 1)):
        note("Some findings are gone, so the rest have new numbers.")
    note(f"Wrote {', '.join(path.name for path in written)}")
    _note_findings(file, dict(enumerate(findings, 1)))


def check(
    file: ReviewFile,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 while a finding is open, too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say whether a review's report is what its JSON renders to, and list its open findings.

    Compares the report inside FILE, and the .md and .html beside it. Exits 1 if any differs.
    """
    from reviewchain.cli.saved.findings import open_findings, what_to_do
    from reviewchain.cli.saved.rechecking import recheck

    review = recheck(file)
    diffs = _diffs(file, review.now)
    consistent = not any(diffs.values())
    still_open = {number: each for number, each in review.numbered.items() if not each.accepted}
    if as_json:
        reports = [{"report": name, "consistent": not diff, "diff": diff} for name, diff in diffs.items()]
        findings = [{"number": number, **dict(each)} for number, each in still_open.items()]
        emit_json({"consistent": consistent, "reports": reports, "open_findings": findings})
    else:
        for name, diff in diffs.items():
            say(f"{name} {'differs from' if diff else 'matches'} the JSON.")
        if not consistent:
            _print_diff(*next((name, diff) for name, diff in diffs.items() if diff))
        caveat = "" if review.now.evidence else ", but the text was not checked again"
        say("\n" + (open_findings(file, still_open) or f"No finding is open{caveat}."))
    if still_open and file != "-":
        note(what_to_do(file))
    if not consistent:
        command = f"reviewchain render {shlex.quote(file)} {'--format json' if file == '-' else '--write'}"
        note(f"\nMake corrections in the JSON's own fields. Then, to renew unedited reports: `{command}`")
    if not consistent or (strict and still_open):
        raise typer.Exit(FAILED)


def _writable(file: str) -> Path:
    if file == "-" or not Path(file).name or Path(file).suffix.lower() in (".md", ".html", ".docx", ".pdf"):
        raise typer.BadParameter("This needs a .json file to write beside.")
    return Path(file)


def _note_findings(file: str, numbered: "dict[int, Finding]") -> None:
    from reviewchain.cli.saved.findings import open_findings

    if lines := open_findings("The review" if file == "-" else file, numbered):
        note(lines)


def _diffs(file: str, formats: "Formats") -> dict[str, list[str]]:
    from reviewchain.files import MAX_REQUEST_FILE_BYTES, read_text

    diffs = {f"{file} (review.full_markdown)": _diff(formats.result.review.full_markdown, formats.markdown)}
    wanted = {".md": formats.markdown, ".html": formats.renderer.render(formats.result, "html")}
    for suffix in wanted if file != "-" else ():
        if (path := Path(file).with_suffix(suffix)).is_file():
            found = read_text(path, limit=MAX_REQUEST_FILE_BYTES) if path.stat().st_size else ""
            texts = (found, wanted[suffix])
            if suffix == ".html" and 'class="imprint"' not in found:
                texts = (_PAGE_DRESS.sub("", found), _PAGE_DRESS.sub("", wanted[suffix]))
            diffs[str(path)] = _diff(*texts)
    return diffs


def _diff(found: str, wanted: str) -> list[str]:
    lines = difflib.unified_diff(found.rstrip().splitlines(), wanted.rstrip().splitlines(), n=0, lineterm="")
    return [line for line in list(lines)[2:] if not line.startswith("@@")]


def _print_diff(name: str, diff: list[str]) -> None:
    say(f"\n- is in {name}\n+ is what the JSON renders to\n")
    for line in diff[:_DIFF_LINES]:
        emit(printable(line if len(line) <= _DIFF_CHARACTERS else f"{line[:_DIFF_CHARACTERS]}…"))
    if len(diff) > _DIFF_LINES:
        say(f"… and {len(diff) - _DIFF_LINES} more; --json has them all.")
