"""The app that our tasks are registered on. `worker/app.py` makes a worker of it.

Clients load it with the chains. So making it reads no settings, and leaves a host's own app as it was.
"""

from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from celery import Celery

from reviewchain.worker.engine.control import Chain, Control
from reviewchain.worker.engine.journal import log_change
from reviewchain.worker.engine.kind import JobKind
from reviewchain.worker.engine.recovery import Recovery
from reviewchain.worker.settings import Settings, load_settings
from reviewchain.worker.store import Store, Transaction

if TYPE_CHECKING:
    from reviewchain.worker.engine.engine import Engine


class App(Celery):  # type: ignore[misc]
    # Set when a worker starts
    engine: "Engine"

    def __init__(self) -> None:
        super().__init__("reviewchain", set_as_current=False, fixups=[])
        # By name; each module of `tasks/` adds its own.
        self.kinds: dict[str, JobKind[Any]] = {}
        self.chains: dict[str, Chain] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """For a spawned child. Celery would build a second app there, without our tasks and signals."""
        return _app_of_a_child, (self.conf.include,)

    @cached_property
    def settings(self) -> Settings:
        return load_settings()

    @cached_property
    def jobs(self) -> Control:
        store = Store(self.settings, self.kinds, on_commit=self._after_commit)
        return Control(store, self, self.kinds, self.chains)

    @cached_property
    def recovery(self) -> Recovery:
        return Recovery(self.settings, self.jobs)

    def _after_commit(self, change: Transaction) -> None:
        log_change(change)
        self.recovery.wake_waiters(change)


def _app_of_a_child(task_modules: Sequence[str]) -> App:
    import_module("reviewchain.worker.app")
    app.conf.include = task_modules
    return app


app = App()
