"""`reviewchain doctor`: each check is made, whatever the others find."""

from collections.abc import Iterator
from typing import Any

from kombu.exceptions import OperationalError
from redis import RedisError

from reviewchain.cli.doctor import Check
from reviewchain.client import Client
from reviewchain.local.private_stack import checked_renderer
from reviewchain.schemas.errors import ReviewchainError, SetupError
from reviewchain.text.wording import counted
from reviewchain.worker.claude.prices import require_prices_for_a_cap
from reviewchain.worker.runtime.celery_config import QUEUE
from reviewchain.worker.settings import NO_API_KEY, Settings, WrongSettings, load_settings
from reviewchain.worker.store.connection import address

_PING_SECONDS = 1.5
_API_SETTINGS = {"base_url", "custom_headers", "model", "structure_mode", "thinking", "effort"}
_NO_INFO = "answers, but does not allow INFO. Reviews do not need it; only the next two checks do."
_NEEDING_REDIS = ("append_only", "eviction", "workers")


def checkup(*, live: bool) -> Iterator[Check]:
    try:
        settings, wrong = load_settings(), set[str]()
        yield Check("settings", "ok", f"Model {settings.model}, {settings.structure_mode} mode.")
    except SetupError as error:
        yield Check("settings", "failed", str(error))
        settings, wrong = _without_wrong_settings(error)

    if "api_key" in wrong:
        yield _skipped("api_key", "its setting")
    elif settings.api_key:
        yield Check("api_key", "ok", "ANTHROPIC_API_KEY is set." + ("" if live else " --live tries it."))
    else:
        yield Check("api_key", "failed", f"{NO_API_KEY}.")
    yield _skipped("templates", "its setting") if "template_dir" in wrong else _templates(settings)
    if settings.daily_spend_usd:
        yield _daily_spend(settings)
    if wrong & {"redis_url", "broker_url"}:
        yield from (_skipped(name, "Redis's address") for name in ("redis", *_NEEDING_REDIS))
    else:
        yield from _redis(settings)
    if live and (not settings.api_key or wrong & _API_SETTINGS):
        yield _skipped("live_call", "the key and the API's settings")
    elif live:
        # The SDK takes seconds to load.
        from reviewchain.cli.doctor.live_checks import live_checks

        yield from live_checks(settings)


def _daily_spend(settings: Settings) -> Check:
    try:
        require_prices_for_a_cap(settings)
    except SetupError as error:
        return Check("daily_spend", "failed", str(error))
    return Check("daily_spend", "ok", "Every model has a price, so the cap counts all calls.")


def _without_wrong_settings(error: SetupError) -> tuple[Settings, set[str]]:
    """Defaults stand in for the wrong ones, so that the right ones can still be tried."""
    wrong = set(error.fields if isinstance(error, WrongSettings) else ())
    try:
        return load_settings(**{field: Settings.model_fields[field].default for field in wrong}), wrong
    except SetupError:
        return Settings.model_construct(), set(Settings.model_fields)


def _skipped(name: str, cause: str) -> Check:
    return Check(name, "skipped", f"Put {cause} right first.")


def _templates(settings: Settings) -> Check:
    try:
        checked_renderer(settings)
    except ReviewchainError as error:
        return Check("templates", "failed", str(error))
    which = f"Those in {settings.template_dir}" if settings.template_dir else "The built-in ones"
    return Check("templates", "ok", f"{which} show every rating and verdict.")


def _redis(settings: Settings) -> Iterator[Check]:
    with Client(settings=settings) as client:
        try:
            info = client.control.store.server_info()
        except SetupError as error:
            yield Check("redis", "failed", f"{error} `run` and `summarize` start their own.")
            yield from (_skipped(name, "Redis") for name in _NEEDING_REDIS)
            return
        if info is None:
            yield Check("redis", "warning", f"Redis at {address(settings.redis_url)} {_NO_INFO}")
            yield Check("append_only", "skipped", "See for yourself that Redis has `appendonly yes`.")
            yield Check("eviction", "skipped", "See for yourself that it has `maxmemory-policy noeviction`.")
        else:
            yield Check(
                "redis", "ok", f"Version {info.get('redis_version')} at {address(settings.redis_url)}."
            )
            yield _append_only(info)
            yield _eviction(info)
        yield _workers(client, settings)
        for hold in client.control.store.holds():
            yield Check("hold", "warning", str(hold))


def _append_only(info: dict[str, Any]) -> Check:
    if not info.get("aof_enabled"):
        detail = "The append-only log is off, so a restart loses paid replies. Set `appendonly yes`."
        return Check("append_only", "warning", detail)
    if info.get("aof_last_write_status", "ok") != "ok":
        return Check("append_only", "failed", "Redis cannot write its append-only log. Check its disk.")
    return Check("append_only", "ok", "The append-only log is on.")


def _eviction(info: dict[str, Any]) -> Check:
    policy = info.get("maxmemory_policy", "unknown")
    if policy == "noeviction":
        return Check("eviction", "ok", "The policy is noeviction.")
    detail = f"The policy is {policy}, so a full Redis may drop reviews. Set `maxmemory-policy noeviction`."
    return Check("eviction", "failed" if info.get("maxmemory") else "warning", detail)


def _workers(client: Client, settings: Settings) -> Check:
    app = client.control.app
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            # A host's own Celery workers answer a bare ping too, so this one asks what they serve.
            answers = app.control.inspect(timeout=_PING_SECONDS, connection=connection).active_queues() or {}
    except (OperationalError, RedisError) as error:
        return Check("workers", "failed", settings.redact(f"The broker cannot be used: {error}"))
    ours = sorted(name for name, queues in answers.items() if any(q["name"] == QUEUE for q in queues))
    if ours:
        return Check("workers", "ok", f"{counted(len(ours), 'worker')} answered: {', '.join(ours)}")
    start = "`celery -A reviewchain.worker.app worker`"
    return Check("workers", "failed", f"No worker answered. Start one with `reviewchain up` or {start}.")
