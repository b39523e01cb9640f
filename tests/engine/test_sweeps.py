"""What the sweep does about lost messages, lapsed leases and old jobs, and what it leaves alone."""

import pytest

from reviewchain import JobError
from reviewchain.worker.engine.lease_holder import LeaseHolder
from tests.acceptance.test_delete import traces
from tests.engine.clocked import BEGUN_QUEUE, DAY, NEW_QUEUE


def queued(site):
    return site.redis.llen(BEGUN_QUEUE), site.redis.llen(NEW_QUEUE)


def test_a_long_queue_gains_no_messages(clocked):
    site = clocked()
    site.submit(5)
    site.take_message()

    site.sweep(100)

    assert queued(site) == (0, 4)


def test_a_review_stranded_between_steps_is_queued_again(clocked):
    site = clocked()
    (job_id,) = site.submit()
    site.redis.delete(NEW_QUEUE)
    site.step(job_id)

    site.sweep(10)

    assert queued(site) == (1, 0)
    assert "reviewchain.report_task" in site.redis.lindex(BEGUN_QUEUE, 0)


def test_under_a_backlog_only_the_lost_message_is_sent_again(clocked):
    site = clocked()
    site.submit(review_id="lost")
    site.redis.delete(NEW_QUEUE)
    site.store.seconds_ahead += 60
    overtaker, *_ = site.submit(4)
    site.sweep(10)
    # Its first message still stands at the head of the queue, and must not make the others look overtaken.
    site.client.cancel(overtaker)
    site.client.replay(overtaker)
    site.take_message()
    assert queued(site) == (0, 4)

    site.sweep(10)

    assert queued(site) == (0, 5)
    assert "'lost'" in site.redis.lindex(NEW_QUEUE, 0)


def test_a_lease_is_taken_away_only_when_two_sweeps_have_seen_it_lapsed(clocked):
    site = clocked()
    (job_id,) = site.submit()
    LeaseHolder(site.store, job_id, "structure", "task", None).take(lambda change: True)
    site.store.seconds_ahead += site.settings.lease_seconds

    site.sweep()
    assert site.job(job_id).lease
    site.sweep()

    assert (site.job(job_id).lease, site.job(job_id).run.deaths) == (None, 1)


def test_everything_of_an_ended_job_expires_together_and_nothing_of_an_unfinished_one(clocked):
    site = clocked(retention_days=30)
    ended, waiting = site.submit(2)
    site.take_message()
    site.store.seconds_ahead += 29 * DAY
    site.sweep()
    assert site.client.result(ended)

    site.store.seconds_ahead += DAY
    site.sweep()

    assert traces(site.stack, ended) == []
    with pytest.raises(JobError, match="expired"):
        site.client.replay(ended)
    assert site.stack.host_status(waiting) == "queued"
