import zipfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from examples.downloads import write_pdf
from reviewchain.documents.children import Children
from reviewchain.documents.gathering import gather_files
from reviewchain.documents.limits import MB
from reviewchain.documents.options import GatherOptions
from reviewchain.documents.unread import Reason
from tests.documents.faulty_readers import dies, hangs, raises, swells, works
from tests.documents.reading_helpers import SAMPLES

STATEMENT = "The site will have 24 cycle spaces in a covered store by the main entrance."


def test_a_reader_that_dies_or_swells_costs_only_its_own_file():
    with Children(most_bytes=100 * MB) as children:
        results = dict(children.run([dies, works, raises, swells, works], at_once=2))

    assert results == {0: Reason.CRASHED, 1: "read", 2: Reason.CRASHED, 3: Reason.SWELLED, 4: "read"}


def test_a_reader_that_hangs_is_given_up():
    with Children() as children:
        assert list(children.run([hangs], at_once=1, seconds=0.2)) == [(0, Reason.STALLED)]


@pytest.mark.parametrize("span", ["2.0", "900000000"])
def test_a_word_file_with_an_absurd_span_is_read_or_named_and_the_rest_are_read(tmp_path, span):
    write_pdf(tmp_path / "Travel Plan.pdf", [[STATEMENT]])
    spanned = f'<w:tcPr><w:gridSpan w:val="{span}"/>'.encode()
    with (
        zipfile.ZipFile(SAMPLES / "word-late-row.docx") as source,
        zipfile.ZipFile(tmp_path / "Transport Statement.docx", "w") as target,
    ):
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<w:tcPr>", spanned, 1))

    request = gather_files([tmp_path], GatherOptions("R/1")).request

    assert STATEMENT in [each.text for each in request.evidence]
    assert "Granary" in request.model_dump_json() or "Transport Statement" in request.context[0].text


def test_gathering_runs_on_a_thread_and_stops_its_readers_when_its_callback_raises(tmp_path):
    write_pdf(tmp_path / "Travel Plan.pdf", [[STATEMENT]])
    before, readers = set(psutil.Process().children()), set()

    def stop(progress):
        readers.update(set(psutil.Process().children()) - before)
        raise InterruptedError(progress.file)

    with ThreadPoolExecutor() as pool, pytest.raises(InterruptedError, match="Travel Plan"):
        pool.submit(gather_files, [tmp_path], GatherOptions("R/1"), stop).result()

    assert [reader.is_running() for reader in readers] == [False]
