"""How an orchestrator submits jobs and follows them."""

import asyncio
import math
import time
from collections.abc import Callable, Mapping
from inspect import isawaitable
from typing import Any, Self, cast

from reviewchain.schemas.errors import ErrorCode, SetupError, WaitTimeout
from reviewchain.schemas.job import Status
from reviewchain.schemas.request import ReviewRequest, parse_request
from reviewchain.schemas.review import ReviewResult
from reviewchain.schemas.status import JobStatus
from reviewchain.schemas.summary import Summary
from reviewchain.summary.pages import request_for
from reviewchain.tasks import review, summary  # noqa: F401  They register their chains.
from reviewchain.worker.engine.control import Control, checked_id
from reviewchain.worker.jobs.review.job import new_review
from reviewchain.worker.jobs.summary.job import new_summary
from reviewchain.worker.runtime.celery_app import app
from reviewchain.worker.runtime.celery_config import Publisher
from reviewchain.worker.settings import Settings, load_settings
from reviewchain.worker.store import Store
from reviewchain.worker.store.connection import listening, listening_async

Result = ReviewResult | Summary
OnProgress = Callable[[JobStatus], object]

# How long whoever waits for a job also waits for Redis to come back
OUTAGE_SECONDS = 60


class Client:
    """Safe to share between threads. Errors are `ReviewchainError`s, each with a stable `code`."""

    def __init__(self, redis_url: str | None = None, *, settings: Settings | None = None) -> None:
        self._settings = settings or load_settings(**({"redis_url": redis_url} if redis_url else {}))
        self.control = Control(
            Store(self._settings, app.kinds), Publisher(self._settings), app.kinds, app.chains
        )

    def submit(self, request: Mapping[str, Any] | ReviewRequest) -> str:
        """Queue a review and return its id. Sending the same id and content again changes nothing."""
        parsed = parse_request(request)
        return self.control.submit(new_review(parsed), parsed)

    def submit_summary(
        self,
        text: str,
        *,
        url: str | None = None,
        title: str | None = None,
        language: str = "auto",
        two_pass: bool | None = None,
        summary_id: str | None = None,
    ) -> str:
        """Queue an article's summary and return its id. `two_pass` defaults to SUMMARY_TWO_PASS_ENABLED."""
        two_pass = self._settings.summary_two_pass if two_pass is None else two_pass
        request = request_for(text, url=url, title=title, language=language, two_pass=two_pass)
        return self.control.submit(new_summary(request, summary_id, as_sent=text), request)

    def status(self, id: str) -> JobStatus:
        return self.control.status(id)

    def result(self, id: str) -> Result:
        """Raises `JobError` (`no_result`) unless the job has completed."""
        return cast(Result, self.control.result(id))

    def wait(
        self, id: str, timeout: float | None = None, *, on_progress: OnProgress | None = None
    ) -> JobStatus:
        """Block until the run ends, however it ends. Raises `WaitTimeout` after `timeout` seconds.

        Until then `on_progress` is given the status: at once, and at each look that finds it changed.
        """
        wait = _Wait(id, timeout)
        while True:
            with wait, listening(self._settings.redis_url, id) as sleep_until_event:
                while not (status := self.status(id)).ended:
                    if on_progress and wait.is_news(status):
                        on_progress(status)
                    sleep_until_event(wait.next_look())
                return status
            time.sleep(wait.next_look())

    def replay(self, id: str, from_step: str | None = None) -> JobStatus:
        """Run an ended job again, from its first missing step or from `from_step`."""
        self.control.replay(id, from_step)
        return self.status(id)

    def cancel(self, id: str) -> JobStatus:
        """Stop the run. A job that has already ended stays as it is."""
        self.control.cancel(id)
        return self.status(id)

    def delete(self, id: str) -> None:
        """Remove everything of an ended job, with the host's keys that we wrote. Its id is then free."""
        self.control.delete(id)

    def list(self, status: Status | None = None, limit: int | None = 50) -> list[JobStatus]:
        """Jobs of every kind, newest first."""
        holds = self.control.store.holds()
        return [JobStatus.of(job, holds=holds) for job in self.control.store.jobs(status, limit=limit)]

    def close(self) -> None:
        self.control.store.close()
        self.control.app.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient:
    """`Client` for asyncio. No method blocks the event loop, and waiting holds no thread."""

    def __init__(self, redis_url: str | None = None, *, settings: Settings | None = None) -> None:
        self._client = Client(redis_url, settings=settings)

    async def submit(self, request: Mapping[str, Any] | ReviewRequest) -> str:
        return await asyncio.to_thread(self._client.submit, request)

    async def submit_summary(self, text: str, **options: Any) -> str:
        return await asyncio.to_thread(self._client.submit_summary, text, **options)

    async def status(self, id: str) -> JobStatus:
        return await asyncio.to_thread(self._client.status, id)

    async def result(self, id: str) -> Result:
        return await asyncio.to_thread(self._client.result, id)

    async def wait(
        self, id: str, timeout: float | None = None, *, on_progress: OnProgress | None = None
    ) -> JobStatus:
        """`on_progress` may be a coroutine function."""
        wait = _Wait(id, timeout)
        while True:
            with wait:
                async with listening_async(self._client.control.store.url, id) as sleep_until_event:
                    while not (status := await self.status(id)).ended:
                        if on_progress and wait.is_news(status) and isawaitable(told := on_progress(status)):
                            await told
                        await sleep_until_event(wait.next_look())
                    return status
            await asyncio.sleep(wait.next_look())

    async def replay(self, id: str, from_step: str | None = None) -> JobStatus:
        return await asyncio.to_thread(self._client.replay, id, from_step)

    async def cancel(self, id: str) -> JobStatus:
        return await asyncio.to_thread(self._client.cancel, id)

    async def delete(self, id: str) -> None:
        await asyncio.to_thread(self._client.delete, id)

    async def list(self, status: Status | None = None, limit: int | None = 50) -> list[JobStatus]:
        return await asyncio.to_thread(self._client.list, status, limit)

    async def close(self) -> None:
        await asyncio.to_thread(self._client.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class _Wait:
    """A wait's deadline. As a context it rides out a restart of a Redis that it has already reached."""

    _LOOK_SECONDS = 2

    def __init__(self, job_id: str, timeout: float | None) -> None:
        self._job_id = checked_id(job_id)
        self._deadline = math.inf if timeout is None else time.monotonic() + timeout
        self._last_reached = -math.inf
        self._listening = False
        self._last_status: JobStatus | None = None

    def is_news(self, status: JobStatus) -> bool:
        last, self._last_status = self._last_status, status
        return status != last

    def next_look(self) -> float:
        """Seconds until the next look at the job, in case its event is missed."""
        now = time.monotonic()
        if self._listening:
            self._last_reached = now
        if now >= self._deadline:
            message = f"Job {self._job_id!r} has not ended yet. It goes on: wait again, or cancel it."
            raise WaitTimeout(ErrorCode.WAIT_TIMEOUT, message)
        return min(self._LOOK_SECONDS, self._deadline - now)

    def __enter__(self) -> None:
        self._listening = True

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        self._listening = False
        away = isinstance(error, SetupError) and error.code == ErrorCode.REDIS_UNAVAILABLE
        return away and time.monotonic() - self._last_reached < OUTAGE_SECONDS
