"""The keys and events that the host's API reads, and tasks sent from a plain Celery app."""

import json
from datetime import UTC, datetime

import pytest

from reviewchain import InputError, merge_verdict
from reviewchain.stand_in import Reply
from tests.acceptance.stack import PATIENCE, example_request, until


def create_host_record(stack, review_id, status="processing"):
    record = {
        "review_id": review_id,
        "application_ref": example_request(review_id)["application"]["reference"].lower(),
        "status": status,
        "created_at": "2026-11-30T09:00:00",
        "progress": {"phase": "fetching_metadata"},
        "options": {"focus_areas": []},
        "their_own": [2**60, {}],
    }
    stack.redis.set(f"review:{review_id}", json.dumps(record))
    stack.redis.zadd(f"reviews_by_status:{status}", {review_id: 1})
    return record


def send(celery_setup, name, *arguments):
    return celery_setup.app.send_task(f"reviewchain.{name}", args=arguments, queue="reviewchain")


def test_a_record_that_the_host_made_keeps_its_own_fields(stack, review_id):
    theirs = create_host_record(stack, review_id)

    stack.review(review_id)

    record = stack.stored(f"review:{review_id}")
    assert all(
        record[name] == theirs[name] for name in ("application_ref", "created_at", "options", "their_own")
    )
    assert (record["progress"], record["error"], record["result_key"]) == (
        None,
        None,
        f"review_result:{review_id}",
    )
    assert stack.host_status(review_id) == "completed"
    created = datetime(2026, 11, 30, 9, tzinfo=UTC).timestamp()
    assert stack.redis.zscore("reviews_by_status:completed", review_id) == created
    assert stack.redis.sismember(f"reviews_by_ref:{theirs['application_ref'].replace('/', '_')}", review_id)
    assert type(stack.stored(record["result_key"])["metadata"]["processing_time_seconds"]) is int


def test_a_review_that_the_host_finished_without_us_is_not_overwritten(stack, review_id):
    theirs = create_host_record(stack, review_id, "completed")

    with pytest.raises(InputError, match="another request"):
        stack.review(review_id)

    assert stack.stored(f"review:{review_id}") == theirs


@pytest.mark.parametrize(
    ("failing", "names"),
    [
        ([], ["started", "progress", "progress", "completed"]),
        (["structure", "fallback"], ["started", "progress", "failed"]),
    ],
)
def test_events_follow_the_review(stack, review_id, failing, names):
    for step in failing:
        stack.stand_in.script(step, Reply.http_error(400), job=review_id)
    with stack.redis.pubsub() as channel:
        channel.subscribe("review.progress")
        until(channel.get_message)

        stack.review(review_id)

        events = [json.loads(until(channel.get_message)["data"]) for _ in names]
    assert [event["event"] for event in events] == [f"review.{name}" for name in names]
    assert {(event["review_id"], event["phase"]) for event in events} == {(review_id, "generating_review")}
    percentages = [event["percent_complete"] for event in events]
    assert percentages == sorted(map(int, percentages))


def test_without_finalize_none_of_the_hosts_keys_is_written(stack, review_id):
    theirs = create_host_record(stack, review_id)

    stack.review(review_id, finalize=False)

    assert stack.client.result(review_id).review.overall_rating == "amber"
    assert stack.stored(f"review:{review_id}") == theirs
    assert stack.host_status(review_id) == "processing"
    assert not stack.redis.exists(f"review_result:{review_id}")


def test_a_plain_celery_app_can_submit(stack, celery_setup):
    review_id = send(celery_setup, "submit_task", example_request(None)).get(PATIENCE)

    assert stack.wait(review_id).mode == "two_phase"


def test_a_refused_submit_task_leaves_a_failed_record_but_never_harms_a_review(
    stack, celery_setup, review_id
):
    bad = example_request(review_id, evidence=[])

    send(celery_setup, "submit_task", bad).get(PATIENCE, propagate=False)
    assert stack.host_status(review_id) == "failed"
    assert stack.stored(f"review:{review_id}")["error"]["code"] == "no_evidence"
    assert stack.log_lines("request_refused", review_id)

    held = bad | {"review_id": f"{review_id}_held", "finalize": "false"}
    send(celery_setup, "submit_task", held).get(PATIENCE, propagate=False)
    assert stack.client.status(held["review_id"]).status == "failed"
    assert stack.stored(f"review:{held['review_id']}") is None

    accepted = stack.review(review_id)
    for request in (bad, example_request(review_id, colour="red")):
        assert isinstance(
            send(celery_setup, "submit_task", request).get(PATIENCE, propagate=False), Exception
        )
    assert stack.client.status(review_id) == accepted
    assert stack.host_status(review_id) == "completed"


def test_a_document_sent_to_the_wrong_task_stays_out_of_the_log(stack, celery_setup):
    for name in ("submit", "summary_task"):
        answer = send(celery_setup, name, "Words from the evidence").get(PATIENCE, propagate=False)
        assert isinstance(answer, Exception)

    celery_setup.worker.assert_log_exists("there is no task 'reviewchain.submit'")
    assert "from the evidence" not in celery_setup.worker.logs()


def test_a_plain_celery_app_can_merge_a_verdict(stack, celery_setup):
    draft = "# Plan\n\n## Open Questions\n\n- [ ] Which colour for the racks?\n"
    verdict = (
        "Verdict: APPROVED\n\n## Open Questions Resolved\n\n"
        "- [x] ~~Which colour for the racks?~~ **RESOLVED:** Green.\n"
    )

    merged = send(celery_setup, "merge_verdict_task", draft, verdict).get(PATIENCE)

    assert merged["resolved"][0]["resolution"] == "Green."
    assert merged["draft"] == merge_verdict(draft, verdict).draft


def test_host_keys_of_an_unexpected_type_are_passed_over_and_all_else_is_written(stack, review_id):
    reference = f"ODD/{review_id.upper()}"
    stack.redis.set(f"reviews_by_ref:ODD_{review_id.upper()}", "not a set")
    stack.redis.hset(f"review:{review_id}", "theirs", "kept")
    application = example_request(review_id)["application"] | {"reference": reference}

    assert stack.review(review_id, application=application).mode == "two_phase"

    assert stack.redis.hgetall(f"review:{review_id}") == {"theirs": "kept"}
    assert stack.stored(f"review_result:{review_id}")["application_ref"] == reference
    assert stack.redis.zscore("reviews_by_status:completed", review_id)
    passed_over = {line["key"] for line in stack.log_lines("host_key_not_written", review_id)}
    assert passed_over == {f"review:{review_id}", f"reviews_by_ref:ODD_{review_id.upper()}"}


@pytest.mark.parametrize("created_at", ["NaN", "true", "[1]", "1e999"])
def test_the_hosts_expiry_is_kept_and_its_odd_fields_do_no_harm(stack, review_id, created_at):
    stack.redis.set(f"review:{review_id}", f'{{"status": "queued", "created_at": {created_at}}}', ex=1000)

    stack.review(review_id)

    assert stack.host_status(review_id) == "completed"
    assert 0 < stack.redis.ttl(f"review:{review_id}") <= 1000
