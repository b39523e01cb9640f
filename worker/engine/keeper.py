"""Renews this process's leases, reports their calls' progress, and drops calls that are no longer wanted."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass

import structlog

from reviewchain.schemas.errors import SetupError
from reviewchain.schemas.job import Progress
from reviewchain.worker.claude.exchange import Exchange
from reviewchain.worker.engine.limits import SECONDS_AFTER_THAW
from reviewchain.worker.store import Store

log = structlog.get_logger(__name__)


@dataclass
class HeldLease:
    job_id: str
    token: str
    kind: str | None = None
    exchange: Exchange | None = None
    call: Future[None] | None = None


class LeaseKeeper:
    """One thread and one round trip a second, however many leases."""

    def __init__(self, store: Store, lease_seconds: float) -> None:
        self._store = store
        self._interval = min(1, lease_seconds / 8)
        self._lease_seconds = lease_seconds
        self._last_round = self._drops_from = 0.0
        self._leases: dict[str, HeldLease] = {}
        self._starting = threading.Lock()
        self._started = False

    @contextmanager
    def keeping(self, lease: HeldLease) -> Iterator[None]:
        # The thread starts at the first lease, since one started earlier would not survive the fork.
        with self._starting:
            if not self._started:
                self._last_round = time.monotonic()
                threading.Thread(target=self._run, name="lease-keeper", daemon=True).start()
                self._started = True
        self._leases[lease.token] = lease
        try:
            yield
        finally:
            del self._leases[lease.token]

    def _run(self) -> None:
        while True:
            time.sleep(self._interval)
            try:
                self._renew(list(self._leases.copy().values()))
            except SetupError:
                # The calls go on while Redis is away; their tasks say so if it holds them up.
                continue
            except Exception:
                log.exception("lease_renewal_failed")

    def _renew(self, leases: list[HeldLease]) -> None:
        if not leases:
            self._last_round = time.monotonic()
            return
        # The calls are listed before Redis is asked. It refuses to renew a lease that is still being
        # taken, and that refusal must not cancel the call that starts a moment later.
        calls = [lease.call for lease in leases]
        held = [
            (each.job_id, each.kind, each.token, each.exchange.progress() if each.exchange else Progress())
            for each in leases
        ]
        answers, now = self._store.renew_leases(held), time.monotonic()
        if now - self._last_round > self._lease_seconds / 2:
            self._drops_from = now + SECONDS_AFTER_THAW
        self._last_round = now
        for call, go_on in zip(calls, answers, strict=True):
            if call and not go_on and now >= self._drops_from:
                call.cancel()
