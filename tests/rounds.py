"""An invented application in two rounds, with model-written replies that name their sources by words."""

import json
import re

from reviewchain.schemas.assessment import ASPECT_NAMES

REFERENCE = "26/00777/F"
STATEMENT = """# Transport Statement

The proposal is for 48 flats on Tannery Road, with a new vehicle access.

The cycle store holds {} cycles on Sheffield stands.

The path to the canal towpath is 2 m wide and is shared by people walking and cycling.
"""
NOTES = "We counted 212 people cycling past the site on Tannery Road in one hour.\n"
REQUESTS = ["Provide 96 cycle spaces.", "Widen the path to 3 m.", "Add a zebra crossing of Tannery Road."]
ANSWERS = [
    {"request": 2, "notes": "The path is still 2 m wide {The path to}.", "outcome": "not_met"},
    {"request": 1, "notes": "The store now holds 96 cycles {The cycle store}.", "outcome": "met"},
]


def structure(prompt, *, summary="The flats need a better path.", **fields):
    aspects = [
        {"name": name, "analysis": "It needs work.", "key_issue": "More detail is needed", "rating": "amber"}
        for name in ASPECT_NAMES
    ]
    reply = {"aspects": aspects, "policy_compliance": [], "overall_rating": "amber", "summary": summary}
    reply |= {"recommendations": ["Show the path."], "suggested_conditions": [], "key_documents": []}
    return with_ids(json.dumps(reply | fields), prompt)


def with_ids(reply, prompt):
    """`{The cycle store}` becomes the id of the prompt's first sentence that opens so."""

    def named(opening):
        return re.search(rf"(\[s\d+\]) (?:[-\d.]+ )?{re.escape(opening[1])}", prompt)[1]

    return re.sub(r"\{(\w[\w ]*)\}", named, reply)
