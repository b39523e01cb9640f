"""What the desk refuses, over HTTP."""

import json
import signal
import threading
from urllib.parse import urlsplit

import pytest

from reviewchain.desk.server import serving
from reviewchain.documents.limits import MAX_FILE_BYTES, MAX_FILES
from reviewchain.stand_in import Reply
from reviewchain.workspace.account_file import read_account
from tests.acceptance.stack import PATIENCE, until
from tests.cli.commands import invoke, started
from tests.desk.conftest import client_of, new_draft


def test_nothing_is_served_without_the_secret(client):
    root = str(client.base_url.copy_with(path="/"))

    assert client.get("static/desk.css").status_code == 200
    for path in ("", "static/desk.css", "wrong/", f"{client.base_url.path[1:-2]}/", "é/"):
        answer = client.get(root + path)
        assert answer.status_code == 403
        assert client.base_url.path[1:-1] not in answer.text


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_names_and_other_sites_are_refused_even_with_the_secret(client, headers):
    assert client.get("", headers=headers).status_code == 403
    assert client.post("new", headers=headers).status_code == 403


def test_the_link_that_opens_the_browser_works_once(tmp_path):
    with serving(tmp_path) as server, client_of(server.link) as client:
        assert str(client.get(server.first_link).url) == server.link
        assert client.get(server.first_link).status_code == 403


def test_only_a_reviews_own_sources_are_served(client, review_path):
    files = {file.fate: file.sha256 for file in read_account(review_path.parent).files}

    original = client.get(f"reviews/one/originals/{files['read']}")
    assert original.headers["Content-Disposition"].startswith("attachment")
    assert client.get(f"reviews/one/originals/{files['read']}/1").headers["Content-Type"] == "image/webp"
    for path in (
        f"reviews/one/originals/{files['read']}/999",
        f"reviews/one/originals/{files['private']}",
        "reviews/one/download/request.json",
        "reviews/%2E%2E/",
        "reviews/uploads/",
        "static/%2E%2E/app.py",
        "new/%2E%2E",
    ):
        assert client.get(path).status_code == 404, path
    assert "Pippin Lane in the morning" not in client.get("reviews/one/search?query=traffic+morning").text


@pytest.mark.parametrize("query", ["two-way", "LTN 1/20", '"cycle', "NOT (", "*", "", "the", "\0"])
def test_no_search_is_a_syntax_error(client, review_path, query):
    assert client.get("reviews/one/search", params={"query": query}).status_code == 200


def test_uploads_stay_in_their_folder_and_within_its_limits(client, tmp_path):
    url = f"files/{new_draft(client)}"

    for name in ("../escaped.txt", "a/../../escaped.txt", "..\\escaped.txt", ""):
        assert client.put(url, params={"name": name}, content=b"Words").status_code == 400
    assert "over 500 MB" in client.post(url, json={"plans.pdf": MAX_FILE_BYTES + 1}).json()["message"]
    assert "files" in client.post(url, json=dict.fromkeys(range(MAX_FILES + 1), 1)).json()["message"]
    for content in (b"One", b"One", b"Two"):
        client.put(url, params={"name": "/Plans/Doc.txt"}, content=content).raise_for_status()

    kept = {path.name: path.read_text() for path in tmp_path.rglob("*.txt")}
    assert kept == {"Doc.txt": "One", "Doc (1).txt": "Two"}


def test_a_port_that_is_taken_is_named(client, tmp_path):
    done = invoke("desk", tmp_path, "--port", client.base_url.port, "--no-browser")

    assert done.exit_code == 2
    assert f"Port {client.base_url.port} cannot be used" in done.stderr


def test_ctrl_c_lets_the_review_under_way_finish(api, tmp_path):
    api.script("report", Reply(hold=(release := threading.Event())))
    with started("desk", tmp_path, "--no-browser", env={"ANTHROPIC_BASE_URL": api.url}) as desk:
        link = desk.stdout.readline().strip()
        assert urlsplit(link).hostname == "127.0.0.1"
        with client_of(link) as client:
            draft = new_draft(client)
            client.put(
                f"files/{draft}",
                params={"name": "Transport Statement.txt"},
                content=b"It has 8 cycle stands. " * 20,
            )
            client.post(f"new/{draft}/details", data={"reference": "26/1/F", "read": ""})
            until(lambda: "Start the review" in client.get(f"new/{draft}").text)
            form = json.loads((tmp_path / "uploads" / draft / "draft.json").read_text())
            for _ in range(2):
                client.post(f"new/{draft}/plan", data={"review_id": form["review_id"], "start": ""})
        until(lambda: api.requests(step="report"))
        desk.send_signal(signal.SIGINT)
        until(lambda: "Stopping once" in desk.stderr.readline())
        release.set()

        assert desk.wait(PATIENCE) == 0
    assert (tmp_path / form["review_id"] / "review.docx").exists()
    assert [request.step for request in api.requests()] == ["structure", "report"]
