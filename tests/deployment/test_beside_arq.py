"""A host has arq, which needs redis-py 5, and may have the lowest version of everything else."""

import json
import os
import subprocess
import tomllib
import venv

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from reviewchain import merge_verdict
from reviewchain.documents.reading import read_document
from tests.acceptance.stack import EXAMPLES, example_request
from tests.paths import ROOT
from tests.summary.test_pages import PAGE

HOST = """
import asyncio, json, sys
import arq
from reviewchain import AsyncClient, Client, merge_verdict

given = json.load(sys.stdin)

async def review():
    async with AsyncClient() as client:
        return await client.wait(await client.submit(given["request"]), timeout=60)

first = asyncio.run(review())
with Client() as client:
    replayed = client.wait(client.replay(first.id, "report").id, timeout=60)
    summary = client.wait(client.submit_summary(given["article"]), timeout=60)
    print(json.dumps({
        "review": client.result(first.id).review.model_dump(mode="json"),
        "statuses": [first.status, replayed.status, summary.status, client.cancel(first.id).status],
        "listed": [job.id for job in client.list()],
        "summary": client.result(summary.id).model_dump(mode="json"),
        "summary_id": summary.id,
        "merged": merge_verdict(*given["pair"]).model_dump(mode="json"),
    }))
"""

# Uses each library of the extras, and prints the text that was read.
EXTRAS = """
import json, sys
from pathlib import Path
from reviewchain import ReviewResult, article_text
from reviewchain.documents.reading import read_document
from reviewchain.report.formats import in_format
from reviewchain.report.renderer import Renderer

given = json.load(sys.stdin)
result, files = ReviewResult.model_validate_json(given["result"]), list(map(Path, given["files"]))
for format in ("docx", "pdf"):
    files.append(Path(f"review.{format}"))
    files[-1].write_bytes(in_format(Renderer(), result, format))
texts = {file.name: " ".join(line.text for line in read_document(file).lines) for file in files}
print(json.dumps(texts | {"article": article_text(given["page"])}))
"""


@pytest.fixture
def pool():
    return "threads"


def test_the_host_lock_pins_each_dependency_at_its_lower_bound():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "requirements-host.lock").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    pinned = {(pin.name, Version(specifier.version)) for pin in pins for specifier in pin.specifier}
    extras = project["optional-dependencies"]
    required = [*project["dependencies"], *extras["documents"], *extras["pdf"], *extras["desk"]]

    for requirement in (Requirement(line) for line in required if not line.startswith("reviewchain")):
        (lowest,) = (Version(bound.version) for bound in requirement.specifier if bound.operator == ">=")
        assert (canonicalize_name(requirement.name), lowest) in pinned, f"{requirement}: run `make lock`"


def test_its_client_agrees_with_a_worker_from_the_lock_file(running_stack, host_python, review_id):
    request = example_request(review_id)
    article = (EXAMPLES.parent / "summaries" / "en.md").read_text()
    pair = [(EXAMPLES.parent / "verdict" / name).read_text() for name in ("draft.md", "verdict.md")]
    given = json.dumps({"request": request, "article": article, "pair": pair})

    done = running_stack.run([host_python, "-c", HOST], input=given)

    assert done.returncode == 0, done.stderr
    seen, client = json.loads(done.stdout), running_stack.client
    assert seen["statuses"] == ["completed"] * 4
    assert review_id in seen["listed"]
    assert seen["review"] == client.result(review_id).review.model_dump(mode="json")
    assert seen["summary"] == client.result(seen["summary_id"]).model_dump(mode="json")
    assert seen["merged"] == merge_verdict(*pair).model_dump(mode="json")
    # A request that hashed differently here would be an `id_conflict`.
    assert client.submit(request) == review_id


def test_its_command_line_shows_a_review(running_stack, host_python, review_id):
    running_stack.review(review_id)

    shown = running_stack.run([host_python, "-m", "reviewchain", "show", review_id])

    assert shown.returncode == 0, shown.stderr
    assert shown.stdout.strip() == running_stack.client.result(review_id).review.full_markdown.strip()


def test_its_extras_read_files_alike_and_write_word_and_pdf(running_stack, host_python, review_id, tmp_path):
    running_stack.review(review_id)
    result = running_stack.client.result(review_id)
    names = ("marked.doc", "page-spans.html", "response.msg", "sheet.xlsx", "word-struck.docx")
    files = [ROOT / "tests" / "data" / "formats" / name for name in names]
    given = json.dumps({"result": result.model_dump_json(), "files": list(map(str, files)), "page": PAGE})

    done = running_stack.run([host_python, "-c", EXTRAS], input=given, cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    texts = json.loads(done.stdout)
    for file in files:
        assert texts[file.name] == " ".join(line.text for line in read_document(file).lines)
    for written in ("review.docx", "review.pdf"):
        assert result.application_ref in texts[written]
        assert "Suggested Conditions" in texts[written]
    assert "date: '2025-03-12'" in texts["article"]
    assert "Officials deny" in texts["article"]


def test_a_worker_there_says_what_it_needs(running_stack, host_python):
    stopped = running_stack.run([host_python, "-m", "celery", "-A", "reviewchain.worker.app", "worker"])

    assert stopped.returncode == 2
    assert "needs anthropic 2.25 or later, and this environment has 0.40.0" in stopped.stderr
    assert "Traceback" not in stopped.stderr


@pytest.mark.install
def test_an_old_pip_installs_our_git_url_beside_arq_and_a_review_runs(tmp_path):
    def run(*arguments):
        command = [tmp_path / "venv" / "bin" / "python", "-m", *map(os.fspath, arguments)]
        subprocess.run(command, cwd=tmp_path, check=True)

    venv.create(tmp_path / "venv", symlinks=True, with_pip=True)
    run("pip", "install", "--quiet", "pip==23.2.1")

    run("pip", "install", "--no-compile", f"git+{ROOT.as_uri()}", "arq>=0.26")
    run("pip", "check")
    run("reviewchain", "run", EXAMPLES / "amber.json", "--stand-in", "--out", "out")

    (result,) = tmp_path.glob("out/*/review.json")
    assert json.loads(result.read_text())["review"]["overall_rating"] == "amber"
