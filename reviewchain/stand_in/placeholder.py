"""Replies that meet each contract and say nothing about the request, since no model has read it."""

from typing import Any

from reviewchain.schemas.assessment import ASPECT_NAMES

_NOTICE = "Placeholder from the stand-in: no model has read this."

APPLICATION = {"reference": "Placeholder", "proposal": _NOTICE}

STRUCTURE: dict[str, Any] = {
    "aspects": [
        {
            "name": name,
            "analysis": f"{_NOTICE} Notes on {name.lower()} would stand here.",
            "quotes": [],
            "policy_refs": [],
            "key_issue": f"Placeholder: {name.lower()} was not assessed",
            "rating": "amber",
        }
        for name in ASPECT_NAMES
    ],
    "policy_compliance": [],
    "overall_rating": "amber",
    "summary": f"{_NOTICE} The ratings are placeholders too, and say nothing about this application [s0].",
    "recommendations": ["Placeholder: run the review with an API key to get real recommendations."],
    "suggested_conditions": [],
    "key_documents": [],
}

FOLLOW_UP = {"notes": f"{_NOTICE} What became of the request would stand here [s0].", "outcome": "not_shown"}

REPORT = "\n\n".join(
    f'<aspect name="{name}">\n{_NOTICE} An assessment of {name.lower()} would stand here [s0].\n</aspect>'
    for name in ASPECT_NAMES
)

SUMMARY: dict[str, Any] = {
    "tldr": "Placeholder from the stand-in.",
    "summary_250": _NOTICE,
    "summary_1000": f"{_NOTICE} Run the summary with an API key to get a real one.",
    "key_ideas": [_NOTICE],
    "confidence": 0,
    "hallucination_risk": "high",
}

INSIGHTS: dict[str, Any] = {"topic_overview": _NOTICE, "new_facts": [], "open_questions": [], "critique": []}
