"""Printing findings under the numbers that `accept` takes."""

import shlex
import textwrap
from collections.abc import Mapping

from reviewchain.schemas.finding import Finding
from reviewchain.text.wording import counted

_LONGEST_WORDS = 200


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
