"""Each fixture also points the environment at what it runs, so the code under test needs no changes."""

from collections.abc import Iterator

import pytest

from reviewchain.local.worker_process import stand_in_variables
from reviewchain.stand_in import StandIn
from reviewchain.testing.stack import Stack
from reviewchain.worker.settings import REDIS_FIELDS, variable_name


@pytest.fixture
def reviewchain_stand_in(monkeypatch: pytest.MonkeyPatch) -> Iterator[StandIn]:
    """The stand-in alone, behind ANTHROPIC_BASE_URL and a dummy ANTHROPIC_API_KEY."""
    with StandIn() as stand_in:
        for name, value in stand_in_variables(stand_in.url).items():
            monkeypatch.setenv(name, value)
        yield stand_in


@pytest.fixture(scope="session")
def reviewchain_variables() -> dict[str, str]:
    """Override this to give the worker settings."""
    return {}


@pytest.fixture(scope="session")
def _reviewchain_session(
    tmp_path_factory: pytest.TempPathFactory, reviewchain_variables: dict[str, str]
) -> Iterator[Stack]:
    with Stack(tmp_path_factory.mktemp("reviewchain"), reviewchain_variables) as stack:
        yield stack


@pytest.fixture
def reviewchain_stack(_reviewchain_session: Stack, monkeypatch: pytest.MonkeyPatch) -> Iterator[Stack]:
    """Redis, a worker and the stand-in, behind REDIS_URL. Started once, and emptied after each test."""
    for field in REDIS_FIELDS:
        monkeypatch.setenv(variable_name(field), _reviewchain_session.redis_url)
    yield _reviewchain_session
    _reviewchain_session.reset()
