import pytest

from reviewchain.local.worker_process import stand_in_variables
from reviewchain.stand_in import StandIn


@pytest.fixture(scope="module")
def api():
    """Plays the real API, for commands that are not given --stand-in."""
    with StandIn() as server:
        yield server


@pytest.fixture(scope="module")
def api_env(api):
    return stand_in_variables(api.url) | {"REVIEWCHAIN_BACKOFF_SECONDS": "0.05"}
