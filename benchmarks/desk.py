"""How soon the desk shows a source's page, and saves a correction, in headless Chromium.

`python -m benchmarks.desk out/<review_id>` measures a copy of your own review in place of the invented one.
"""

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.browser import OFFLINE, chromium
from benchmarks.figure import HEADER, Figure
from benchmarks.rig import clear_environment
from examples.downloads import write_example
from reviewchain.desk.server import serving
from reviewchain.workspace.account_file import read_account, write_account

_CORRECTIONS = 10
# From the click until the page's picture is drawn. Null for a statement whose source is no page.
_CHOOSE = """async (statement) => {
  const viewer = document.querySelector("#viewer");
  viewer.append("Something to replace");
  const started = performance.now();
  const changed = new Promise((done) => new MutationObserver(done).observe(viewer, { childList: true }));
  statement.click();
  await changed;
  const image = viewer.querySelector("img");
  return image && image.decode().then(() => performance.now() - started);
}"""


def desk(review: Path | None = None) -> Iterator[Figure]:
    with TemporaryDirectory() as temporary, sync_playwright() as playwright:
        out = Path(temporary, "out")
        review = review or _invented_review(Path(temporary))
        shutil.copytree(review, out / "one")
        if account := read_account(review):
            # The copy must find documents that were named from the folder beside the review.
            write_account(out / "one", account)
        browser = playwright.chromium.launch(executable_path=chromium(), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        with serving(out) as server:
            page.goto(f"{server.link}reviews/one/")
            # The desk reads the files for its search when a review is opened, as its user begins to read.
            page.request.get(f"{server.link}reviews/one/search?query=cycle", timeout=0)
            statements = page.locator("#review .statement[tabindex]").all()
            pages = [taken for each in statements if (taken := each.evaluate(_CHOOSE))]
            corrections = [_correct(page, number) for number in range(_CORRECTIONS)]
    for name, times, limit in (
        (f"The desk shows a source's page, slowest of {len(pages)}", pages, 500),
        (f"The desk saves a correction, slowest of {_CORRECTIONS}", corrections, 1_000),
    ):
        median = f"median {statistics.median(times):.0f} ms"
        yield Figure(name, f"{max(times):.0f} ms", median, f"{limit:,} ms", max(times) < limit)


def _correct(page: Page, number: int) -> float:
    page.locator(".prose .edit").first.click()
    box = page.locator(".editor textarea")
    box.fill(f"{box.input_value()} We ask for {number + 2} more stands.")
    started = time.perf_counter()
    page.keyboard.press("Control+Enter")
    page.wait_for_function("() => !document.querySelector('.editor')")
    return (time.perf_counter() - started) * 1000


def _invented_review(folder: Path) -> Path:
    write_example(folder)
    command = [sys.executable, "-m", "reviewchain", "run", "downloads", "--reference", "26/01873/F"]
    options = ["--policies", "policies", "--out", "made", "--stand-in", "--pace", "0"]
    subprocess.run([*command, *options], cwd=folder, check=True, capture_output=True)
    return next(folder.glob("made/rev_*"))


if __name__ == "__main__":
    clear_environment()
    print(HEADER, *(figure.row() for figure in desk(Path(sys.argv[1]))), sep="\n")
