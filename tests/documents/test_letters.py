import tomllib
from pathlib import Path

import pytest

from reviewchain.documents.gathering import gather_files
from reviewchain.documents.options import GatherOptions

LETTERS = tomllib.loads((Path(__file__).parent / "data" / "letters.toml").read_text())
STATEMENT = "The site will have 24 cycle spaces in a covered store by the main entrance."


@pytest.fixture(scope="module")
def gathered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("letters")
    for name, text in {**LETTERS["private"], **LETTERS["public"]}.items():
        (folder / f"{name}.txt").write_text(text)
    return gather_files([folder], GatherOptions("26/00412/F"))


def entry(gathered, name):
    return next(file for file in gathered.account.files if file.name == f"{name}.txt")


@pytest.mark.parametrize("name", LETTERS["private"])
def test_a_residents_letter_is_left_out(gathered, name):
    assert entry(gathered, name).fate == "private"
    assert f'"{name}.txt' not in gathered.request.model_dump_json()


@pytest.mark.parametrize("name", LETTERS["public"])
def test_a_consultee_or_the_applicant_is_kept(gathered, name):
    assert entry(gathered, name).passages


def test_no_residents_name_is_sent(gathered):
    assert "Placeholder" not in gathered.request.model_dump_json()
