"""The store: the truth about every job."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from reviewchain.schemas.errors import ErrorCode, JobError, SetupError
from reviewchain.schemas.job import Progress
from reviewchain.schemas.traffic import Traffic
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import keys
from reviewchain.worker.store.connection import load_script, reaching
from reviewchain.worker.store.own_writes import forget_commands, own_writes, spend_commands
from reviewchain.worker.store.transaction import Records, Result, Transaction, parse_job, parse_object
from reviewchain.worker.store.waiters import WaiterRecords

T = TypeVar("T")


class Store(WaiterRecords):
    """Thread-safe and fork-safe. Every method raises `SetupError` when Redis cannot be used."""

    def __init__(
        self,
        settings: Settings,
        kinds: Mapping[str, Records],
        on_commit: Callable[[Transaction], None] = lambda change: None,
    ) -> None:
        self._kinds = kinds
        self._settings = settings
        super().__init__(settings)
        self._on_commit = on_commit
        self._commit_script = load_script(self._redis, "totals.lua", "commit.lua")
        self._renew_script = load_script(self._redis, "renew.lua")

    def change(self, job_id: str, edit: Callable[[Transaction], T]) -> T:
        """Apply `edit` atomically. It runs again if the job or the host's records changed meanwhile."""
        while True:
            change = self._read(job_id)
            answer = edit(change)
            if change.found is None and change.delete:
                self._send(*forget_commands(job_id))
                return answer
            if change.found == change.before and not (change.delete or change.request):
                return answer
            if self._commit(change):
                self._on_commit(change)
                return answer

    def _read(self, job_id: str) -> Transaction:
        # The job's kind is not known yet, so every host's keys are read.
        guarded = [keys.job(job_id), keys.TRAFFIC, *self._host_keys(job_id)]
        time, values, paused_until, lease_expiry = self._send(
            ("TIME",),
            ("MGET", *guarded),
            ("ZSCORE", keys.PAUSE, "provider"),
            ("ZSCORE", keys.LEASES, job_id),
        )
        seen, state = dict(zip(guarded, values, strict=True)), values[0]
        return Transaction(
            job_id,
            self._settings,
            now=self._epoch_seconds(time),
            before=parse_job(job_id, state) if state else None,
            found=parse_job(job_id, state) if state else None,
            seen=seen,
            host_has_cancelled=lambda job: self._records(job.kind).host.has_cancelled(job_id, seen),
            paused_until=paused_until or 0,
            lease_expiry=lease_expiry,
            traffic_before=Traffic.model_validate_json(seen[keys.TRAFFIC] or "{}"),
            traffic=Traffic.model_validate_json(seen[keys.TRAFFIC] or "{}"),
        )

    def _commit(self, change: Transaction) -> bool:
        result = self._result_to_write(change)
        result_json = result.with_usage(change.job.usage()).model_dump_json() if result else None
        # All jobs read the traffic record. Only those that change it start again if another has done so.
        guarded = {
            key: b"" if value is None else b"=" + value
            for key, value in change.seen.items()
            if key != keys.TRAFFIC or change.traffic != change.traffic_before
        }
        words: list[Any] = [*guarded.values(), change.job_id]
        for command in own_writes(change, result_json):
            words += (len(command), *command)
        for command in self._records(change.job.kind).host.writes(change, result_json):
            words += (-len(command), *command)
        with reaching(self.url):
            unwritten = self._commit_script(list(guarded), words)
        change.unwritten = [key.decode() for key in dict.fromkeys(unwritten or ())]
        return unwritten is not None

    def _records(self, kind: str) -> Records:
        if kind not in self._kinds:
            message = f"This installation has no job of the kind {kind!r}; upgrade reviewchain."
            raise SetupError(ErrorCode.UNKNOWN_FORMAT, message)
        return self._kinds[kind]

    def _host_keys(self, job_id: str) -> list[str]:
        return [key for kind in self._kinds.values() for key in kind.host.keys(job_id)]

    def _result_to_write(self, change: Transaction) -> Result | None:
        job = change.job
        # After a replay that brought no better result, the old result is written again with the new usage.
        if change.result is None and job.mode and not (job.step or job.lease or change.delete):
            return self.result(job.id, job.kind)
        return change.result

    def renew_leases(self, held: Sequence[tuple[str, str | None, str, Progress]]) -> list[bool]:
        """For each job id, kind, token and progress: whether the holder should go on."""
        names, watched = [keys.LEASES], []
        words: list[Any] = [self._lease_seconds]
        for job_id, _, token, progress in held:
            names.append(keys.lease(job_id))
            words += (job_id, token, progress.model_dump_json())
            watched += self._host_keys(job_id)
        with reaching(self.url):
            renewed = self._renew_script(names, words)
            seen = dict(zip(watched, self._ask("MGET", *watched), strict=True)) if watched else {}
        return [
            bool(ours) and not (kind and self._records(kind).host.has_cancelled(job_id, seen))
            for (job_id, kind, *_), ours in zip(held, renewed, strict=True)
        ]

    def correct_charge(self, token: str, dollars: float) -> None:
        """If the job was deleted during this lease's call, the day's spend gets the call's final cost."""
        if (charged := self._ask("GET", keys.charged(token))) is not None:
            self._send(("DEL", keys.charged(token)), *spend_commands(self.now(), dollars - float(charged)))

    def not_running(self, job_ids: Collection[str]) -> Iterator[str]:
        """Those that have ended, are gone, or have been cancelled by their host. One round trip for all."""
        names = [name for job_id in job_ids for name in (keys.job(job_id), *self._host_keys(job_id))]
        seen = dict(zip(names, self._ask("MGET", *names), strict=True)) if names else {}
        for job_id in job_ids:
            job = parse_object(seen[keys.job(job_id)])
            kind = self._kinds.get(job.get("kind", ""))
            if not job.get("step") or (kind and kind.host.has_cancelled(job_id, seen)):
                yield job_id

    def request(self, job_id: str) -> bytes:
        stored: bytes | None = self._ask("GET", keys.request(job_id))
        if stored is None:
            message = f"The request of job {job_id!r} is not stored: it was refused or has been removed."
            raise JobError(ErrorCode.REQUEST_EXPIRED, f"{message} Submit it again.")
        return stored

    def has_request(self, job_id: str) -> bool:
        return bool(self._ask("EXISTS", keys.request(job_id)))

    def replies(self, job_id: str, attempts: Iterable[int]) -> dict[int, str]:
        """The saved replies of these attempts, by index."""
        return self._texts(keys.replies(job_id), {index: index for index in attempts})

    def checked(self, job_id: str, accepted: Mapping[str, int]) -> dict[str, str]:
        """What the job made of each of these accepted replies."""
        return self._texts(keys.checked(job_id), accepted)

    def _texts(self, key: str, indexes: Mapping[T, int]) -> dict[T, str]:
        texts = self._ask("HMGET", key, *indexes.values()) if indexes else []
        return {name: text.decode() for name, text in zip(indexes, texts, strict=True) if text is not None}

    def result(self, job_id: str, kind: str) -> Result | None:
        stored = self._ask("GET", keys.result(job_id))
        return self._records(kind).result_model.model_validate_json(stored) if stored else None

    def progress(self, job_id: str) -> Progress | None:
        stored = self._ask("HGET", keys.lease(job_id), "progress")
        return Progress.model_validate_json(stored) if stored else None
