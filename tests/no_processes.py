"""`pytest --no-processes` skips each test at the moment that it or a fixture would start a program."""

import subprocess
import threading

import pytest


def pytest_addoption(parser):
    parser.addoption("--no-processes", action="store_true", help="skip the tests that start a program")


@pytest.fixture(scope="session", autouse=True)
def skip_at_a_process(request):
    start = subprocess.Popen.__init__

    def skip(*arguments, **options):
        # Only the test's own thread can end the test.
        if threading.current_thread() is threading.main_thread():
            pytest.skip("starts a process")
        start(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("--no-processes"):
            patch.setattr(subprocess.Popen, "__init__", skip)
        yield
