import tomllib

import pytest

from reviewchain.documents.gathering import gather_files
from reviewchain.documents.options import GatherOptions
from reviewchain.workspace.search import Search
from tests.paths import ROOT

LETTER = tomllib.loads((ROOT / "tests/documents/data/letters.toml").read_text())["private"]["4471902"]
PARAGRAPHS = [f"{n}.1 Route {n} has a cycle track, which the officers have visited." for n in range(200)]


@pytest.fixture(scope="module", params=["", "\f"], ids=["no pages", "pages"])
def search(request, tmp_path_factory):
    """Of a report with a resident's letter at its end."""
    folder = tmp_path_factory.mktemp("application")
    widths = ["The north path is 2.5m wide.", "The south path is 2.5 m wide.", "The lane has 25 stands."]
    (folder / "Committee Report.txt").write_text("\n\n".join([*widths, *PARAGRAPHS, request.param + LETTER]))
    return Search(gather_files([folder], GatherOptions("R/1")).account, None, tmp_path_factory.mktemp("text"))


def test_a_letter_that_was_cut_out_of_a_report_cannot_be_found(search):
    assert "Placeholder" in LETTER
    assert (search.find("Placeholder").total, search.find("visited").total) == (0, len(PARAGRAPHS))


@pytest.mark.parametrize("query", ["2.5m", "path 2.5 m", '"is 2.5m wide"'])
def test_a_length_is_found_with_or_without_its_space(search, query):
    assert search.find(query).total == 2
