"""For a host's own tests. `pytest_plugins = ["reviewchain.testing"]` enables the fixtures.

PYTEST_DONT_REWRITE: without this word, pytest warns a conftest that also imports from here.
"""

from reviewchain.stand_in import Reply, Request, StandIn
from reviewchain.testing.stack import Stack, example_request

__all__ = ["Reply", "Request", "Stack", "StandIn", "example_request"]

# Named, not imported, so that the rest works without pytest.
pytest_plugins = ["reviewchain.testing.fixtures"]
