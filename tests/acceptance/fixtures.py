"""Fixtures over real processes, for every test folder.

`stack` is a running stack with one worker, behind pytest-celery's `celery_setup`. Starting a worker takes
seconds, so tests share one for each pool and keep apart by job id. A test that breaks or reconfigures
things is marked `own_stack(pool=..., concurrency=..., **settings)`. `bare_stack` has no worker yet.
"""

import subprocess
from contextlib import ExitStack
from functools import cache

import pytest
from pytest_celery import CeleryTestBackend, CeleryTestBroker, CeleryTestWorker

from tests.acceptance.containers import ProcessContainer
from tests.acceptance.stack import Stack, new_id
from tests.paths import ROOT

SHORT_WAITS = {"lease_seconds": 3}
SHORT_TIMEOUTS = {"structure_timeout": 4, "report_timeout": 4, "fallback_timeout": 4}

both_pools = pytest.mark.parametrize("pool", ["prefork", "threads"])


@pytest.fixture
def pool():
    return "prefork"


@pytest.fixture
def review_id():
    return new_id()


@pytest.fixture(scope="session")
def host_python():
    """The Python of an environment that has arq, this checkout and the lowest versions that we allow."""
    subprocess.run(["sh", ROOT / "scripts" / "host-env.sh"], check=True)
    return ROOT / ".tools" / "host" / "bin" / "python"


@pytest.fixture
def bare_stack(tmp_path):
    stack = Stack(tmp_path, **SHORT_WAITS)
    yield stack
    stack.close()


@pytest.fixture(scope="session")
def shared_stack(tmp_path_factory):
    """Gives the stack of a pool, which starts when it is first asked for."""

    @cache
    def of(pool):
        stack = Stack(tmp_path_factory.mktemp(pool), **SHORT_TIMEOUTS)
        exits.callback(stack.close)
        stack.start_worker(pool)
        return stack

    with ExitStack() as exits:
        yield of


@pytest.fixture
def running_stack(request, pool, shared_stack):
    if marker := request.node.get_closest_marker("own_stack"):
        stack = request.getfixturevalue("bare_stack")
        stack.start_worker(**{"pool": pool, "concurrency": 2} | marker.kwargs)
        return stack
    return shared_stack(pool)


@pytest.fixture
def celery_broker(running_stack):
    return CeleryTestBroker(ProcessContainer(running_stack.server, running_stack.server.url))


@pytest.fixture
def celery_backend(running_stack):
    return CeleryTestBackend(ProcessContainer(running_stack.server, running_stack.server.url))


@pytest.fixture
def celery_worker(running_stack, celery_setup_app):
    return CeleryTestWorker(ProcessContainer(running_stack.workers[0]), celery_setup_app)


@pytest.fixture
def stack(celery_setup, running_stack):
    assert celery_setup.ready()
    return running_stack
