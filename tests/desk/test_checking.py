"""Checking and correcting a review, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from reviewchain.workspace.account_file import read_account, write_account
from tests.paths import DATA, ROOT

SLIPS = ["Provide 9,871 stands.", "Widen the path to 7.7 m.", "Plant 6,543 trees. Keep the hedge."]


def review_in(path):
    return json.loads(path.read_text())["review"]


def by_hand(path, **fields):
    record = json.loads(path.read_text())
    record["review"] |= fields
    path.write_text(json.dumps(record))


def only_these_doubts(path, recommendations):
    accepted = [each | {"accepted": True} for each in review_in(path)["findings"]]
    by_hand(path, recommendations=recommendations, findings=accepted)


def open_review(page, link, name="one"):
    page.goto(f"{link}reviews/{name}/")
    page.locator("#review .statement").first.wait_for()
    return page


def choose(page, words):
    page.locator("#review .statement", has_text=words).first.click()
    expect(page.locator(".chosen-words")).to_contain_text(words)


def correct(page, label, words):
    page.get_by_role("button", name=f"Correct {label}", exact=True).click()
    page.locator(".editor textarea").fill(words)
    page.get_by_role("button", name="Save").click()


def test_doubts_are_settled_by_keyboard_and_undone_after_a_restart(page, start_desk, review_path):
    only_these_doubts(review_path, SLIPS)
    open_review(page, start_desk())
    doubts, chosen = page.locator(".doubts h2"), page.locator(".chosen-words")

    expect(doubts).to_have_text("3 doubts to settle")
    expect(chosen).to_have_text(SLIPS[0])
    page.keyboard.type("anc")
    expect(page.locator(".editor textarea")).to_be_focused()
    page.keyboard.type("3.0 m\n")
    expect(doubts).to_have_text("1 doubt to settle")
    page.keyboard.type("nxt")
    expect(page.locator(".ticks")).to_contain_text("1 of")
    assert review_in(review_path)["recommendations"] == [
        SLIPS[0],
        "Widen the path to 3.0 m.",
        "Keep the hedge.",
    ]
    assert "Check:" not in review_path.with_suffix(".md").read_text()

    open_review(page, start_desk())
    expect(page.locator("#review .is-ticked")).to_have_text("Keep the hedge.")
    page.keyboard.type("uuu")
    expect(doubts).to_have_text("3 doubts to settle")
    assert review_in(review_path)["recommendations"] == SLIPS
    page.get_by_role("link", name="Send", exact=True).click()
    expect(page.locator("main > :first-child")).to_contain_text("3 doubts still open")


def test_the_doubt_that_is_accepted_is_the_one_shown_after_another_was_mended_by_hand(client, review_path):
    only_these_doubts(review_path, SLIPS)
    version = client.get("reviews/one/state").json()["version"]
    change = {"action": "set", "where": "overall_rating", "value": review_in(review_path)["overall_rating"]}
    client.post("reviews/one/changes", json=change | {"version": version}).raise_for_status()
    by_hand(review_path, recommendations=["Provide stands.", *SLIPS[1:]])
    version = client.get("reviews/one/state").json()["version"]
    panel = client.get("reviews/one/statement", params={"id": "recommendations.2@0", "version": version}).text
    number = re.search(r'data-do="accept" data-number="(\d+)"', panel)[1]

    change = {"action": "accept", "statement": "recommendations.2@0", "number": number}
    client.post("reviews/one/changes", json=change | {"version": version}).raise_for_status()

    findings = review_in(review_path)["findings"]
    assert [each["where"] for each in findings if not each["accepted"]] == ["recommendations.1"]


def test_the_first_page_counts_the_doubts_that_a_hand_edit_has_raised(client, review_path):
    only_these_doubts(review_path, SLIPS)

    assert "3 open doubts" in client.get("").text


def test_a_statement_shows_its_page_or_picture_and_a_hit_becomes_a_source(page, start_desk, review_path):
    sentence = "Double glazing will keep every bedroom quiet."
    by_hand(review_path, summary=sentence)
    open_review(page, start_desk())
    picture = page.locator("#viewer img")

    expect(page.locator(".doubt").get_by_role("button", name="Confirm")).to_be_visible()
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    choose(page, "two-tier racks")
    expect(page.locator("#viewer rect").first).to_be_in_viewport()
    width = picture.bounding_box()["width"]
    page.keyboard.press("+")
    page.wait_for_function(
        "([image, width]) => image.width > 1.4 * width", arg=[picture.element_handle(), width]
    )

    choose(page, sentence)
    expect(page.locator("#panel")).to_contain_text("names no source")
    page.keyboard.type("/glazed bedrooms\n")
    expect(page.locator(".toolbar")).to_contain_text("Noise Assessment")
    page.get_by_role("button", name="Use as the source").first.click()
    expect(page.locator(".supports")).to_contain_text("Noise Assessment, page 1")
    (source,) = (each for each in review_in(review_path)["sources"] if each["statement"] in sentence)
    assert "Ordinary double glazing" in source["text"]


@pytest.mark.parametrize(("change", "said"), [("moved", "has moved"), ("changed", "has changed")])
def test_without_its_file_a_source_is_the_stored_passage(client, review_path, tmp_path, change, said):
    account = read_account(review_path.parent)
    (tmp_path / "changed").write_text("Another file")
    for file in account.files:
        file.path = str(tmp_path / change)
    write_account(review_path.parent, account)
    state = client.get("reviews/one/state").json()
    id = re.search(r'data-statement="([^"]+)"[^<]*two-tier racks', state["html"])[1]

    shown = client.get("reviews/one/source", params={"id": id, "version": state["version"]}).text

    assert said in shown
    assert re.search("<mark>[^<]*two-tier", shown)


def test_ratings_verdicts_and_lists_change_in_place(page, start_desk, review_path):
    before = review_in(review_path)
    open_review(page, start_desk())
    status = page.locator("#status")

    page.get_by_label("Junctions rating").select_option("red")
    expect(status).to_contain_text("corrected Junctions")
    page.get_by_label("Verdict in row 1", exact=True).select_option("not_shown")
    expect(status).to_contain_text("corrected Matrix row 1")
    page.get_by_label("Verdict in row 1", exact=True).press("j")
    page.get_by_text("Add a row").click()
    page.get_by_label("What the policy requires").fill("Showers")
    page.get_by_label("Move recommendation 1 down").click()
    expect(page.get_by_label("Move recommendation 2 down")).to_be_focused()
    page.get_by_label("Remove condition 1").click()
    expect(status).to_contain_text("removed Condition 1")
    page.get_by_label("The policy", exact=True).fill("Policy TR3")
    page.get_by_role("button", name="Add the row").click()
    expect(status).to_contain_text("added to")
    expect(page.get_by_label("What the policy requires")).to_have_value("")
    correct(page, "the address", "Pippin Lane")
    expect(status).to_contain_text("corrected the address")

    after = review_in(review_path)
    assert after["aspects"][2]["rating"] == "red"
    assert [after["policy_compliance"][0][key] for key in ("outcome", "compliant")] == ["not_shown", False]
    assert after["policy_compliance"][-1]["requirement"] == "Showers"
    assert after["recommendations"][:2] == before["recommendations"][1::-1]
    assert after["suggested_conditions"] == before["suggested_conditions"][1:]
    assert "Pippin Lane" in review_path.with_suffix(".md").read_text().partition("Assessment Summary")[0]


def test_two_tabs_do_not_overwrite_each_other(tabs, start_desk, review_path):
    link = start_desk()
    first, second = (open_review(tabs.new_page(), link) for _ in range(2))
    second.get_by_role("button", name="Correct Summary").click()
    second.locator(".editor textarea").fill("From the second.")
    correct(first, "Summary", "From the first.")
    expect(first.locator("#status")).to_contain_text("Saved")

    second.get_by_role("button", name="Save").click()

    expect(second.locator(".editor")).to_contain_text("now reads:\n\nFrom the first.")
    expect(second.locator(".editor textarea")).to_have_value("From the second.")
    assert review_in(review_path)["summary"] == "From the first."
    second.get_by_role("button", name="Save").click()
    expect(second.locator("#field-summary .words")).to_have_text("From the second.")


def test_markup_in_a_review_stays_text(page, start_desk, review_path):
    markup = '<img src=x onerror="throw 1"></script><b>bold</b>'
    aspects = review_in(review_path)["aspects"]
    aspects[0] |= {"detail": f"It has {markup} and [a link](https://example.org/)."}
    by_hand(review_path, summary=markup, aspects=aspects, recommendations=[f"{markup} 9,871 stands"])
    open_review(page, start_desk())

    choose(page, "It has <img")

    expect(page.locator("#field-summary")).to_contain_text(markup)
    expect(page.locator("#review img, #panel img, .words b, .words a")).to_have_count(0)
    page.get_by_role("link", name="Send", exact=True).click()
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#status")).to_contain_text("Copied")
    assert markup in page.evaluate("navigator.clipboard.readText()")


def test_at_twice_the_size_the_source_takes_the_place_of_the_review(page, start_desk, review_path):
    page.set_viewport_size({"width": 640, "height": 340})
    open_review(page, start_desk())

    choose(page, "two-tier racks")

    expect(page.locator("#review")).to_be_hidden()
    expect(page.locator("#viewer img")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 640
    page.keyboard.press("Escape")
    expect(page.locator("#review .is-chosen").first).to_be_focused()


def test_reviews_that_release_0_2_stored_open_in_each_mode_and_can_be_corrected(page, start_desk, tmp_path):
    stored = json.loads((DATA / "format-1.json").read_text())["strings"]
    results = [value for key, value in stored.items() if key.startswith("review_result:")]
    for number, result in enumerate(results):
        (tmp_path / "out" / str(number)).mkdir(parents=True)
        (tmp_path / "out" / str(number) / "review.json").write_text(
            result if isinstance(result, str) else json.dumps(result)
        )
    page.goto(link := start_desk())
    expect(page.locator(".application .rows li")).to_have_count(3)

    for number in range(3):
        open_review(page, link, number)
        page.locator("#review .statement").last.click()
        page.keyboard.press("c")
        page.locator(".editor textarea").fill("Words of our own.")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#status")).to_contain_text("Saved")
        assert "Words of our own." in (tmp_path / "out" / str(number) / "review.md").read_text()


@pytest.mark.browser
def test_the_readmes_picture(page, start_desk, review_path):
    page.set_viewport_size({"width": 1280, "height": 760})
    open_review(page, start_desk())
    correct(page, "the address", "Land north of Pippin Lane, Aldermere (an invented place)")
    expect(page.locator("#status")).to_contain_text("Saved")
    page.reload()

    choose(page, "two-tier racks")

    expect(page.locator("#viewer rect").first).to_be_in_viewport()
    page.get_by_label("Cycle Parking rating").evaluate("rating => rating.scrollIntoView()")
    page.screenshot(path=ROOT / "docs" / "images" / "desk.png")
