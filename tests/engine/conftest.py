from contextlib import ExitStack

import pytest

from reviewchain.stand_in import StandIn
from tests.acceptance.stack import Stack
from tests.engine.clocked import Clocked


@pytest.fixture(scope="module")
def workerless_stack(tmp_path_factory):
    stack = Stack(tmp_path_factory.mktemp("clocked"))
    yield stack
    stack.close()


@pytest.fixture
def clocked(workerless_stack):
    """Makes a `Clocked` with the given settings, on an empty Redis and a new stand-in."""

    def make(**settings):
        made = Clocked(workerless_stack, **settings)
        exits.enter_context(made.client)
        return made

    workerless_stack.redis.flushdb()
    with ExitStack() as exits:
        workerless_stack.stand_in = exits.enter_context(StandIn())
        yield make
