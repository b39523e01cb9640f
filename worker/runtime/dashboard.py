"""Flower's defaults, however it is started: `celery -A reviewchain.worker.app flower` is enough."""

import ipaddress
import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

import click
from celery import Celery, signals
from dotenv import dotenv_values

from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.worker.settings import PREFIX

_DEFAULTS = {
    "FLOWER_PORT": "5555",
    "FLOWER_TASKS_COLUMNS": "name,state,args,result,received,runtime",
    # Seconds. Flower's own stop at 10, and a call takes minutes.
    "FLOWER_TASK_RUNTIME_METRIC_BUCKETS": "0.1,1,5,15,30,45,60,90,120,180,240,300",
    # Revoking a task does not cancel its review, which a sweep would queue again.
    "FLOWER_READ_ONLY": "true",
}
# Flower has only the repr of a step's report or of its error. Both name these two fields.
_USAGE = re.compile(r"'input_tokens\W+(\d+)\W+output_tokens\W+(\d+)")
_FAILED_TASK_ID = re.compile(r"^[(\[](?:None|'[0-9a-f-]{36}'), ")


def flower_variables() -> dict[str, str]:
    """Our defaults, under `.env`, under the environment. As in our own settings, empty means unset."""
    env_file = os.environ.get(f"{PREFIX}ENV_FILE", ".env")
    from_file = dotenv_values(env_file, encoding="utf-8-sig") if env_file else {}
    given = (*from_file.items(), *os.environ.items())
    return _DEFAULTS | {name: value for name, value in given if name.startswith("FLOWER_") and value}


def prepare_flower(app: Celery, stop: Callable[[SetupError], NoReturn]) -> None:
    """Does nothing unless `celery flower` is loading the app, which it does before it reads its options."""
    command = click.get_current_context(silent=True)
    if command is None or command.invoked_subcommand != "flower":
        return
    variables = flower_variables()
    for name in [name for name in os.environ if name.startswith("FLOWER_")]:
        del os.environ[name]
    os.environ.update(variables)
    # Flower runs no task, so it need not load them and the SDK.
    app.conf.include = ()

    def finish_options(**_: Any) -> None:
        from flower.options import options
        from prometheus_client import REGISTRY

        from reviewchain.worker.runtime.metrics import StoreMetrics

        REGISTRY.register(StoreMetrics(app.jobs.store))
        # Jobs that an earlier release stored are counted now, so that no scrape waits for it.
        with suppress(SetupError):
            app.jobs.store.totals()
        options.format_task = options.format_task or _readable
        try:
            options.address = _address(options.address, options.basic_auth or [], oauth=bool(options.auth))
        except SetupError as error:
            stop(error)

    # The only signal between Flower reading its options and binding its port.
    signals.import_modules.connect(finish_options, weak=False)


def _readable(task: Any) -> Any:
    """Flower's table shows about 40 characters of a cell, so put the job's id and its tokens first."""
    if task.name in ("reviewchain.submit_task", "reviewchain.review_task", "reviewchain.merge_verdict_task"):
        # The arguments hold documents. Our workers withhold them, but a host's `task-sent` event may not.
        task.args, task.kwargs = "(withheld)", "{}"
    elif task.name == "reviewchain.fallback_markdown_task" and task.args:
        task.args = _FAILED_TASK_ID.sub("(…, ", task.args)
    outcome = task.result or task.exception or ""
    if usage := _USAGE.search(outcome):
        task.result = f"{int(usage[1]):,} tokens in, {int(usage[2]):,} out · {outcome}"
    return task


def _address(wanted: str, logins: list[str], *, oauth: bool) -> str:
    """Where Flower may listen; "" is every interface."""
    if not all(all(login.partition(":")) for login in logins):
        raise SetupError(ErrorCode.MISCONFIGURED, "FLOWER_BASIC_AUTH must have the form user:password.")
    if logins or oauth or _is_loopback(wanted):
        return wanted
    if wanted:
        message = f"Flower would be open to anyone at {wanted}. Set FLOWER_BASIC_AUTH to user:password."
        raise SetupError(ErrorCode.MISCONFIGURED, message)
    return "127.0.0.1"


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"
