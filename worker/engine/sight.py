"""When a call goes without its pictures: a model that cannot see must still give a result."""

from collections.abc import Collection

from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.job import Attempt, Job

# A bare 500 may be a blip, which must not cost a job its pictures. After this many, one call goes without.
_BARE_500S = 2


def sends_pictures(job: Job, step: str, steps_of_its_model: Collection[str]) -> bool:
    own = job.run_attempts(step)
    if any(attempt.pictures == "refused" for attempt in own):
        return False
    if any(_was_answered_without(each) for name in steps_of_its_model for each in job.run_attempts(name)):
        return False
    # If the call without them failed too, the pictures were not the cause.
    was_tried_without = any(
        (each.pictures, each.outcome) == ("withheld", ErrorCode.API_UNAVAILABLE) for each in own
    )
    return was_tried_without or sum(attempt.pictures == "suspected" for attempt in own) < _BARE_500S


def refusal_before(job: Job, withheld: Attempt) -> str:
    """What the server said of the pictures that this attempt then went without."""
    earlier = (each for each in job.attempts if each.run == withheld.run)
    return next((each.error or "" for each in earlier if each.pictures in ("refused", "suspected")), "")


def _was_answered_without(attempt: Attempt) -> bool:
    return attempt.pictures == "withheld" and (
        attempt.stop_reason is not None or attempt.outcome == ErrorCode.TIMEOUT
    )
