import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from reviewchain.local.worker_process import stand_in_variables
from reviewchain.stand_in import StandIn
from tests.acceptance.stack import EXAMPLES, PATIENCE, ROOT

INSTALLED_AS = {
    "reviewchain": "reviewchain",
    "examples": "reviewchain/stand_in/examples",
    **{folder: f"reviewchain/{folder}" for folder in ("prompts", "schemas", "tasks", "worker")},
}


def files_under(folder):
    """Relative paths, not following the symlinks."""
    for parent, _, names in os.walk(folder):
        if "__pycache__" not in parent:
            yield from (Path(parent, name).relative_to(folder) for name in names if not name.startswith("."))


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the sdist, so what holds for it holds for both."""
    source = tmp_path_factory.mktemp("source")
    for folder in INSTALLED_AS:
        shutil.copytree(ROOT / folder, source / folder, symlinks=True)
    for name in ("pyproject.toml", "README.md", "MANIFEST.in"):
        shutil.copy(ROOT / name, source)
    command = [sys.executable, "-m", "build", "--no-isolation"]
    built = subprocess.run(command, cwd=source, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as archive:
        yield archive


def test_the_wheel_holds_the_tree_under_one_name(wheel):
    tree = {f"{name}/{path}" for folder, name in INSTALLED_AS.items() for path in files_under(ROOT / folder)}

    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == tree


def test_the_wheel_runs_a_review_beside_a_hosts_own_modules(wheel, tmp_path):
    environment, host = tmp_path / "venv", tmp_path / "host"
    venv.create(environment, symlinks=True)
    (packages,) = environment.glob("lib/*/site-packages")
    wheel.extractall(packages)
    # Our dependencies, with no network. The checkout's own hook is a .pth file there, and is not followed.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    host.mkdir()
    for module in ("tasks", "schemas", "worker", "prompts"):
        (host / f"{module}.py").write_text(f"raise SystemExit('the {module} of the host were imported')")
    (script,) = (name for name in wheel.namelist() if name.endswith("entry_points.txt"))
    module, function = re.search(r"reviewchain = (.+):(.+)", wheel.read(script).decode()).groups()
    code = f"import {module} as cli; assert {str(packages)!r} in cli.__file__; cli.{function}()"
    command = [environment / "bin" / "python", "-c", code, "run", EXAMPLES / "amber.json", "--out", "out"]

    with StandIn() as claude:
        variables = os.environ | stand_in_variables(claude.url)
        done = subprocess.run(
            command, cwd=host, env=variables, capture_output=True, text=True, timeout=PATIENCE
        )

    assert done.returncode == 0, done.stderr
    assert [request.step for request in claude.requests()] == ["structure", "report"]
    (result,) = host.glob("out/*/review.json")
    assert json.loads(result.read_text())["review"]["overall_rating"] == "amber"
    assert {"review.md", "review.html"} <= {path.name for path in result.parent.iterdir()}


def test_the_lock_files_pin_what_the_project_asks_for():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    runtime, dev = pins("requirements.lock"), pins("requirements-dev.lock")

    assert runtime.items() <= dev.items()
    extras = project["optional-dependencies"]
    for wanted, pinned in (
        (project["dependencies"] + extras["documents"], runtime),
        (extras["pdf"] + extras["dev"], dev),
    ):
        for requirement in (Requirement(line) for line in wanted if not line.startswith("reviewchain[")):
            version = pinned.get(canonicalize_name(requirement.name))
            assert version, f"{requirement} is not pinned: run `make lock`"
            assert version in requirement.specifier


def pins(lock_file):
    text = (ROOT / lock_file).read_text()
    assert "://" not in text
    return dict(re.findall(r"^([\w.-]+)==(\S+)", text, re.MULTILINE))
