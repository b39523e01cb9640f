"""Accepting findings, and printing them under the numbers that `accept` takes."""

import shlex
import textwrap
from collections.abc import Iterable, Mapping

from reviewchain.cli.tables import counted
from reviewchain.review.checks.citations.marking import CITATION_NOT_FOUND, mark_citations
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.review import ReviewResult

_LONGEST_WORDS = 200


def accept_findings(result: ReviewResult, accepted: Iterable[Finding]) -> None:
    """Accepts those of the review's findings that have the kind, place and words of one of these."""
    keys = {finding.key for finding in accepted}
    chosen = [finding for finding in result.review.findings if finding.key in keys]
    for finding in chosen:
        finding.accepted = True
    if any(finding.kind == "citation" for finding in chosen):
        renew_citation_marks(result)


def renew_citation_marks(result: ReviewResult) -> None:
    """Makes the fields and the warnings that tell of a citation not found agree with the findings."""
    generation = result.metadata.generation
    marks = mark_citations(result.review)
    kept = [each for each in generation.warnings if each.code != CITATION_NOT_FOUND or each in marks]
    generation.warnings = kept + [each for each in marks if each not in kept]


def open_findings(subject: str, numbered: Mapping[int, Finding]) -> str:
    """Empty if none is open."""
    lines = [finding_lines(number, each) for number, each in numbered.items() if not each.accepted]
    return "\n".join([f"{subject} has {counted(len(lines), 'open finding')}:", *lines]) if lines else ""


def finding_lines(number: int, finding: Finding) -> str:
    words = textwrap.shorten(finding.text, _LONGEST_WORDS, placeholder=" …")
    return (
        f"{number:>3}. {finding.kind} in {finding.where}: “{words}”\n     {' '.join(finding.message.split())}"
    )


def what_to_do(file: str) -> str:
    name = shlex.quote(file)
    return (
        f"If it is wrong, correct the JSON, then: `reviewchain render {name} --write`\n"
        f"If it is right, give its number to: `reviewchain accept {name} N`"
    )
