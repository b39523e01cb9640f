"""The report: reading the model's prose, and rendering a stored review. Pure functions, with no I/O
but the reading of templates."""

from reviewchain.worker.jobs.review.report.fallback import read_fallback
from reviewchain.worker.jobs.review.report.formats import Format
from reviewchain.worker.jobs.review.report.renderer import BUILT_IN_TEMPLATES, Renderer
from reviewchain.worker.jobs.review.report.sections import (
    add_prose,
    add_shown_context,
    contradicting_texts,
    read_sections,
)

__all__ = [
    "BUILT_IN_TEMPLATES",
    "Format",
    "Renderer",
    "add_prose",
    "add_shown_context",
    "contradicting_texts",
    "read_fallback",
    "read_sections",
]
