"""One atomic change to a job: what was read, and what is to be written beside the job's state."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

from pydantic import ValidationError

from reviewchain.schemas.errors import ErrorCode, JobError, SetupError
from reviewchain.schemas.job import FORMAT, Job
from reviewchain.schemas.traffic import Traffic
from reviewchain.schemas.usage import Usage
from reviewchain.worker.settings import Settings

Command = tuple[str | bytes | int | float, ...]


class Result(Protocol):
    """A Pydantic model. The store fills in the usage, which a later replay may add to."""

    def with_usage(self, usage: Usage) -> Self: ...

    def model_dump_json(self) -> str: ...

    @classmethod
    def model_validate_json(cls, json_data: bytes) -> Self: ...


@dataclass
class Transaction:
    """A change edits `job` and the fields below it. Indexes, host keys and events follow from those."""

    job_id: str
    settings: Settings
    now: float
    before: Job | None
    # The values of the host's keys, and what they say of a job
    seen: Mapping[str, bytes | None]
    host_has_cancelled: Callable[[Job], bool]
    paused_until: float
    lease_expiry: float | None
    traffic_before: Traffic
    traffic: Traffic

    found: Job | None = None
    request: str | None = None
    replies: dict[int, str] = field(default_factory=dict)
    checked: dict[int, str] = field(default_factory=dict)
    result: Result | None = None
    pause_until: float | None = None
    # When the message that brought us here was put in the `new` lane
    served_new_message_of: float | None = None
    clear_cancellation: bool = False
    delete: bool = False
    # After the commit: the host's keys that it had to pass over
    unwritten: list[str] = field(default_factory=list)

    @property
    def job(self) -> Job:
        if self.found is None:
            raise unknown_job(self.job_id)
        return self.found

    @property
    def cancelled_by_host(self) -> bool:
        return self.host_has_cancelled(self.job) and not self.clear_cancellation


class Host:
    """Another program's records of a job, which change in the same transaction as ours. By default, none."""

    def keys(self, job_id: str) -> Sequence[str]:
        """The string keys that the host may change. Every transaction finds their values in `seen`."""
        return ()

    def has_cancelled(self, job_id: str, seen: Mapping[str, bytes | None]) -> bool:
        return False

    def admit(self, change: Transaction, job: Job) -> bool:
        """Whether a new job may have its id. It may fill in fields from the host's record."""
        return True

    def check_replay(self, change: Transaction) -> None:
        """Raises `JobError` if the host's records forbid a replay."""

    def writes(self, change: Transaction, result_json: str | None) -> Iterable[Command]:
        return ()


@dataclass(frozen=True, kw_only=True)
class Records:
    """What the store must be told about a kind of job."""

    result_model: type[Result]
    host: Host = field(default_factory=Host)


def unknown_job(job_id: str) -> JobError:
    return JobError(
        ErrorCode.UNKNOWN_JOB,
        f"There is no job {job_id!r}. Check the id with `reviewchain list`, and REDIS_URL. "
        "If it has expired (REVIEWCHAIN_RETENTION_DAYS), submit its request again.",
    )


def parse_job(job_id: str, stored: bytes) -> Job:
    try:
        return Job.model_validate_json(stored)
    except ValidationError:
        found = parse_object(stored).get("format")
        cause = "is damaged" if found in (None, FORMAT) else f"has format {found}; upgrade reviewchain"
        raise SetupError(ErrorCode.UNKNOWN_FORMAT, f"The state of job {job_id!r} {cause}.") from None


def parse_object(stored: bytes | None) -> dict[str, Any]:
    """A stored JSON object; anything else counts as absent."""
    try:
        value = json.loads(stored or "{}")
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
