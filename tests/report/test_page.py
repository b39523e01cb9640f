"""The HTML page in a real browser."""

import html
import re
import shutil
import subprocess

import pytest

from tests.report import samples

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
LONG = "Drawing_" * 40
WIDE_TABLE = f"| {LONG} | b |\n|---|---|\n| 1 | {LONG} |"

pytestmark = [pytest.mark.browser, pytest.mark.skipif(BROWSER is None, reason="needs Chromium")]


@pytest.mark.parametrize("width", [320, 1100])
def test_long_words_and_wide_tables_do_not_widen_the_page(tmp_path, width):
    result = samples.two_phase({"Junctions": f"{LONG}\n\n{WIDE_TABLE}"}, recommendations=[LONG], summary=LONG)
    result.application.address = result.review.aspects[0].key_issue = LONG
    result.review.policy_compliance[0].requirement = result.review.key_documents[1].title = LONG
    page = html.escape(samples.RENDERER.render(result, "html"))
    # A frame, because a headless window cannot be made as narrow as a phone
    measure = "document.body.textContent = 'width=' + this.contentDocument.documentElement.scrollWidth"
    frame = tmp_path / "frame.html"
    frame.write_text(f'<iframe width="{width}" onload="{measure}" srcdoc="{page}"></iframe>', "utf-8")
    flags = ["--headless", "--no-sandbox", "--hide-scrollbars", "--disable-background-networking"]

    seen = subprocess.run(
        [BROWSER, *flags, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", frame.as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )

    assert re.findall(r"width=(\d+)", seen.stdout) == [str(width)]
