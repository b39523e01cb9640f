import pytest

from reviewchain.local.worker_process import stand_in_variables
from reviewchain.stand_in import StandIn
from tests.acceptance.warm_worker import WarmWorker


@pytest.fixture(scope="module")
def api():
    """Plays the real API, for commands that are not given --stand-in."""
    with StandIn() as server:
        yield server


@pytest.fixture(scope="module")
def api_env(api):
    return stand_in_variables(api.url) | {"REVIEWCHAIN_BACKOFF_SECONDS": "0.05"}


@pytest.fixture(scope="package", autouse=True)
def warm_workers():
    """For commands that run in this process. Those in their own start their worker as a user's would."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reviewchain.local.private_stack.WorkerProcess", WarmWorker)
        yield
