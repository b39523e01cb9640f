"""The command that installs a missing extra. Our name on PyPI is not ours, so it is never asked for."""

import json
import shlex
import sys
from importlib.metadata import Distribution, distributions
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.requirements import Requirement

from reviewchain.schemas.errors import ErrorCode, SetupError


def missing_extra(what: str, extra: str) -> SetupError:
    # A checkout also holds an egg-info, which does not say where it came from.
    installed = max(
        distributions(name="reviewchain"), key=lambda each: bool(each.read_text("direct_url.json"))
    )
    command = install_command(installed, extra)
    return SetupError(ErrorCode.MISCONFIGURED, f"{what} needs the {extra} extra. To install it: `{command}`")


def install_command(installed: Distribution, extra: str) -> str:
    """From wherever this copy came. If that is unknown or gone, it names the extra's own libraries."""
    pip = [sys.executable, "-m", "pip", "install"]
    if not find_spec("pip"):
        # `make setup` leaves uv in its place.
        uv = Path(sys.executable).with_name("uv")
        pip = [str(uv) if uv.exists() else "uv", "pip", "install", "--python", sys.executable]
    return shlex.join([*pip, *(_same_source(installed, extra) or _libraries(installed, extra))])


def _same_source(installed: Distribution, extra: str) -> list[str]:
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if folder := origin.get("subdirectory"):
        url += f"#subdirectory={folder}"
    if not url.startswith("file:"):
        return [f"reviewchain[{extra}] @ {url}"] if url else []
    path = Path(url2pathname(urlsplit(url).path))
    editable = ["-e"] if origin.get("dir_info", {}).get("editable") else []
    return [*editable, f"{path}[{extra}]"] if path.exists() else []


def _libraries(installed: Distribution, extra: str) -> list[str]:
    libraries = []
    for each in map(Requirement, installed.requires or ()):
        if each.marker and each.marker.evaluate({"extra": extra}) and not each.marker.evaluate({"extra": ""}):
            each.marker = None
            if each.name == "reviewchain":
                libraries += [name for other in each.extras for name in _libraries(installed, other)]
            else:
                libraries.append(str(each))
    return libraries
