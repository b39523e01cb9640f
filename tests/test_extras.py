"""However this copy was installed, the advice never fetches our name from a package index."""

import json
import shlex
from importlib.metadata import PathDistribution

import pytest

from reviewchain.extras import install_command

METADATA = """Name: reviewchain
Requires-Dist: celery>=5
Requires-Dist: python-docx>=1.2; extra == "documents"
Requires-Dist: reviewchain[documents]; extra == "pdf"
Requires-Dist: weasyprint>=68; extra == "pdf"
"""
LIBRARIES = ["python-docx>=1.2", "weasyprint>=68"]
GIT = {"url": "https://example.org/r.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("origin", "wanted"),
    [
        ({"url": "file://HERE", "dir_info": {"editable": True}}, ["-e", "HERE[pdf]"]),
        ({"url": "file://HERE", "dir_info": {}}, ["HERE[pdf]"]),
        (GIT, ["reviewchain[pdf] @ git+https://example.org/r.git@abc"]),
        ({"url": "file://HERE/deleted.whl"}, LIBRARIES),
        ({}, LIBRARIES),
    ],
)
def test_the_command_installs_from_where_this_copy_came(tmp_path, origin, wanted):
    (tmp_path / "METADATA").write_text(METADATA)
    (tmp_path / "direct_url.json").write_text(json.dumps(origin).replace("HERE", str(tmp_path)))
    words = shlex.split(install_command(PathDistribution(tmp_path), "pdf"))

    assert words[-len(wanted) :] == [word.replace("HERE", str(tmp_path)) for word in wanted]
