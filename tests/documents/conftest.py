import pytest


@pytest.fixture(autouse=True)
def scan_cache(tmp_path_factory, monkeypatch):
    """Recognised pages are kept apart from the user's own, and from each other test's."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder
