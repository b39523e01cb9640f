"""Reads a model's reply exactly, or refuses it. Pure: no I/O, and no client library."""

from reviewchain.worker.replies.reader import Reading, read_reply
from reviewchain.worker.replies.refusals import check_stop_reason
from reviewchain.worker.replies.thinking import without_thinking

__all__ = ["Reading", "check_stop_reason", "read_reply", "without_thinking"]
