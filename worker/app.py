"""The Celery app: `celery -A reviewchain.worker.app worker` is a complete worker."""

import gc
import sys
from typing import Any, NoReturn

from celery import signals

from reviewchain.schemas.errors import SetupError
from reviewchain.worker.runtime.celery_app import app
from reviewchain.worker.runtime.celery_config import celery_config
from reviewchain.worker.runtime.consumer import HeldMessageLimit, Sweeper
from reviewchain.worker.runtime.dashboard import prepare_flower
from reviewchain.worker.runtime.logs import configure_logging
from reviewchain.worker.runtime.redis_outages import survive_late_acks, treat_refusals_as_outages
from reviewchain.worker.runtime.stopping import (
    keep_calls_through_a_second_ctrl_c,
    obey_only_the_parents_sigterm,
)

__all__ = ["app"]

_TASK_MODULES = ["reviewchain.tasks.review", "reviewchain.tasks.summary", "reviewchain.tasks.commands"]


def _stop(error: SetupError) -> NoReturn:
    # Celery would bury any other exception under a traceback, or swallow it and carry on.
    print(f"reviewchain cannot start. {error}", file=sys.__stderr__)
    raise SystemExit(2)


def _configure(**_: Any) -> None:
    try:
        app.conf.update(celery_config(app.settings), include=_TASK_MODULES)
    except SetupError as error:
        _stop(error)


def _set_up_logging(loglevel: int | str, logfile: str | None, **_: Any) -> None:
    configure_logging(app.settings, loglevel, logfile)


def _prepare_to_run_tasks(pool: Any) -> None:
    # Flower and `celery call` load this module too, and need none of this.
    from reviewchain.worker.engine.engine import Engine
    from reviewchain.worker.runtime.startup import prepare_worker

    try:
        prepare_worker(app.settings, pool, app.kinds.values())
        app.engine = Engine(app.settings, app.jobs.store, app.kinds)
    except SetupError as error:
        _stop(error)
    treat_refusals_as_outages()
    _freeze_what_is_loaded()


def _prepare_worker(sender: Any, **_: Any) -> None:
    _prepare_to_run_tasks(sender.pool_cls)
    # Otherwise, on reconnecting, Celery 5.6 would also consume the host's queues that we have sent to.
    app.amqp.queues.select(list(app.amqp.queues.consume_from))
    survive_late_acks()
    if "thread" in str(sender.pool_cls):
        signals.worker_shutting_down.connect(keep_calls_through_a_second_ctrl_c)


def _prepare_child(**_: Any) -> None:
    obey_only_the_parents_sigterm()
    # A forked child has its parent's engine. A spawned one, as on macOS, starts with nothing.
    if not hasattr(app, "engine"):
        _prepare_to_run_tasks("prefork")


def _freeze_what_is_loaded(**_: Any) -> None:
    # The garbage collector skips frozen objects. Visiting them would copy their pages into each forked child.
    gc.freeze()


app.set_current()
app.steps["consumer"].update({Sweeper, HeldMessageLimit})
# The settings are read when Celery first wants its configuration. A client may have asked already.
app.on_after_configure.connect(_configure)
if app.configured:
    _configure()
prepare_flower(app, _stop)
signals.setup_logging.connect(_set_up_logging)
signals.worker_init.connect(_prepare_worker)
signals.worker_process_init.connect(_prepare_child)
signals.worker_before_create_process.connect(_freeze_what_is_loaded)
