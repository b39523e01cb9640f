"""Whether each policy, paragraph, table, limb and authority that a review cites was supplied."""

from reviewchain.review.checks.citations.check import check_citations

__all__ = ["check_citations"]
