"""The name of every key and channel of our own."""

from datetime import UTC, datetime

from reviewchain.schemas.job import Lane, Parking, Status

# Sorted sets of job ids
JOBS = "reviewchain:jobs"  # by creation
DEGRADED = "reviewchain:degraded"  # by creation
ENDED = "reviewchain:ended"  # by end
LEASES = "reviewchain:leases"  # by expiry
# Each lane, scored by the time up to which its messages have been served
SERVED = "reviewchain:served"
# Each reason for a pause of all calls, scored by its end
PAUSE = "reviewchain:pause"
TRAFFIC = "reviewchain:traffic"
# The workers whose key has not been refused, each scored by when that news goes stale
GOOD_KEYS = "reviewchain:good_keys"
# The hold while there is no such worker
KEYLESS = "reviewchain:keyless"
# The tasks that wait for a job, each scored by when its message was last sent again (0: not yet)
WAITERS = "reviewchain:waiters"


def job(job_id: str) -> str:
    return f"reviewchain:job:{job_id}"


def request(job_id: str) -> str:
    return f"reviewchain:request:{job_id}"


def replies(job_id: str) -> str:
    return f"reviewchain:replies:{job_id}"


def checked(job_id: str) -> str:
    return f"reviewchain:checked:{job_id}"


def result(job_id: str) -> str:
    return f"reviewchain:result:{job_id}"


def lease(job_id: str) -> str:
    return f"reviewchain:lease:{job_id}"


def waiters(job_id: str) -> str:
    return f"reviewchain:waiters:{job_id}"


def answer(task_id: str) -> str:
    return f"reviewchain:answer:{task_id}"


def answered_tasks(job_id: str) -> str:
    return f"reviewchain:answered:{job_id}"


def run_ended(job_id: str) -> str:
    return f"reviewchain:run_ended:{job_id}"


def with_status(status: Status) -> str:
    return f"reviewchain:jobs:{status}"


def parked(parking: Parking) -> str:
    return f"reviewchain:parked:{parking}"


def spend(epoch_seconds: float) -> str:
    return f"reviewchain:spend:{datetime.fromtimestamp(epoch_seconds, UTC).date()}"


def waiting(lane: Lane) -> str:
    return f"reviewchain:waiting:{lane}"
