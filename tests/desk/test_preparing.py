"""What a new review sends and costs, over HTTP."""

import re
import shutil

import pytest

from reviewchain.desk.advice import _AT_THE_DESK, at_the_desk
from reviewchain.desk.server import serving
from reviewchain.documents.unread import Reason
from reviewchain.schemas.account import UNWANTED, Fate
from reviewchain.workspace.account_file import read_account, write_account
from tests.acceptance.stack import until
from tests.desk.conftest import client_of, new_draft
from tests.paths import ROOT

STATEMENT = "The scheme has 8 cycle stands beside the access road."
TO_LEAVE_OUT = "The applicant proposes a 3 m cycle path beside each bedroom window."


class NewReview:
    def __init__(self, client, id=None):
        self.client, self.id = client, id or new_draft(client)

    def add(self, name, text):
        self.client.put(
            f"files/{self.id}", params={"name": name}, content=f"{text}\n\n" * 8
        ).raise_for_status()

    def page(self):
        until(lambda: not self.client.get(f"new/{self.id}/progress").json()["html"])
        return self.client.get(f"new/{self.id}").text

    def read(self):
        self.client.post(f"new/{self.id}/details", data={"reference": "26/1/F", "read": ""})
        return self.page()

    def confirm(self, **fields):
        [review_id] = re.findall(r'name="review_id" value="(\w+)"', self.page())
        self.client.post(f"new/{self.id}/plan", data={"review_id": review_id} | fields)
        return self.page()


@pytest.fixture
def draft(client):
    draft = NewReview(client)
    draft.add("portal/Planning Statement.txt", TO_LEAVE_OUT)
    draft.add("portal/Transport Statement.txt", STATEMENT)
    draft.read()
    return draft


def to_send(tmp_path, draft):
    return (tmp_path / "out" / "uploads" / draft.id / "request.json").read_text()


def test_an_unticked_file_stays_out_when_files_are_added_and_can_be_removed(draft, client, tmp_path):
    assert "bedroom" in to_send(tmp_path, draft)
    draft.confirm(offered=[0, 1], send=1)
    draft.add("Travel Plan.txt", "Staff who cycle to the site have two showers.")

    draft.read()

    assert "showers" in to_send(tmp_path, draft)
    assert "bedroom" not in to_send(tmp_path, draft)
    client.delete(f"files/{draft.id}", params={"name": "portal/Planning Statement.txt"})
    assert "Start the review" in draft.read()


def test_a_file_or_picture_that_was_left_out_stays_out_of_the_next_round(client, review_path, tmp_path):
    account = read_account(review_path.parent)
    noise = next(file for file in account.files if "NOISE" in file.name)
    statement = next(file for file in account.files if "PLANNING_STATEMENT" in file.name)
    picture = account.pictures[0]
    drawing = next(file for file in account.files if file.name == picture.name)
    noise.fate, picture.why, account.files = Fate.EXCLUDED, UNWANTED, [noise, statement, drawing]
    write_account(review_path.parent, account)

    [id] = {client.post("reviews/one/amended").url.path.rpartition("/")[2] for _ in range(2)}
    NewReview(client, id).read()

    again = read_account(tmp_path / "out" / "uploads" / id)
    assert [file.name for file in again.files if file.fate is Fate.EXCLUDED] == [noise.name]
    assert [(each.name, each.numbers, each.why) for each in again.pictures] == [(picture.name, [], UNWANTED)]


def test_policies_among_the_documents_go_on_to_the_next_round(draft, client, review_path, tmp_path):
    draft.add("portal/Policies/Local Plan.txt", "Policy T2: All development must provide safe cycle routes.")
    client.put("files/policies", params={"name": "Guide.txt"}, content=STATEMENT)
    draft.read()
    write_account(review_path.parent, read_account(tmp_path / "out" / "uploads" / draft.id))

    id = client.post("reviews/one/amended").url.path.rpartition("/")[2]

    listed = client.get(f"files/{id}").text
    assert ("Policies/Local Plan.txt" in listed, "Guide.txt" in listed) == (True, False)


def test_choices_that_cannot_be_met_leave_the_plan_as_it_was(draft):
    page = draft.confirm(offered=[0, 1])

    assert "Your changes were not applied" in page
    assert page.count(" checked>") == 2


def test_new_positions_outdate_a_plan_and_leave_the_groups_name(draft, client):
    client.post("group", data={"group_name": "Aldermere Cyclists"})
    assert "Start the review" in draft.page()

    client.post("group", data={"group_positions": "We ask for 3 m tracks."})

    assert "Start the review" not in draft.page()
    assert "Aldermere Cyclists" in draft.page()


def test_only_a_review_that_will_cost_nothing_is_called_free(draft, reviewed, tmp_path, monkeypatch):
    [review_id] = re.findall(r'name="review_id" value="(\w+)"', draft.page())
    path = shutil.copytree(reviewed, tmp_path / "out" / review_id) / "review.json"
    assert "costs nothing" not in draft.page()

    path.write_text(path.read_text().replace('"model": "stand-in"', '"model": "claude-sonnet-5-5"'))
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)

    assert "costs nothing" in draft.page()
    with serving(tmp_path / "out", stand_in_pace=0) as practice, client_of(practice.link) as client:
        assert "Our position" in NewReview(client, draft.id).confirm(start="")


def test_a_limit_that_is_too_low_is_refused_beside_what_was_typed(client, review_path):
    page = client.post("reviews/one/response", data={"limit": 10, "to": "The case officer"}).text

    assert "Give a higher limit." in page
    assert "The case officer" in page


def test_each_piece_of_advice_replaces_words_that_the_library_still_says():
    package = ROOT / "reviewchain"
    # Some of its folders are links, which ** alone does not follow.
    files = {*package.glob("*.py"), *package.glob("*/**/*.py")} - {package / "desk" / "advice.py"}
    said = "\n".join(path.read_text() for path in files)

    assert [words for words in _AT_THE_DESK if not re.search(words, said)] == []
    assert not any("--" in at_the_desk(reason.remedy) for reason in Reason)
