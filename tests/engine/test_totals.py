"""The totals behind `/metrics` are right, and reading them does not read the jobs."""

from collections import Counter

import pytest
from prometheus_client import CollectorRegistry, generate_latest

from reviewchain.stand_in import Reply
from reviewchain.worker.runtime.metrics import StoreMetrics
from reviewchain.worker.store import keys
from tests.acceptance.test_stored_formats import STORED, restore


def assert_right(store):
    jobs, totals = list(store.jobs()), store.totals()
    calls = [call for job in jobs for call in job.attempts]
    assert +Counter(totals.jobs) == Counter((job.status, job.mode or "") for job in jobs)
    assert totals.input_tokens == sum(call.all_input_tokens for call in calls)
    assert totals.output_tokens == sum(call.output_tokens for call in calls)
    assert totals.cost_usd == pytest.approx(sum(call.cost_usd or 0 for call in calls))
    assert totals.open_findings == sum(job.open_findings for job in jobs)


def copy_as_an_earlier_release(site, job_id, count):
    """It wrote a job and its indexes, and kept no totals."""
    job = site.job(job_id)
    with site.redis.pipeline() as pipeline:
        for name in (f"{job_id}_{count}_{number}" for number in range(count)):
            pipeline.set(keys.job(name), job.model_copy(update={"id": name}).model_dump_json())
            for index in (keys.JOBS, keys.with_status(job.status)):
                pipeline.zadd(index, {name: job.created_at})
        pipeline.execute()


def test_they_follow_runs_replays_and_deletions(clocked):
    site = clocked()
    site.stand_in.script("structure", Reply(model="claude-opus-5"))
    site.stand_in.script("report", Reply.refusal())
    degraded, whole = ids = site.submit(2)
    site.modes(ids)
    assert_right(site.store)
    assert site.store.totals().cost_usd > 0

    site.client.replay(degraded)
    site.modes(ids)
    site.client.delete(whole)

    assert_right(site.store)
    assert site.redis.hkeys(keys.SHARES) == [degraded]


def test_they_include_what_an_earlier_release_stored_or_deleted(clocked):
    site = clocked()
    restore(site.stack, STORED)
    assert_right(site.store)
    assert site.store.totals().output_tokens > 0

    job = next(site.store.jobs("completed"))
    site.redis.delete(keys.job(job.id))
    site.redis.zrem(keys.with_status("completed"), job.id)

    assert_right(site.store)


def test_a_scrape_reads_no_more_keys_for_twenty_times_the_jobs(clocked):
    site = clocked()
    (ended,) = site.submit()
    site.modes([ended])
    (queued,) = site.submit()
    registry = CollectorRegistry()
    registry.register(StoreMetrics(site.store))

    def keys_read_after_adding(count):
        for job_id in (ended, queued):
            copy_as_an_earlier_release(site, job_id, count)
        assert_right(site.store)
        site.redis.config_resetstat()
        assert b"reviewchain_store_up 1.0" in generate_latest(registry)
        return site.redis.info("stats")["keyspace_hits"]

    assert keys_read_after_adding(60) == keys_read_after_adding(1_200)
