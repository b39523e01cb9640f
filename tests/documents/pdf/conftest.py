import pytest

from tests.documents.pdf.drawing import pdf


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def saved(tmp_path):
    def save(*pages, **options):
        path = tmp_path / "a.pdf"
        path.write_bytes(pdf(*pages, **options))
        return path

    return save
