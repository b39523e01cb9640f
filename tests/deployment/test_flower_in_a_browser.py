import os
import shutil
import subprocess

import pytest

from benchmarks.browser import OFFLINE, chromium
from tests.acceptance.stack import PATIENCE, ROOT
from tests.deployment.dashboard import flower_for, review_twice


def browse(url, profile, *options):
    command = [chromium(), "--headless", "--disable-gpu", f"--user-data-dir={profile}", *OFFLINE]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    command += ["--virtual-time-budget=3000", "--window-size=1440,690", "--hide-scrollbars", *options, url]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=True).stdout


@pytest.mark.browser
def test_the_tasks_page_shows_the_chain(bare_stack, tmp_path):
    screenshot = tmp_path / "flower.png"
    with flower_for(bare_stack) as flower:
        url = flower.wait_ready()
        bare_stack.start_worker()
        review_twice(bare_stack, url)
        page = browse(f"{url}/tasks", tmp_path / "profile", "--dump-dom", f"--screenshot={screenshot}")

    for task in ("structure_task", "report_task", "fallback_markdown_task", "persist_task"):
        assert f"reviewchain.{task}" in page
    assert "rev_fell_back" in page
    usage = bare_stack.client.status("rev_went_well").usage
    assert f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out" in page
    shutil.copy(screenshot, ROOT / "docs" / "images" / "flower.png")
