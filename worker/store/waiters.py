"""The messages of tasks that wait for a job's end.

They are kept apart from the job's state, because a task must get its answer even if the job is removed.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from reviewchain.worker.store import keys
from reviewchain.worker.store.connection import connect, reaching
from reviewchain.worker.store.queries import Queries

# How long Celery keeps a waiting task's result. A chord needs its first review's result until its last
# review ends, which the day's cap can delay by a night.
RESULT_SECONDS = 2 * 86_400
# Far longer than the broker takes to deliver a message again
_ANSWERED_SECONDS = 86_400
_ANSWERED = b"answered"


class Waiter(NamedTuple):
    # Blank for a request that was refused, and so has no job
    job_id: str
    task_id: str

    @property
    def member(self) -> str:
        return f"{self.job_id} {self.task_id}"


class WaiterRecords(Queries):
    def keep_waiter(self, waiter: Waiter, message: str) -> None:
        self._send(
            ("HSET", keys.waiters(waiter.job_id), waiter.task_id, message),
            ("ZADD", keys.WAITERS, 0, waiter.member),
        )

    def waiters_not_sent_since(self, moment: float) -> list[Waiter]:
        members = self._ask("ZRANGEBYSCORE", keys.WAITERS, "-inf", max(moment, 0))
        return [Waiter(*member.decode().split(" ", 1)) for member in members]

    def any_waiter_sent_by(self, moment: float) -> bool:
        return bool(self._ask("ZRANGEBYSCORE", keys.WAITERS, "(0", moment, "LIMIT", 0, 1))

    def unsent_waiters_of(self, job_id: str) -> Iterator[Waiter]:
        for task_id in self._ask("HKEYS", keys.waiters(job_id)):
            waiter = Waiter(job_id, task_id.decode())
            if not self._ask("ZSCORE", keys.WAITERS, waiter.member):
                yield waiter

    def message_to_send(self, waiter: Waiter, now: float) -> bytes | None:
        message: bytes | None = self._ask("HGET", keys.waiters(waiter.job_id), waiter.task_id)
        if message:
            self._ask("ZADD", keys.WAITERS, "XX", now, waiter.member)
        else:
            self._ask("ZREM", keys.WAITERS, waiter.member)
        return message

    def was_answered(self, task_id: str) -> bool:
        return bool(self._ask("GET", keys.answer(task_id)) == _ANSWERED)

    def claim_answer(self, task_id: str) -> Literal["ours", "taken", "answered"]:
        """Of a task's deliveries, one at a time may answer. A killed worker's claim lapses."""
        claimed, state = self._send(
            ("SET", keys.answer(task_id), "claimed", "NX", "PX", round(self._lease_seconds * 1000)),
            ("GET", keys.answer(task_id)),
        )
        return "ours" if claimed else "answered" if state == _ANSWERED else "taken"

    def close_waiter(self, waiter: Waiter) -> None:
        self._send(
            ("SET", keys.answer(waiter.task_id), _ANSWERED, "EX", _ANSWERED_SECONDS),
            ("HDEL", keys.waiters(waiter.job_id), waiter.task_id),
            ("ZREM", keys.WAITERS, waiter.member),
        )

    def note_copy(self, waiter: Waiter) -> None:
        """Celery is about to store the job's result as this task's."""
        tasks = keys.answered_tasks(waiter.job_id)
        self._send(("SADD", tasks, waiter.task_id), ("EXPIRE", tasks, RESULT_SECONDS))

    def remove_copies(self, job_id: str) -> None:
        if task_ids := self._ask("SMEMBERS", keys.answered_tasks(job_id)):
            with reaching(self._backend_url), connect(self._backend_url) as backend:
                backend.delete(*(b"celery-task-meta-" + task_id for task_id in task_ids))
            self._ask("DEL", keys.answered_tasks(job_id))
