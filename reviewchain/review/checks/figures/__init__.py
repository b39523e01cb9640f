"""The `figure` check. docs/checks.md gives its rules.

`quantities` and `describing` read the evidence (`sources`) and the review (`claims`) into `mentions`.
`tables` and `implied` add what a figure takes from its setting.
`matching` finds each claim's source; `workings` and `plain_sums` account for the review's own figures.
"""

from reviewchain.review.checks.figures.check import FigureCheck

__all__ = ["FigureCheck"]
