"""The summary job, on the review's engine."""

import pytest

from reviewchain import InputError, JobError
from reviewchain.stand_in import Reply
from tests.acceptance.stack import ROOT

JUNK = Reply('{"junk": 1}')


def article(language="en"):
    return (ROOT / "examples" / "summaries" / f"{language}.md").read_text()


def summarise(stack, job_id, language="en", **options):
    return stack.wait(stack.client.submit_summary(article(language), summary_id=job_id, **options))


@pytest.mark.parametrize("language", ["en", "ru"])
def test_one_call_makes_a_summary_and_no_key_of_the_host(stack, review_id, language):
    status = summarise(stack, review_id, language)

    summary = stack.client.result(review_id)
    assert (status.kind, status.mode, stack.requests(review_id)) == ("summary", "one_pass", {"summary": 1})
    assert (summary.summary_id, summary.language) == (review_id, language)
    assert [warning.code for warning in summary.warnings] == ["stand_in"]
    assert summary.usage == status.usage
    assert all(key.startswith("reviewchain:") for key in stack.redis.keys(f"*{review_id}"))


def test_faults_are_retried_and_a_bad_reply_is_corrected(stack, review_id):
    stack.stand_in.script("summary", Reply.http_error(529), Reply.dropped(), JUNK, job=review_id)

    assert summarise(stack, review_id).status == "completed"
    assert stack.requests(review_id) == {"summary": 4}


def test_a_summary_that_misses_the_contract_fails_with_its_fields_and_can_be_replayed(stack, review_id):
    stack.stand_in.script("summary", JUNK, JUNK, job=review_id)

    error = summarise(stack, review_id).error

    assert error.code == "invalid_reply"
    assert all(word in error.message for word in ("tldr", review_id))
    with pytest.raises(JobError, match="no result"):
        stack.client.result(review_id)
    stack.client.replay(review_id)
    assert (stack.wait(review_id).status, stack.requests(review_id)) == ("completed", {"summary": 3})


def test_a_failed_second_pass_keeps_the_first_and_a_replay_adds_it(stack, review_id):
    stack.stand_in.script("insights", Reply.http_error(400), job=review_id)

    assert summarise(stack, review_id, two_pass=True).degraded
    first = stack.client.result(review_id)
    assert "insights_failed" in [warning.code for warning in first.warnings]

    stack.client.replay(review_id)
    assert stack.wait(review_id).mode == "two_pass"
    second = stack.client.result(review_id)
    assert (bool(first.insights.new_facts), bool(second.insights.new_facts)) == (False, True)
    assert stack.requests(review_id) == {"summary": 1, "insights": 2}


def test_the_hosts_cancellation_of_a_review_does_not_touch_a_summary_with_its_id(stack, review_id):
    stack.redis.set(f"review_cancel:{review_id}", 1)
    stack.stand_in.script("summary", Reply(seconds=1.5), job=review_id)

    assert (summarise(stack, review_id).status, stack.requests(review_id)) == ("completed", {"summary": 1})


def test_an_id_that_could_not_be_a_key_or_a_header_is_refused(stack):
    with pytest.raises(InputError, match="summary_id"):
        stack.client.submit_summary(article(), summary_id="a b\n")
