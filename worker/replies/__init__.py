"""Reads a model's reply exactly, or refuses it. Pure: no I/O, and no client library."""

from reviewchain.worker.replies.reader import Reading, read_reply
from reviewchain.worker.replies.refusals import OUT_OF_ROOM, check_stop_reason
from reviewchain.worker.replies.thinking import without_thinking

__all__ = ["OUT_OF_ROOM", "Reading", "check_stop_reason", "read_reply", "without_thinking"]
