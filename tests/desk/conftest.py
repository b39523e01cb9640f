import shutil
from contextlib import ExitStack
from types import SimpleNamespace

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import OFFLINE, chromium
from examples.downloads import write_example
from reviewchain.desk.server import serving
from reviewchain.local.worker_process import stand_in_variables
from reviewchain.stand_in import StandIn
from tests.acceptance.stack import PATIENCE
from tests.acceptance.warm_worker import WarmWorker
from tests.cli.commands import invoke

REFERENCE = "26/01873/F"


@pytest.fixture(scope="package", autouse=True)
def warm_workers():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reviewchain.local.private_stack.WorkerProcess", WarmWorker)
        yield


@pytest.fixture(scope="package")
def sample(tmp_path_factory):
    """The invented application's downloads and policies."""
    folder = tmp_path_factory.mktemp("sample")
    write_example(folder)
    return folder


@pytest.fixture(scope="package")
def reviewed(sample):
    """The folder in which `run` has left its review."""
    options = ["--reference", REFERENCE, "--policies", sample / "policies", "--out", sample / "out"]
    done = invoke("run", sample / "downloads", *options, "--proposal", "140 homes", "--stand-in", "--pace", 0)
    assert done.exit_code == 0, done.stderr
    return next((sample / "out").glob("rev_*"))


@pytest.fixture
def review_path(reviewed, tmp_path):
    """A copy of that review, in the folder that `start_desk` opens."""
    return shutil.copytree(reviewed, tmp_path / "out" / "one") / "review.json"


@pytest.fixture
def api(monkeypatch):
    """Plays the real API."""
    with StandIn() as server:
        for name, value in stand_in_variables(server.url).items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def start_desk(tmp_path):
    """Gives the link. Called again, it restarts the desk."""
    with ExitStack() as running:

        def start():
            running.close()
            return running.enter_context(serving(tmp_path / "out")).link

        yield start


def client_of(link):
    return httpx2.Client(base_url=link, trust_env=False, follow_redirects=True, timeout=PATIENCE)


@pytest.fixture
def client(start_desk):
    with client_of(start_desk()) as client:
        yield client


def new_draft(client):
    return client.post("new").url.path.rpartition("/")[2]


@pytest.fixture(scope="module")
def browser(request):
    if request.config.getoption("--no-processes"):
        pytest.skip("starts a process")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=OFFLINE)


@pytest.fixture
def tabs(browser):
    """Fails the test if a page's script fails, or a page asks for anything but the desk."""
    seen = SimpleNamespace(errors=[], hosts=set())
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(viewport={"width": 1280, "height": 680}, permissions=permissions) as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.on("weberror", lambda event: seen.errors.append(event.error))
        context.on("request", lambda request: seen.hosts.add(request.url.split(":")[1]))
        context.on("dialog", lambda dialog: dialog.accept())
        yield context
    assert (seen.errors, seen.hosts) == ([], {"//127.0.0.1"})


@pytest.fixture
def page(tabs):
    return tabs.new_page()
