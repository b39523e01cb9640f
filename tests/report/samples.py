"""A model-written review of ordinary size, and a fallback reply about the same scheme."""

from reviewchain.report.renderer import Renderer
from reviewchain.review.placing import sources_for
from reviewchain.review.reading.fallback import read_fallback
from reviewchain.review.reading.sections import add_prose
from reviewchain.review.where import Where
from reviewchain.schemas.request import Application
from reviewchain.schemas.review import Generation, ResultMetadata, Review, ReviewResult
from reviewchain.schemas.source import Origin

RENDERER = Renderer()
APPLICATION = Application(
    reference="26/00412/F",
    address="Land east of Tansy Road, Wexlow",
    proposal="Erection of 48 dwellings with access, parking and open space",
    status="Under consultation",
    date_validated="2026-11-30",
)
ASSESSMENT_URL = "https://planning.example.org/docs/Transport Assessment (rev B).pdf"
PLAN_URL = "https://planning.example.org/docs?id=7&copy;=site_plan"
URLS = [ASSESSMENT_URL, PLAN_URL]

SECTIONS = {
    "Cycle Parking": (
        "The scheme provides **96 covered spaces** for 48 dwellings, which meets Policy T2 in full.\n\n"
        "| Dwelling | Homes | Spaces |\n|---|--:|--:|\n| Flats | 12 | 24 |\n| Houses | 36 | 72 |\n\n"
        "No space for cargo or adapted cycles is shown in the documents."
    ),
    "Cycle Routes": (
        "Riders would share Tansy Road with lorries, in a painted lane of 1.2 m. The red line boundary "
        "takes in the verge, so there is room for a kerbed track. This aspect is rated red.\n\n"
        "- The lane is *narrower* than the 2.0 m minimum.\n- It ends 40 m short of the school crossing."
    ),
    "Junctions": "The entrance has 10 m corners, which invite fast turns across the path of riders.",
    "Permeability": "A fence closes the green corridor to the east, which adds 600 m to the trip to school.",
    "Policy Compliance": "The scheme meets one of three policies. The overall rating is red.",
}


def review(**changes):
    aspects = [
        ("Cycle Parking", "green", "Enough covered stands", "All 96 spaces are covered and lit."),
        ("Cycle Routes", "red", "No protected route on Tansy Road", "Riders share the road with lorries."),
        ("Junctions", "amber", "Wide site entrance", "The corners invite fast turns."),
        ("Permeability", "amber", "No link to the east", "A fence blocks the way to Wexlow school."),
        ("Policy Compliance", "amber", "Two policies unmet", "The plan meets one of three."),
    ]
    quote = {
        "text": "An advisory lane of 1.2 m is proposed.",
        "document": "Transport Assessment",
        "pages": "4,5",
    }
    fields = {
        "overall_rating": "red",
        "summary": "The scheme parks cycles well, but gives riders no safe way to reach them.",
        "aspects": [
            dict(zip(("name", "rating", "key_issue", "analysis"), row, strict=True))
            | {"quotes": [quote] if row[1] == "red" else []}
            for row in aspects
        ],
        "policy_compliance": [
            {"requirement": "Secure cycle parking", "policy_source": "Wexlow Plan T2", "compliant": True},
            {
                "requirement": "Protected cycle access",
                "policy_source": "LTN 1/20 Table 5-2",
                "compliant": False,
                "notes": "Paint only.",
                "citation_not_found": True,
            },
        ],
        "recommendations": ["Build a kerbed track on Tansy Road.", "Tighten the entrance corners to 4 m."],
        "suggested_conditions": ["Before first occupation, the track shall be open. Reason: highway safety."],
        "key_documents": [
            {"title": "Planning Statement", "category": "Application Core", "summary": "The policy case."},
            {
                "title": "Transport Assessment",
                "category": "Transport & Access",
                "summary": "Trip forecasts and the access design.",
                "url": ASSESSMENT_URL,
            },
        ],
        "model": "claude-sonnet-5-5",
    }
    return Review.model_validate(fields | changes)


def stored(review, mode="two_phase", warnings=()):
    """The record as it is read back from JSON."""
    result = ReviewResult(
        review_id="rev_1",
        application_ref=APPLICATION.reference,
        application=APPLICATION,
        review=review,
        metadata=ResultMetadata(
            model=review.model, generation=Generation(mode=mode, warnings=list(warnings))
        ),
    )
    result.review.full_markdown = RENDERER.render(result, "markdown")
    return ReviewResult.model_validate_json(result.model_dump_json())


def two_phase(sections=SECTIONS, **changes):
    written, warnings = add_prose(review(**changes), sections, URLS)
    return stored(written, warnings=warnings)


def name_source(review, where, statement, document, pages, text="A sentence of the evidence.", **more):
    start = Where.parse(where).get(review).index(statement)
    origin = Origin(text=text, document=document, pages=pages, **more)
    review.sources += sources_for(review, where, start, start + len(statement), [origin])


FALLBACK = """\
# Cycle Advocacy Review: 26/00412/F

## Assessment Summary

**Overall Rating:** RED

| Aspect | Rating | Key Issue |
|---|---|---|
| Cycle Parking | GREEN | Enough covered stands |
| Cycle Routes | RED | No protected route |
| Junctions | AMBER | Wide site entrance |
| Permeability | AMBER | No link to the east |
| Policy Compliance | AMBER | Two policies unmet |

## Detailed Assessment

### 1. Cycle Parking

All 96 spaces are covered.

## Recommendations

1. Build a **kerbed** track.
2. Tighten the corners.

## Suggested Conditions

1. Finish the track first.
   Reason: safety.
"""


def fallback(text=FALLBACK):
    written, warnings = read_fallback(text, APPLICATION, URLS)
    return stored(written, "fallback_markdown", warnings)
