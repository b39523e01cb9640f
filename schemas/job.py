"""A job's own state, stored under `reviewchain:job:{id}`.

A job is one review or summary. It has one run, and one more for each replay. A run takes steps, and a
step makes attempts: one HTTP request each. Times are epoch seconds by Redis's clock.
"""

import hashlib
from typing import Literal, get_args

from pydantic import BaseModel, Field

from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.usage import Call, Usage

FORMAT = 1

Status = Literal["queued", "processing", "completed", "failed", "cancelled"]
# Messages in the `begun` lane are served before those in the `new` one.
Lane = Literal["new", "begun"]
# What a job with no message waits for: the end of a hold, or a day with money left to spend
Parking = Literal["hold", "spend"]

STATUSES: tuple[Status, ...] = get_args(Status)
LANES: tuple[Lane, ...] = get_args(Lane)
PARKINGS: tuple[Parking, ...] = get_args(Parking)

# An attempt's outcome is one of these, or an error code.
OPEN = "open"
OK = "ok"
CANCELLED = "cancelled"


def content_hash(request: BaseModel) -> str:
    # A portal may stamp each download anew. The same words from another copy are not paid for again.
    provenance = {"__all__": {"metadata": {"read_by", "source_sha256"}}}
    content = request.model_dump_json(
        exclude={
            "review_id": True,
            "evidence": provenance,
            "pictures": {"__all__": {"source_sha256"}},
            # The model is not sent these, so accepting one more makes no new request.
            "earlier": {"review": {"findings"}},
        }
    )
    return hashlib.sha256(content.encode()).hexdigest()


def id_from(content_hash: str) -> str:
    """For a review whose request has no id: the same whenever the content is."""
    return f"rev_{content_hash[:20]}"


class Failure(BaseModel):
    code: str
    message: str


class Attempt(Call):
    started_at: float
    model: str
    max_tokens: int
    stop_reason: str | None = None
    error: str | None = None
    problems: list[str] = Field(default_factory=list)
    request_id: str | None = None
    # A refusal's `category` and `explanation`
    stop_details: dict[str, str | None] | None = None
    # The server counted far fewer input tokens than were sent.
    prompt_cut: bool = False
    # The fault was not the job's own, such as an outage. It uses none of the run's tries, tokens or time.
    excused: bool = False
    # Its reply was sent back for correction, but will do if no better one comes.
    usable: bool = False
    # The server `refused` the call's pictures, or failed in a way that they are `suspected` of; or they
    # were `withheld` after that. None if there were none, or nothing was amiss.
    pictures: Literal["refused", "suspected", "withheld"] | None = None

    def as_call(self) -> Call:
        return Call(**{name: getattr(self, name) for name in Call.model_fields})


class Progress(BaseModel):
    """How far an open call has come."""

    model: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    seconds: float = 0


class Lease(BaseModel):
    """Who is working on the job's step. Only the holder of `token` may save that work."""

    token: str
    task_id: str


class Run(BaseModel):
    number: int = 1
    started_at: float | None = None
    # Step -> the index of the attempt whose reply was accepted
    accepted: dict[str, int] = {}
    failures: dict[str, Failure] = {}
    paused_seconds: float = 0
    # When the run first had to wait for an outside fault, such as an outage
    held_since: float | None = None
    # Whether `due_at` is a start time that the run has reserved under a rate limit
    has_turn: bool = False
    # The index of the last lost call whose worker was given a moment to come back with the reply
    awaited_attempt: int | None = None
    # Workers lost in the current step
    deaths: int = 0


class Job(BaseModel):
    format: Literal[1] = 1
    id: str
    kind: str
    # The calls that a run makes when nothing fails
    plan: list[str]
    # Of the request; None on the record of a refused one
    content_hash: str | None
    application_ref: str | None = None
    finalize: bool = False

    status: Status = "queued"
    error: Failure | None = None
    created_at: float = 0
    started_at: float | None = None
    ended_at: float | None = None
    # The stored result's mode, and the replies that it was made from
    mode: str | None = None
    accepted: dict[str, int] = {}
    # How many doubts that result has, so that they can be counted without reading it
    open_findings: int = 0
    attempts: list[Attempt] = []
    # Ids of the `replay_task` messages already acted on, in case one is delivered again
    replay_messages: list[str] = []

    run: Run = Run()
    # The step that is due or in hand; None when no run is under way
    step: str | None = None
    lane: Lane = "new"
    queued_at: float = 0
    due_at: float = 0
    parked: Parking | None = None
    lease: Lease | None = None

    @property
    def degraded(self) -> bool:
        return self.status == "completed" and self.quality(self.accepted) < len(self.plan)

    @property
    def open_attempt(self) -> Attempt | None:
        return self.attempts[-1] if self.attempts and self.attempts[-1].outcome == OPEN else None

    def quality(self, accepted: dict[str, int]) -> int:
        """How many of the planned calls these replies cover: the order of the modes."""
        return sum(step in accepted for step in self.plan)

    def run_attempts(self, step: str | None = None) -> list[Attempt]:
        return [a for a in self.attempts if a.run == self.run.number and step in (None, a.step)]

    def counted_attempts(self, step: str | None = None) -> list[Attempt]:
        return [attempt for attempt in self.run_attempts(step) if not attempt.excused]

    def refused_attempt(self, step: str) -> int | None:
        """The index of this run's last unreadable reply to `step`, which the next attempt corrects."""
        refused = (self.run.number, step, ErrorCode.INVALID_REPLY)
        return max(
            (n for n, a in enumerate(self.attempts) if (a.run, a.step, a.outcome) == refused), default=None
        )

    def best_usable_attempt(self, step: str) -> int | None:
        """Of this run's usable replies to `step`, the index of the latest with the fewest problems."""
        usable = (self.run.number, step, True)
        found = [n for n, a in enumerate(self.attempts) if (a.run, a.step, a.usable) == usable]
        return min(reversed(found), key=lambda n: len(self.attempts[n].problems), default=None)

    def usage(self) -> Usage:
        return Usage.of([attempt.as_call() for attempt in self.attempts if attempt.outcome != OPEN])
