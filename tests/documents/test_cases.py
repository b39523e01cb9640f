"""Small files that were once misread, through the whole of gathering. Model-written and model-labelled."""

import json
import shutil

import pytest

from reviewchain.documents.gathering import gather_files
from reviewchain.documents.options import GatherOptions
from tests.documents.reading_helpers import SAMPLES

FILES = SAMPLES.parent / "documents"
CASES = [json.loads(line) for line in (FILES / "cases.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def gathered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    (folder / "policies").mkdir()
    for case in CASES:
        source = next(path for each in (FILES, SAMPLES) if (path := each / case["file"]).exists())
        shutil.copy(source, folder / ("policies" if case["as"] == "policy" else ""))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        return gather_files([folder], GatherOptions("R/1"))


def folded(text):
    return " ".join(text.casefold().split())


def cell(text, label, heading):
    rows = [list(map(str.strip, line.strip("|").split("|"))) for line in text.splitlines() if "|" in line]
    column = next(at for row in rows for at, each in enumerate(row) if heading in each)
    return next(row[column] for row in rows if label in row)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_the_model_gets_what_a_person_sees(gathered, case):
    chunks = [each for each in gathered.request.evidence if case["file"] in each.metadata.source_file]
    text = "\n".join(each.text for each in chunks)

    assert [words for words in case["has"] if folded(words) not in folded(text)] == []
    assert [words for words in case["lacks"] if folded(words) in folded(text)] == []
    assert any(folded(words) in folded(text) for words in case.get("has_one_of", [""]))
    for label, heading, value in filter(None, [case.get("row"), *case.get("more_rows", [])]):
        assert cell(text, label, heading) == value
    if case.get("named_unread"):
        entry = next(file for file in gathered.account.files if file.name == case["file"])
        # A page that is recognised need not be named.
        assert (entry.read, entry.unread) == (list(range(1, entry.page_count + 1)), [])
        assert entry.recognised
