"""A small Messages API server on loopback, for the demo, tests and benchmarks. It never calls a model."""

from reviewchain.stand_in.reply import Reply
from reviewchain.stand_in.request import Request
from reviewchain.stand_in.server import StandIn

__all__ = ["Reply", "Request", "StandIn"]
