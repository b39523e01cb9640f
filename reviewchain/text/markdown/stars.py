"""Tells the asterisks of emphasis from those that a reader must see, as in "2.4*43 m" and "Grade II*"."""

import re

# Emphasis ends with its paragraph, list item or table row.
_BLOCK = re.compile(r"(\n(?=[ >]*+(?:\n|\||(?:[-+*]|\d++\.) )))")
# The first three branches pass over escapes, code and the addresses of links.
_STARS = re.compile(r"\\.|`[^`\n]++`|\]\(http[^\s()]++\)|(\*++)")
_QUANTITY_BEFORE = re.compile(r"\d ?(?:[cmk]?m[²³]?|%)? ?\Z")
_NUMBER_AFTER = re.compile(r" ?[£(]?\d")


def keep_stars(markdown: str) -> str:
    """`markdown` with every asterisk escaped that a parser might wrongly take for emphasis."""
    return "".join(map(_in_block, _BLOCK.split(markdown))) if "*" in markdown else markdown


def _in_block(text: str) -> str:
    literal: list[re.Match[str]] = []
    # Opening asterisks that are not yet closed: single ones (italic), and pairs (bold)
    waiting: dict[int, list[re.Match[str]]] = {1: [], 2: []}
    for run in (found for found in _STARS.finditer(text) if found[1]):
        before, after = text[run.start() - 1 : run.start()].strip(), text[run.end() : run.end() + 1].strip()
        if not before and not after:  # A bullet, or "2 * 48"
            continue
        if before.isdigit() and after.isdigit():
            literal.append(run)
        elif len(run[0]) > 1:
            _pair_long_run(run, waiting, closes=bool(before))
        elif waiting[1] and before and not after.isalnum():
            waiting[1].pop()
        elif after and not before.isalnum() and before not in (")", "%") and not _multiplies(run):
            waiting[1].append(run)
        else:
            literal.append(run)
    literal += [run for runs in waiting.values() for run in runs if len(run[0]) < 3]
    pieces, position = [], 0
    for run in sorted(literal, key=re.Match.start):
        pieces += [text[position : run.start()], "\\*" * len(run[0])]
        position = run.end()
    return "".join([*pieces, text[position:]])


def _pair_long_run(run: re.Match[str], waiting: dict[int, list[re.Match[str]]], *, closes: bool) -> None:
    """Bold may begin or end inside a word, as in "**1.2**m". Three asterisks are bold and italic at once."""
    for size in (2, 1) if len(run[0]) % 2 else (2,):
        if closes and waiting[size]:
            waiting[size].pop()
        else:
            waiting[size].append(run)


def _multiplies(star: re.Match[str]) -> bool:
    """As in "2.4 m *43 m"."""
    before = star.string[max(star.start() - 6, 0) : star.start()]
    return bool(_QUANTITY_BEFORE.search(before) and _NUMBER_AFTER.match(star.string, star.end()))
