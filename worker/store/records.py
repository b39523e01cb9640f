"""What the store must be told about a kind of job."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from reviewchain.schemas.job import Job
from reviewchain.worker.store.transaction import Command, Result, Transaction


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
    result_model: type[Result]
    host: Host = field(default_factory=Host)
