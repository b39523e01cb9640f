"""From dropped files to a Word file, in Chromium, with a real Redis and worker."""

import json
import shutil
import threading

from playwright.sync_api import expect

from reviewchain.desk.server import serving
from reviewchain.stand_in import Reply
from tests.acceptance.stack import until
from tests.desk.conftest import REFERENCE
from tests.report.reading import opened


def press(page, name):
    page.get_by_role("button", name=name).click()


def drop(page, zone, *paths):
    """As from a file manager: Chromium is told of a drag from outside, and reads the folders itself."""
    zone.scroll_into_view_if_needed()
    box = zone.bounding_box()
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send(
            "Input.dispatchDragEvent", {"type": kind, "x": box["x"] + 9, "y": box["y"] + 9, "data": data}
        )


def to_the_plan(page, link, *documents):
    page.goto(link)
    press(page, "New review")
    drop(page, page.locator(".drop").first, *documents)
    expect(page.locator(".listing summary")).to_be_visible()
    page.get_by_label("Reference").fill(REFERENCE)
    press(page, "Read the documents")
    page.locator(".cost").wait_for()


def one_statement(folder):
    (path := folder / "Transport Statement.txt").write_text("The scheme has 8 cycle stands. " * 20)
    return path


def steps(api):
    return [request.step for request in api.requests()]


def words_in(download):
    return "\n".join(each.text for each in opened(download.value.path().read_bytes()).paragraphs)


def test_dropped_files_become_a_word_file_that_holds_the_correction(page, start_desk, api, sample, tmp_path):
    archive = shutil.make_archive(tmp_path / "portal", "zip", sample / "downloads")
    page.goto(start_desk())
    press(page, "New review")
    drop(page, page.locator(".drop").first, archive)
    drop(page, page.locator(".drop").last, sample / "policies")
    expect(page.locator(".listing summary")).to_contain_text(["1 file,", "4 files,"])
    page.get_by_label("Reference").fill(REFERENCE)
    page.get_by_label("Your notes").fill("We counted 212 riders on Pippin Lane in one morning.")
    page.get_by_label("The group's name").fill("Aldermere Cyclists")
    page.get_by_label("Signature").fill("The secretary")
    press(page, "Read the documents")

    expect(page.locator(".cost")).to_contain_text("About $0.")
    expect(page.get_by_label("PUBLIC_COMMENT")).not_to_be_checked()
    expect(page.locator(".pictures img").first).to_have_js_property("complete", True)
    page.get_by_label("Noise Assessment").uncheck()
    press(page, "Apply my changes")
    expect(page.locator("section", has_text="Left out").last).to_contain_text("NOISE_ASSESSMENT")
    assert steps(api) == []
    press(page, "Start the review")

    page.get_by_role("button", name="Correct Recommendation 1").click()
    page.locator(".editor textarea").fill("Build a toucan crossing for the 212 riders whom we counted.")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("Saved")
    expect(page.locator("[id='field-recommendations.0'] mark")).to_have_count(0)
    page.get_by_role("link", name="Send", exact=True).click()
    page.get_by_label("Your name").fill("The chair")
    press(page, "I have checked this review")
    with page.expect_download() as review:
        page.get_by_role("link", name="The full review").first.click()
    with page.expect_download() as letter:
        page.get_by_role("link", name="The response").click()

    for words in map(words_in, (review, letter)):
        assert "Build a toucan crossing" in words
        assert "The chair" in words
        assert "Aldermere Cyclists" in words
    assert "The secretary" in words_in(letter)
    assert steps(api) == ["structure", "report"]
    prompt = json.dumps(api.requests()[0].body)
    assert "212 riders" in prompt
    assert "double glazing" not in prompt
    assert "too much traffic" not in prompt

    page.get_by_role("link", name="Reviews").click()
    press(page, "Review amended plans")
    expect(page.get_by_label("The group's name")).to_have_value("Aldermere Cyclists")
    expect(page.locator(".listing summary")).to_contain_text(["1 file,", "4 files,"])
    (amended := tmp_path / "Transport Addendum.txt").write_text(
        "A toucan crossing is now proposed for cyclists."
    )
    drop(page, page.locator(".drop").first, amended)
    expect(page.locator(".listing summary").first).to_contain_text("2 files,")
    press(page, "Read the documents")
    press(page, "Start the review")
    expect(page.locator("#follow-up")).to_contain_text("Build a toucan crossing")
    page.get_by_label("Outcome of request 1").select_option("met")
    expect(page.locator("#status")).to_contain_text("Saved")
    page.get_by_role("link", name="Reviews").click()
    expect(page.locator(".application .rows li")).to_contain_text(["Round 2", "Round 1"])


def test_practice_needs_no_key_and_no_documents_and_its_folder_can_be_moved(page, tmp_path):
    with serving(tmp_path / "out", stand_in_pace=0) as server:
        page.goto(server.link)
        press(page, "Try an invented application")
        press(page, "Read the documents")
        press(page, "Start the review")
        expect(page.locator("#review")).to_contain_text("written by the stand-in")

    with serving((tmp_path / "out").rename(tmp_path / "moved")) as server:
        page.goto(server.link)
        page.get_by_role("link", name=REFERENCE).click()
        page.locator("#review .statement", has_text="two-tier racks").first.click()
        expect(page.locator("#viewer rect").first).to_be_visible()


def test_neither_cancelling_nor_a_restart_pays_for_a_reply_twice(page, tabs, start_desk, api, tmp_path):
    api.script("report", *(Reply(hold=threading.Event()) for _ in range(2)))
    to_the_plan(page, start_desk(), one_statement(tmp_path))
    press(page, "Start the review")
    expect(page.locator("main")).to_contain_text("Step 2 of 2")
    until(lambda: api.requests(step="report"))
    press(page, "Cancel")
    expect(page.get_by_role("alert")).to_contain_text("You cancelled")
    press(page, "Go on")
    until(lambda: len(api.requests(step="report")) == 2)
    page.close()

    page = tabs.new_page()
    page.goto(start_desk())
    page.get_by_role("link", name=REFERENCE).click()
    press(page, "Go on")

    expect(page.locator("#review")).to_contain_text("Our position")
    assert steps(api) == ["structure", "report", "report", "report"]


def test_a_missing_key_a_refused_one_and_a_degraded_review_each_lead_on(
    page, start_desk, api, tmp_path, monkeypatch
):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("REVIEWCHAIN_ENV_FILE", str(tmp_path / ".env"))
    api.script("structure", Reply.http_error(401))
    api.script("report", Reply.http_error(400))
    api.script("fallback", Reply.http_error(401))
    to_the_plan(page, start_desk(), one_statement(tmp_path))

    expect(page.locator("main")).to_contain_text("needs an Anthropic API key")
    page.get_by_label("Paste your key").fill("dummy-mistyped-key")
    press(page, "Start the review")
    expect(page.locator("main")).to_contain_text("The API key was refused")
    assert "dummy-mistyped-key" not in page.content()
    page.get_by_label("Paste your key").fill("dummy-right-key")
    press(page, "Go on")
    press(page, "Try the missing steps again")
    press(page, "Go on")

    expect(page.locator("#review")).to_contain_text("Our position")
    expect(page.locator("#review")).not_to_contain_text("degraded")
    assert steps(api).count("structure") == 2
    assert (tmp_path / ".env").read_text() == "ANTHROPIC_API_KEY='dummy-right-key'\n"
    assert (tmp_path / ".env").stat().st_mode & 0o077 == 0
