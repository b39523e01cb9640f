"""A reply to the fallback call, put together from replies to the other two."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from reviewchain.schemas.assessment import DOCUMENT_CATEGORIES

_SECTION = re.compile(r'<aspect name="([^"]+)">(.*?)</aspect>', re.DOTALL)
_VERDICTS = {"not_shown": "NOT SHOWN", "justified": "JUSTIFIED"}


def fallback_report(application: Mapping[str, Any], structure: Mapping[str, Any], report: str) -> str:
    """All eight parts of the report, as a model would write them."""
    # Two paragraphs an aspect keep the whole within the tokens that are set aside for a fallback.
    prose = {name: "\n\n".join(text.strip().split("\n\n")[:2]) for name, text in _SECTION.findall(report)}
    aspects = structure["aspects"]
    facts = (
        f"- **{name.replace('_', ' ').title()}:** {value}" for name, value in application.items() if value
    )
    ratings = [(aspect["name"], aspect["rating"].upper(), aspect["key_issue"]) for aspect in aspects]
    requirements = [
        (
            row["requirement"],
            row["policy_source"],
            _VERDICTS.get(row.get("outcome"), "YES" if row["compliant"] else "NO"),
            row.get("notes") or "",
        )
        for row in structure["policy_compliance"]
    ]
    parts = [
        f"# Cycle Advocacy Review: {application['reference']}",
        "## Application Summary",
        "\n".join(facts),
        "## Key Documents",
        _documents(structure["key_documents"]) or "No key documents.",
        "## Assessment Summary",
        f"**Overall Rating:** {structure['overall_rating'].upper()}",
        structure.get("summary"),
        _table(("Aspect", "Rating", "Key Issue"), ratings),
        "## Detailed Assessment",
        *(
            f"### {number}. {aspect['name']}\n\n{prose.get(aspect['name'], aspect['analysis'])}"
            for number, aspect in enumerate(aspects, 1)
        ),
        "## Policy Compliance Matrix",
        _table(("Requirement", "Policy Source", "Compliant?", "Notes"), requirements),
        "## Recommendations",
        _numbered(structure["recommendations"]) or "No recommendations.",
        "## Suggested Conditions",
        _numbered(structure["suggested_conditions"]) or "No suggested conditions.",
        _workings(structure.get("workings") or []),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _workings(workings: Sequence[Mapping[str, Any]]) -> str:
    lines = [" | ".join(each.get(key) or "" for key in ("id", "about", "sum", "figure")) for each in workings]
    return "\n".join(["<workings>", *lines, "</workings>"]) if lines else ""


def _documents(documents: Sequence[Mapping[str, Any]]) -> str:
    groups = []
    for category in DOCUMENT_CATEGORIES:
        if lines := [f"- {_link(d)}: {d['summary']}" for d in documents if d["category"] == category]:
            groups.append("\n".join([f"### {category}", "", *lines]))
    return "\n\n".join(groups)


def _link(document: Mapping[str, Any]) -> str:
    return f"[{document['title']}](<{document['url']}>)" if document.get("url") else str(document["title"])


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(
        "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in row) + " |"
        for row in (header, ["---"] * len(header), *rows)
    )


def _numbered(items: Iterable[str]) -> str:
    return "\n".join(f"{number}. {' '.join(item.split())}" for number, item in enumerate(items, 1))
