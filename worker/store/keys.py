"""The name of every key and channel of our own."""

from reviewchain.schemas.job import Lane, Status

# Sorted sets of job ids
JOBS = "reviewchain:jobs"  # by creation
DEGRADED = "reviewchain:degraded"  # by creation
ENDED = "reviewchain:ended"  # by end
LEASES = "reviewchain:leases"  # by expiry
# Each lane, scored by the time up to which its messages have been served
SERVED = "reviewchain:served"
# Each reason for a pause of all calls, scored by its end
PAUSE = "reviewchain:pause"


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


def run_ended(job_id: str) -> str:
    return f"reviewchain:run_ended:{job_id}"


def with_status(status: Status) -> str:
    return f"reviewchain:jobs:{status}"


def waiting(lane: Lane) -> str:
    return f"reviewchain:waiting:{lane}"
