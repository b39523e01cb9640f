"""What a client is told about a job."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Self

from pydantic import BaseModel

from reviewchain.schemas.job import Attempt, Failure, Job, Progress, Status
from reviewchain.schemas.traffic import DAILY_SPEND, Hold
from reviewchain.schemas.usage import Usage


class AttemptStatus(Attempt):
    refused_reply: str | None = None


class JobStatus(BaseModel):
    """`step` is null once the run has ended. A completed job keeps its status while it is replayed."""

    id: str
    kind: str
    status: Status
    application_ref: str | None
    step: str | None
    run: int
    mode: str | None
    degraded: bool
    error: Failure | None
    # Why steps of the latest run gave up
    failures: dict[str, Failure]
    created_at: datetime
    started_at: datetime | None
    completed_at: datetime | None
    progress: Progress | None
    # Why an unfinished job cannot go on just now
    hold: Hold | None = None
    usage: Usage
    attempts: list[AttemptStatus]

    @property
    def review_id(self) -> str:
        return self.id

    @property
    def ended(self) -> bool:
        return self.step is None

    @classmethod
    def of(
        cls,
        job: Job,
        progress: Progress | None = None,
        refused_replies: Mapping[int, str] | None = None,
        holds: Sequence[Hold] = (),
    ) -> Self:
        replies = refused_replies or {}
        # Fields of the same name are the job's own. Pydantic reads its epoch seconds as UTC.
        derived = {
            "run": job.run.number,
            "degraded": job.degraded,
            "failures": job.run.failures,
            "completed_at": job.ended_at,
            "progress": progress,
            "hold": next((hold for hold in holds if _keeps_waiting(hold, job)), None),
            "usage": job.usage(),
            "attempts": [dict(each, refused_reply=replies.get(n)) for n, each in enumerate(job.attempts)],
        }
        return cls.model_validate(dict(job) | derived)


def _keeps_waiting(hold: Hold, job: Job) -> bool:
    return job.step is not None and (hold.reason != DAILY_SPEND or job.run.started_at is None)
