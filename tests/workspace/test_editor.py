import json

import pytest

from reviewchain.schemas.errors import InputError
from reviewchain.schemas.finding import Finding
from reviewchain.workspace import corrections
from reviewchain.workspace.editor import Editor
from reviewchain.workspace.saved_review import SavedReview
from tests.report.samples import RENDERER, two_phase


@pytest.fixture
def path(tmp_path):
    result = two_phase()
    result.review.findings = [
        Finding(kind="figure", where="recommendations.1", text="4 m", message="Not in the evidence."),
        Finding(kind="consistency", where="overall_rating", text="RED", message="No aspect is red."),
        Finding(kind="figure", where="nowhere.3", text="7", message="Its place was edited by hand."),
    ]
    (tmp_path / "review.json").write_text(result.model_dump_json())
    return tmp_path / "review.json"


def editor_of(path):
    return Editor(path, lambda path: SavedReview(path, RENDERER))


def set_summary(editor, words, version=None):
    def change(saved):
        saved.correct(review=corrections.with_value(saved.result.review, "summary", words))

    editor.change(version or editor.version(), f"wrote {words}", change)


def summary_in(path):
    return json.loads(path.read_text())["review"]["summary"]


def by_hand(path, change):
    record = json.loads(path.read_text())
    change(record["review"])
    path.write_text(json.dumps(record))


def test_changes_are_undone_and_redone_after_a_restart_in_the_reports_too(path):
    first = summary_in(path)
    set_summary(editor_of(path), "One.")
    set_summary(editor_of(path), "Two.")
    editor = editor_of(path)

    assert editor.undo(editor.version()) == "wrote Two."
    assert "One." in path.with_suffix(".md").read_text()
    assert editor.undo(editor.version()) == "wrote One."
    assert summary_in(path) == first
    assert editor.undo(editor.version()) is None
    assert editor_of(path).redo(editor.version()) == "wrote One."
    assert editor.current().review.result.review.summary == "One."


def test_a_doubt_with_no_span_is_at_its_whole_figure(path):
    by_hand(path, lambda review: review.update(recommendations=["", "It is 2.4 m wide. Make it 4 m."]))

    doubted = [each.text for each in editor_of(path).current().statements if each.doubts and each.text]

    assert doubted == ["Make it 4 m."]


def test_a_change_to_a_version_that_is_gone_overwrites_nothing(path):
    editor = editor_of(path)
    seen = editor.current().review.version
    by_hand(path, lambda review: review.update(summary="By hand."))

    with pytest.raises(InputError, match="changed by someone else"):
        set_summary(editor, "From the tab.", seen)
    with pytest.raises(InputError, match="changed by someone else"):
        editor.undo(seen)
    assert summary_in(path) == "By hand."


def test_a_command_that_opened_the_review_earlier_overwrites_nothing(path):
    opened = SavedReview(path, RENDERER)
    set_summary(editor_of(path), "From the desk.")

    with pytest.raises(InputError, match="changed by someone else"):
        opened.save()
    assert summary_in(path) == "From the desk."


def test_a_hand_edit_is_a_step_that_can_be_undone_and_got_back(path):
    editor = editor_of(path)
    set_summary(editor, "One.")
    by_hand(path, lambda review: review.update(summary="By hand."))

    assert editor.undo(editor.version()) == "changes made outside the desk"
    assert summary_in(path) == "One."
    editor.redo(editor.version())
    assert summary_in(path) == "By hand."


def test_a_file_that_a_hand_edit_broke_can_be_put_back(path):
    editor = editor_of(path)
    set_summary(editor, "One.")
    path.write_text(path.read_text()[:-20])

    with pytest.raises(InputError):
        editor.current()
    editor.undo(editor.version())
    assert editor.current().review.result.review.summary == "One."


def test_keys_that_the_owner_added_stay_with_their_rows(path):
    by_hand(path, lambda review: review["policy_compliance"][1].update(ours="kept"))
    editor = editor_of(path)
    for change in (
        lambda review: corrections.with_item_moved(review, "policy_compliance.1", 0),
        lambda review: corrections.with_value(review, "policy_compliance.0.outcome", "met"),
    ):
        review = change(editor.current().review.result.review)
        editor.change(editor.version(), "changed", lambda saved, review=review: saved.correct(review=review))

    rows = json.loads(path.read_text())["review"]["policy_compliance"]
    assert [(row.get("ours"), row["compliant"]) for row in rows] == [("kept", True), (None, True)]


def test_a_tick_follows_its_words_and_lapses_when_they_change(path):
    editor = editor_of(path)

    def ticked():
        now = editor_of(path).current()
        return [
            each.text for each in now.statements if each.tick_key(now.review.result.review) in editor.ticks()
        ]

    def change(to):
        review = to(editor.current().review.result.review)
        editor.change(editor.version(), "changed", lambda saved: saved.correct(review=review))

    editor.tick(editor.version(), "recommendations.0@0", is_ticked=True)
    change(lambda review: corrections.with_item_moved(review, "recommendations.0", 1))
    assert ticked() == ["Build a kerbed track on Tansy Road."]
    change(lambda review: corrections.with_value(review, "recommendations.1", "Build a track."))
    assert ticked() == []


def test_every_finding_has_a_statement_and_its_acceptance_can_be_withdrawn(path):
    editor = editor_of(path)

    def doubts():
        return {each.id: each.open_doubts[0].span for each in editor.current().statements if each.open_doubts}

    everything = {"overall_rating@0": None, "nowhere.3@0": None, "recommendations.1@0": (32, 35)}
    assert doubts() == everything
    editor.change(editor.version(), "accepted", lambda saved: saved.accept([1, 2, 3]))
    assert doubts() == {}
    editor.change(editor.version(), "reopened", lambda saved: saved.reopen(2))
    assert doubts() == {"overall_rating@0": None}
