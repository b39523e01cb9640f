"""The Celery app: `celery -A reviewchain.worker.app worker` is a complete worker."""

import gc
import sys
from typing import Any, NoReturn

from celery import Celery, signals

from reviewchain.schemas.errors import SetupError
from reviewchain.worker.engine.control import Control
from reviewchain.worker.engine.journal import log_change
from reviewchain.worker.engine.recovery import Recovery
from reviewchain.worker.runtime.celery_config import celery_config
from reviewchain.worker.runtime.consumer import HeldMessageLimit, Sweeper
from reviewchain.worker.runtime.dashboard import prepare_flower
from reviewchain.worker.runtime.kombu_workaround import survive_late_acks
from reviewchain.worker.runtime.logs import configure_logging
from reviewchain.worker.settings import load_settings
from reviewchain.worker.store import Store


def _stop(error: SetupError) -> NoReturn:
    # Celery would bury any other exception under a traceback, or swallow it and carry on.
    print(f"reviewchain cannot start. {error}", file=sys.__stderr__)
    raise SystemExit(2)


try:
    settings = load_settings()
except SetupError as error:
    _stop(error)

app = Celery("reviewchain", include=["reviewchain.tasks.steps", "reviewchain.tasks.commands"])
app.conf.update(celery_config(settings))
app.steps["consumer"].update({Sweeper, HeldMessageLimit})
prepare_flower(app, _stop)

store = Store(settings, on_commit=log_change)
control = Control(store, app)
app.recovery = recovery = Recovery(settings, store, app)


def _set_up_logging(loglevel: int | str, logfile: str | None, **_: Any) -> None:
    configure_logging(settings, loglevel, logfile)


def _prepare_worker(sender: Any, **_: Any) -> None:
    # Flower and `celery call` load this module too, and need none of this.
    from reviewchain.worker.runtime.startup import prepare_worker

    try:
        prepare_worker(settings, sender.pool_cls)
    except SetupError as error:
        _stop(error)
    survive_late_acks()
    _freeze_what_is_loaded()


def _freeze_what_is_loaded(**_: Any) -> None:
    # Collections then skip it. In a prefork child they would also copy every page that they touch.
    gc.freeze()


signals.setup_logging.connect(_set_up_logging)
signals.worker_init.connect(_prepare_worker)
signals.worker_before_create_process.connect(_freeze_what_is_loaded)
