import pytest

from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.job import content_hash
from reviewchain.schemas.request import parse_request


def request_with(**metadata):
    chunk = {"text": "There are 24 stands.", "metadata": {"source_file": "a.pdf", **metadata}}
    return parse_request({"application": {"reference": "R/1"}, "evidence": [chunk]})


def test_an_extract_knows_its_file_and_how_it_was_read():
    [extract] = prepare_evidence(request_with(read_by="OCR", source_sha256="AB" * 32), 10_000).extracts

    assert (extract.source_file, extract.source_sha256, extract.recognised) == ("a.pdf", "ab" * 32, True)


def test_neither_makes_another_request():
    assert content_hash(request_with(read_by="ocr", source_sha256="ab" * 32)) == content_hash(request_with())


@pytest.mark.parametrize("value", ["indexer-2", ["a", "b"], 7, None])
def test_a_hosts_own_use_of_these_keys_is_still_ignored(value):
    assert request_with(read_by=value, source_sha256=value).model_dump() == request_with().model_dump()
