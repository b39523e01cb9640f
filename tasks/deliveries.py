"""How the worker's main process handles the message of a task that a host or an operator sends."""

from typing import Any

import structlog
from billiard.einfo import ExceptionInfo
from celery.exceptions import Retry, WorkerLostError
from celery.worker.request import Request

from reviewchain.worker.engine.limits import MAX_DEATHS

log = structlog.get_logger(__name__)


class OutlivesItsChild(Request):  # type: ignore[misc]
    """Sends the task again if its prefork child is killed, unless the task seems to be what kills it.

    Celery 5.6 has no `retry_on_worker_lost`, and its `reject_on_worker_lost` would loop for ever.
    """

    def on_failure(self, exc_info: Any, *args: Any, **options: Any) -> Any:
        error = getattr(exc_info.exception, "exc", exc_info.exception)
        if isinstance(error, WorkerLostError):
            deaths = self._context.retries + 1
            write = log.warning if deaths < MAX_DEATHS else log.error
            write("task_killed", task=self.name, task_id=self.id, deaths=deaths)
            if deaths < MAX_DEATHS:
                self.task.signature_from_request(self._context, retries=deaths).apply_async()
                try:
                    raise Retry(exc=error)
                except Retry:
                    exc_info = ExceptionInfo()
        return super().on_failure(exc_info, *args, **options)


class WithheldArguments(OutlivesItsChild):
    """For a task whose arguments are documents. A host's Celery app puts their start in the headers."""

    def __init__(self, message: Any, *args: Any, **options: Any) -> None:
        for headers in filter(None, (message.headers, options.get("headers"))):
            headers.update(argsrepr="(withheld)", kwargsrepr="{}")
        super().__init__(message, *args, **options)

    def info(self, safe: bool = False) -> Any:
        # Flower's worker page asks for the raw arguments of tasks that are waiting.
        return super().info(safe=True)
