"""The `figure` check. docs/figures.md gives its rules."""

from reviewchain.worker.jobs.review.checks.figures.check import check_figures

__all__ = ["check_figures"]
