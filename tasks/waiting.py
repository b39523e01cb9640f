"""A task that ends when a job does, and meanwhile holds no slot.

It leaves its own message in the store and steps aside. When the job has ended, a worker sends that
message again. It has the same id and links, so the host's chain, chord or errback goes on from there.
"""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from celery import Task, signals
from celery.exceptions import Ignore
from kombu.utils.json import dumps

from reviewchain.schemas.errors import InputError
from reviewchain.tasks.deliveries import WithheldArguments
from reviewchain.worker.engine.lease_holder import waiting_for_redis
from reviewchain.worker.runtime.celery_app import app
from reviewchain.worker.store.waiters import RESULT_SECONDS, Waiter


class WaitingTask(Task):  # type: ignore[misc]
    Request = WithheldArguments
    # The result holds the report, which is kept out of Flower and the log.
    resultrepr_maxsize = 1

    @cached_property
    def backend(self) -> Any:
        return type(app.backend)(app=app, url=app.backend.url, expires=RESULT_SECONDS)

    def result_of(
        self, submit: Callable[[], str], waiting_for: str = "", refusal: Sequence[Any] = ()
    ) -> dict[str, Any]:
        """`waiting_for` or `refusal` is what an earlier delivery learnt, in place of the request."""
        store = app.jobs.store
        if not (waiting_for or refusal):
            # A second delivery must not submit again: the job may have been deleted, and would be paid twice.
            if waiting_for_redis(lambda: store.was_answered(self.request.id)):
                raise Ignore
            try:
                waiting_for = submit()
            except InputError as error:
                refusal = error.args

        # Stored before the job is looked at, so that a job which ends meanwhile still wakes this task.
        waiter = Waiter(waiting_for, self.request.id)
        message = self._message(waiting_for=waiting_for, refusal=refusal)
        waiting_for_redis(lambda: store.keep_waiter(waiter, message))
        try:
            if refusal:
                raise InputError(*refusal)
            record = waiting_for_redis(lambda: _record(waiting_for))
        except Exception:
            self._claim_answer(waiter)
            raise
        if record is None:
            raise Ignore
        self._claim_answer(waiter)
        waiting_for_redis(lambda: store.note_copy(waiter))
        return record

    def after_return(self, *_: Any) -> None:
        """Celery has stored the answer and sent what follows it. Only now may the message be forgotten."""
        if waiter := self.request.get("answering"):
            waiting_for_redis(lambda: app.jobs.store.close_waiter(waiter))

    def _claim_answer(self, waiter: Waiter) -> None:
        """Raises `Ignore` if another delivery of this task has answered, or is doing so."""
        claim = waiting_for_redis(lambda: app.jobs.store.claim_answer(waiter.task_id))
        if claim == "answered":
            waiting_for_redis(lambda: app.jobs.store.close_waiter(waiter))
        if claim != "ours":
            raise Ignore
        self.request.answering = waiter

    def _message(self, **learnt: Any) -> str:
        message = self.signature_from_request(args=(), kwargs=learnt)
        # The host's `expires` was met when the task began. Kept, it would drop the message with no errback.
        return str(dumps(message.set(expires=None, priority=0)))


def _record(job_id: str) -> dict[str, Any] | None:
    """None while a run, or a replay, is under way."""
    job = app.jobs.job(job_id)
    return None if job.step else dict(json.loads(app.jobs.outcome(job).model_dump_json()))


@signals.before_task_publish.connect  # type: ignore[untyped-decorator]
def _withhold_result(headers: dict[str, Any], **_: Any) -> None:
    """The host's next task gets the result as an argument, and its worker would show that in Flower."""
    ours = headers.get("task", "").startswith("reviewchain.")
    if not ours and isinstance(app.current_worker_task, WaitingTask):
        headers["argsrepr"] = "(withheld)"
