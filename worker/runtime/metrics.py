"""Our own lines on Flower's `/metrics`. They are kept in the store, so no restart loses a count."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.schemas.job import STATUSES, Job
from reviewchain.schemas.traffic import DAILY_SPEND
from reviewchain.worker.store import Store

_HOLD_REASONS = (
    ErrorCode.API_UNAVAILABLE,
    ErrorCode.SPEND_LIMIT,
    ErrorCode.AUTHENTICATION_FAILED,
    DAILY_SPEND,
)


class StoreMetrics(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store

    def describe(self) -> list[GaugeMetricFamily]:
        """Without this, registering would read the store."""
        return []

    def collect(self) -> Iterable[GaugeMetricFamily]:
        try:
            metrics = list(self._read())
        except SetupError:
            metrics = []
        return [*metrics, _gauge("store_up", "Whether the store could be read", bool(metrics))]

    def _read(self) -> Iterator[GaugeMetricFamily]:
        now, totals = self._store.now(), self._store.totals()
        jobs = {(status, ""): 0 for status in STATUSES if status != "completed"} | totals.jobs
        longest_wait = max((now - _run_queued_at(job) for job in self._store.longest_waiting()), default=0)
        holds = {hold.reason for hold in self._store.holds()}

        yield _labelled("jobs", "Stored jobs", ["status", "mode"], jobs)
        tokens = {("input",): totals.input_tokens, ("output",): totals.output_tokens}
        yield _labelled("tokens", "Tokens of the stored jobs", ["direction"], tokens)
        yield _gauge("cost_usd", "What the stored jobs' priced calls cost", totals.cost_usd)
        yield _gauge("cost_today_usd", "What the UTC day's calls cost", self._store.spent_on_day_of(now))
        yield _gauge("oldest_waiting_seconds", "Age of the oldest job that no worker has", longest_wait)
        yield _gauge("open_findings", "Findings of the stored reviews", totals.open_findings)
        held = {(str(reason),): reason in holds for reason in _HOLD_REASONS}
        yield _labelled("hold", "Whether calls are held", ["reason"], held)


def _run_queued_at(job: Job) -> float:
    return job.created_at if job.run.number == 1 else job.run.started_at or job.queued_at


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"reviewchain_{name}", meaning, value)


def _labelled(name: str, meaning: str, labels: list[str], values: Mapping[Any, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"reviewchain_{name}", meaning, labels=labels)
    for label_values, value in values.items():
        family.add_metric(label_values, value)
    return family
