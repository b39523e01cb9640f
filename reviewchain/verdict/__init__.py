"""Merges a reviewer's verdict into a markdown draft. Pure text work: no model, no store."""

from reviewchain.verdict.merge import merge_verdict

__all__ = ["merge_verdict"]
