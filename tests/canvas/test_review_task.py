"""`reviewchain.review_task` in the canvases of a plain Celery app."""

import json
import threading
import time

import pytest
from celery import chord, group
from celery.exceptions import ChordError

from reviewchain import ReviewchainError
from reviewchain.stand_in import Reply
from tests.acceptance.stack import PATIENCE, example_request, new_id, plain_celery, until
from tests.canvas.conftest import Host
from tests.deployment.dashboard import flower_for, get, task_rows

COLOURS = ["red", "amber", "green", "amber", "red"]
SWEEP_SECONDS = 2 / 4
EVIDENCE = "The kerb outside the bakery is four inches high."


def held(host, review_id, step="structure"):
    """Keeps that step's call open until the event is set."""
    host.stack.stand_in.script(step, Reply(hold=(release := threading.Event())), job=review_id)
    return release


def doomed(host, review_id):
    host.stack.stand_in.script("structure", Reply.refusal(), job=review_id)
    host.stack.stand_in.script("fallback", Reply.refusal(), job=review_id)


def code_of(sent):
    with pytest.raises(ReviewchainError) as failure:
        sent.get(PATIENCE)
    return failure.value.args[0]


def test_the_next_task_waits_for_the_review_and_gets_its_record(host, review_id):
    stack, release = host.stack, held(host, review_id)
    sent = host.letter(review_id).delay()
    host.await_waiters(review_id)
    stack.await_request(review_id, "structure")

    # The review's call has one of the two slots, so this review can only use the other.
    assert stack.review(new_id()).mode == "two_phase"
    assert (sent.parent.state, sent.state) == ("PENDING", "PENDING")
    release.set()

    assert sent.get(PATIENCE) == "amber"
    assert host.noted(review_id) == (1, [])
    record = json.loads(stack.redis.lindex(f"letters:{review_id}", 0))
    assert record == sent.parent.result == stack.stored(f"review_result:{review_id}")
    assert stack.redis.ttl(f"celery-task-meta-{sent.parent.id}") > 86_400


def test_deleting_the_review_removes_celerys_copy_of_its_record(host, review_id):
    sent = [host.review(review_id).delay() for _ in range(2)]
    assert [each.get(PATIENCE)["review_id"] for each in sent] == [review_id] * 2
    host.settle()

    host.stack.client.delete(review_id)

    assert not host.stack.redis.exists(*(f"celery-task-meta-{each.id}" for each in sent))
    assert host.stack.redis.keys(f"*{review_id}") == []


def test_a_task_that_waits_is_not_delivered_meanwhile(host, review_id):
    release = held(host, review_id)
    sent = host.review(review_id).delay()
    host.await_waiters(review_id)

    time.sleep(3 * SWEEP_SECONDS)
    deliveries = host.stack.workers[0].output().count(f"review_task[{sent.id}] received")
    release.set()

    assert deliveries == 1
    assert sent.get(PATIENCE)["review_id"] == review_id


def test_a_chord_and_a_group_of_more_reviews_than_slots(host):
    ids = [new_id() for _ in COLOURS]

    counted = chord(map(host.review, ids, COLOURS), host.task("count_ratings"), app=host.app).delay()
    # The same reviews, so each has two waiters.
    records = group(list(map(host.review, ids, COLOURS)), app=host.app).delay()

    assert counted.get(PATIENCE) == COLOURS
    assert [record["review_id"] for record in records.get(PATIENCE)] == ids
    assert [host.stack.requests(each) for each in ids] == [{"structure": 1, "report": 1}] * len(ids)


def test_a_failed_review_fails_its_chord_once(host, review_id):
    doomed(host, review_id)
    body = host.task("count_ratings").on_error(host.task("note_failure", review_id))

    sent = chord([host.review(review_id), host.review(new_id())], body, app=host.app).delay()

    until(sent.ready)
    assert isinstance(sent.result, ChordError)
    assert "refused" in str(sent.result)
    assert len(host.noted(review_id)[1]) == 1


def test_a_failed_review_fails_the_task_with_its_code_and_again_at_once(host, review_id):
    doomed(host, review_id)

    assert code_of(host.letter(review_id).delay()) == "refused"
    assert host.noted(review_id) == (0, ["refused"])
    assert code_of(host.review(review_id).delay()) == "refused"
    assert host.stack.requests(review_id) == {"structure": 1, "fallback": 1}


@pytest.mark.parametrize(
    ("changes", "code"),
    [({"evidence": []}, "no_evidence"), ({"application": None}, "invalid_request")],
)
def test_a_refused_request_fires_the_errback_once_though_delivered_twice(host, review_id, changes, code):
    review = host.review(review_id, **changes).on_error(host.task("note_failure", review_id))
    sent = review.freeze()

    review.delay()
    review.delay()

    assert code_of(sent) == code
    assert host.noted(review_id) == (0, [code])


def test_other_content_under_a_used_id_is_refused_and_not_given_that_review(host, review_id):
    host.stack.review(review_id)

    assert code_of(host.review(review_id, "red").delay()) == "id_conflict"


def test_a_message_delivered_again_writes_no_second_letter_and_pays_for_no_second_review(host, review_id):
    release = held(host, review_id)
    review = host.review(review_id)
    review.link(host.task("write_letter"))
    sent = review.freeze()

    review.delay()
    review.delay()
    host.await_waiters(review_id)
    release.set()
    sent.get(PATIENCE)
    host.settle()
    host.stack.client.delete(review_id)
    review.delay()

    assert host.noted(review_id) == (1, [])
    assert host.stack.requests(review_id) == {"structure": 1, "report": 1}


def test_an_ended_review_answers_at_once_and_one_being_replayed_answers_after_that(host, review_id):
    stack = host.stack
    stack.stand_in.script("report", Reply.refusal(), job=review_id)
    stack.review(review_id, finalize=False)

    def mode(sent):
        return sent.get(PATIENCE)["metadata"]["generation"]["mode"]

    at_once = host.review(review_id, finalize=False).delay()
    assert mode(at_once) == "structure_only"
    host.settle()
    release = held(host, review_id, "report")
    stack.client.replay(review_id)
    after_replay = host.review(review_id, finalize=False).delay()
    host.await_waiters(review_id)
    release.set()

    assert mode(after_replay) == "two_phase"


def test_a_time_to_start_by_does_not_expire_the_wait(host, review_id):
    release = held(host, review_id)
    sent = host.review(review_id).apply_async(expires=600)
    host.await_waiters(review_id)

    kept = json.loads(host.stack.redis.hget(f"reviewchain:waiters:{review_id}", sent.id))
    release.set()

    assert kept["options"]["expires"] is None
    assert sent.get(PATIENCE)["review_id"] == review_id


def test_neither_evidence_nor_report_is_in_the_kept_message_the_log_or_flower(host, review_id):
    stack, release = host.stack, held(host, review_id)
    evidence = [{"text": EVIDENCE}, *example_request(review_id)["evidence"]]
    request = {"evidence": evidence, "application": {"reference": "26/1"}, "review_id": review_id}
    review = host.app.signature("reviewchain.review_task", [request], queue="reviewchain")
    with flower_for(stack) as flower:
        url = flower.wait_ready()
        until(lambda: "flower_worker_online{" in get(f"{url}/metrics"))
        sent = (review | host.task("write_letter")).delay()
        host.await_waiters(review_id)
        kept = str(stack.redis.hgetall(f"reviewchain:waiters:{review_id}"))
        release.set()
        sent.get(PATIENCE)

        def ended_rows():
            rows = [row for row in task_rows(url) if row["uuid"] in (sent.id, sent.parent.id)]
            return [row["state"] for row in rows] == ["SUCCESS"] * 2 and rows

        rows = until(ended_rows)
        shown = str(rows) + "".join(get(f"{url}/task/{row['uuid']}") for row in rows)

    log = stack.workers[0].output()
    assert f"review_task[{sent.parent.id}] succeeded" in log
    assert [row["args"] for row in rows] == ["(withheld)"] * 2
    # A repr is cut short, so the record's first key stands for it.
    assert next(iter(sent.parent.result)) == "schema_version"
    for text in (kept, shown, log):
        assert "bakery" not in text
        assert "schema_version" not in text


def test_the_worker_that_ends_a_review_answers_with_no_sweep(bare_stack, review_id):
    stack, release = bare_stack, threading.Event()
    stack.stand_in.script("structure", Reply(hold=release))
    stack.start_worker("threads", 2, lease_seconds=3600)
    with plain_celery(stack.redis_url) as app:
        host = Host(stack, app)
        sent = host.review(review_id).delay()
        host.await_waiters(review_id)
        stack.await_request(review_id, "structure")
        release.set()

        assert sent.get(PATIENCE)["review_id"] == review_id
        assert host.review(review_id).delay().get(PATIENCE) == sent.result
