import anthropic
import pytest

from reviewchain.stand_in import StandIn


@pytest.fixture
def stand_in():
    with StandIn() as server:
        yield server


@pytest.fixture
def client(stand_in):
    with anthropic.Anthropic(api_key="dummy", base_url=stand_in.url, max_retries=0, timeout=20) as sdk:
        yield sdk
