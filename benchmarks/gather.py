"""Gathering from a folder: how much of the evidence it finds, its time and its memory."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.figure import Figure
from benchmarks.gather_folders import example_request, write_buried
from examples.downloads import EXAMPLE
from reviewchain import ReviewRequest, gather
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.ids import without_ids
from reviewchain.schemas.request import parse_request
from reviewchain.text.sentences import split_sentences

_COLOURS = ("red", "amber", "green")
_BURIED_PAGES = 300
_LARGE_PAGES = 2_000
_SAMPLE_SECONDS = 0.05
_BARE_EXTRACTION = """
import pathlib, sys, pypdfium2
for path in pathlib.Path(sys.argv[1]).rglob("*.pdf"):
    for page in pypdfium2.PdfDocument(path):
        page.get_textpage().get_text_range()
        page.close()
"""


def recall() -> Iterator[Figure]:
    """An example's evidence is over 30,000 characters, so at 25,000 only what its review rests on counts."""
    decisive: list[bool] = []
    sentences: list[bool] = []
    for colour in _COLOURS:
        with TemporaryDirectory() as temporary:
            folder = Path(temporary)
            write_buried(folder, colour, _BURIED_PAGES)
            small, usual = (
                gather(folder / "downloads", "REF", policies=folder / "policies", max_characters=characters)
                for characters in (25_000, 100_000)
            )
        decisive += decisive_found(colour, small).values()
        sentences += sentences_found(colour, usual).values()
    for name, found in (
        ("Quoted passages and cited policies, in 25,000 characters", decisive),
        ("Sentences of the evidence, in 100,000 characters", sentences),
    ):
        share = sum(found) / len(found)
        ours = f"{sum(found)} of {len(found)} ({share:.0%})"
        yield Figure(name, ours, f"each example in {_BURIED_PAGES} pages", "90%", share >= 0.9)


def decisive_found(colour: str, request: ReviewRequest) -> dict[str, bool]:
    """Each quote of the example's review, and each policy that its matrix cites."""
    review = json.loads((EXAMPLE.parent / "replies" / colour / "structure.json").read_bytes())
    text = _text_of(request)
    sections = {f"{each.metadata.source_title} {each.metadata.section_ref}" for each in request.evidence}
    # The examples call "3.5 Widths" a section, and its number alone does not say so.
    sections |= {section.replace("Paragraph", "Section") for section in sections}
    sentences = prepare_evidence(parse_request(example_request(colour)), sys.maxsize).sentences
    quotes = [
        sentences[int(name[1:])].origin.text for aspect in review["aspects"] for name in aspect["quotes"]
    ]
    policies = [without_ids(row["policy_source"]) for row in review["policy_compliance"]]
    return {quote: quote in text for quote in quotes} | {policy: policy in sections for policy in policies}


def sentences_found(colour: str, request: ReviewRequest) -> dict[str, bool]:
    text = _text_of(request)
    lines = (line for chunk in example_request(colour)["evidence"] for line in chunk["text"].splitlines())
    sentences = (line[start:end] for line in lines for start, end, _ in split_sentences(line, "en"))
    return {sentence: sentence in text for sentence in sentences}


def _text_of(request: ReviewRequest) -> str:
    return " ".join(word for chunk in request.evidence for word in chunk.text.split())


def large_folder() -> Iterator[Figure]:
    with TemporaryDirectory() as temporary:
        write_buried(Path(temporary), "amber", _LARGE_PAGES)
        command = [
            "gather",
            f"{temporary}/downloads",
            "--reference",
            "REF",
            "--policies",
            f"{temporary}/policies",
        ]
        runs = [
            (_cost("-c", _BARE_EXTRACTION, temporary), _cost("-m", "reviewchain", *command)) for _ in range(3)
        ]
    (bare, _), (seconds, megabytes) = (sorted(each)[1] for each in zip(*runs, strict=True))
    name = f"Gathering {_LARGE_PAGES:,} pages of PDF"
    beside = f"bare extraction {bare:.1f} s"
    yield Figure(f"{name}: CPU", f"{seconds:.1f} s", beside, "3 times, plus 2 s", seconds <= 3 * bare + 2)
    yield Figure(f"{name}: peak memory, all processes", f"{megabytes:.0f} MB", "", "500 MB", megabytes <= 500)


def _cost(*arguments: str) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of a Python process and its children together."""
    before, peak = resource.getrusage(resource.RUSAGE_CHILDREN), 0
    with psutil.Popen(
        [sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(_SAMPLE_SECONDS)
    assert process.returncode == 0, arguments
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak / 1024**2
