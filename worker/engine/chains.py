"""The Celery chains, built from task names so that a client can queue one without loading task code.

structure_task ──► report_task ──► persist_task      summary_task ──► insights_task ──► persist_task
      │ link_error      │ link_error      ▲                                 │ link_error      ▲
      └──────► fallback_markdown_task ────┘                                 └─────────────────┘
"""

import structlog
from celery import Celery, Signature, chain
from kombu.exceptions import OperationalError
from redis import RedisError

from reviewchain.schemas.job import Job, Lane, Step

log = structlog.get_logger(__name__)

# On Redis, 0 is the highest priority.
PRIORITY: dict[Lane, int] = {"begun": 0, "new": 6}

# On a message in the `new` lane: when it joined. Recovery learns from it how far the queue has been served.
QUEUED_AT_HEADER = "reviewchain_queued_at"

TASK_NAMES: dict[Step, str] = {
    "structure": "reviewchain.structure_task",
    "report": "reviewchain.report_task",
    "fallback": "reviewchain.fallback_markdown_task",
    "summary": "reviewchain.summary_task",
    "insights": "reviewchain.insights_task",
    "persist": "reviewchain.persist_task",
}

# Where a run goes when a step gives up. A step that is not here fails the job.
RESCUE: dict[Step, Step] = {"structure": "fallback", "report": "fallback", "insights": "persist"}


def steps_after(job: Job, step: Step) -> list[Step]:
    """The rest of the run, if nothing more fails."""
    if step == "persist":
        return []
    later = job.plan[job.plan.index(step) + 1 :] if step in job.plan else []
    return [*later, "persist"]


def enqueue(app: Celery, job: Job) -> None:
    """Queue the job from the step that is due. If the broker is away, a worker's sweep does it later."""
    if job.step is None:
        return
    first, *rest = (_signature(app, job.id, step) for step in (job.step, *steps_after(job, job.step)))
    if job.step == "fallback":
        # As an errback it is given the failed task's id; here there is none.
        first = first.clone(args=(None,))
    if job.lane == "new":
        first.set(priority=PRIORITY["new"], headers={QUEUED_AT_HEADER: job.queued_at})
    try:
        chain(first, *rest, app=app).apply_async()
    except (OperationalError, RedisError) as error:
        log.warning("not_queued", job_id=job.id, error=type(error).__name__)


def _signature(app: Celery, job_id: str, step: Step) -> Signature:
    signature = app.signature(
        TASK_NAMES[step], args=(job_id,), immutable=step != "fallback", priority=PRIORITY["begun"]
    )
    # On each step, not on the chain, where it would also fire for persist_task.
    if rescue := RESCUE.get(step):
        errback = _signature(app, job_id, rescue)
        if rescue != "persist":
            # `link_error(a | b)` never runs: Celery passes the failed id once for each link.
            errback.link(_signature(app, job_id, "persist"))
        signature.link_error(errback)
    return signature
