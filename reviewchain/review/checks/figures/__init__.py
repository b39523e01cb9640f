"""The `figure` check. docs/checks.md gives its rules.

`quantities` and `mentions` read figures, and `stated` looks one up in some text, as fair by `rounding`.
`workings` does the declared sums again, and `own` knows the numbers that a review may choose for itself.
"""

from reviewchain.review.checks.figures.check import check_figures

__all__ = ["check_figures"]
