"""Removing an ended job."""

import pytest

from reviewchain import JobError
from reviewchain.stand_in import Reply
from tests.acceptance.stack import example_request
from tests.cli.commands import invoke


def traces(stack, job_id):
    """The keys that have the id in their name, or among their members."""
    members = {"zset": lambda key: stack.redis.zrange(key, 0, -1), "set": stack.redis.smembers}
    return [
        key
        for key in stack.redis.scan_iter("review*", count=1000)
        if job_id in key or job_id in members.get(stack.redis.type(key), lambda key: ())(key)
    ]


def test_nothing_is_left_and_the_id_is_free(stack, review_id):
    stack.stand_in.script("report", Reply.refusal(), job=review_id)
    stack.review(review_id)
    assert f"review_result:{review_id}" in traces(stack, review_id)

    deleted = invoke("delete", "rev_unknown", review_id, env={"REDIS_URL": stack.redis_url})

    assert (deleted.exit_code, deleted.stdout) == (2, f"{review_id}: deleted.\n")
    assert traces(stack, review_id) == []
    assert stack.review(review_id, colour="red").mode == "two_phase"


def test_a_running_job_is_kept_and_so_is_a_record_that_only_the_host_wrote(stack, review_id):
    stack.redis.set(f"review:{review_id}", '{"status": "processing"}')
    stack.stand_in.script("structure", Reply.stalled(), job=review_id)
    stack.client.submit(example_request(review_id, finalize=False))
    stack.await_request(review_id, "structure")

    with pytest.raises(JobError, match="still running"):
        stack.client.delete(review_id)
    stack.client.cancel(review_id)
    stack.client.delete(review_id)

    assert traces(stack, review_id) == [f"review:{review_id}"]
