"""What all workers know of the API's health, stored under `reviewchain:traffic`."""

from datetime import datetime

from pydantic import BaseModel

# A reason for a hold, used where no error code applies
DAILY_SPEND = "daily_spend"


class Hold(BaseModel):
    """Why calls are not being made."""

    reason: str
    message: str
    since: datetime

    def __str__(self) -> str:
        since = f"{self.since.astimezone():%Y-%m-%d %H:%M}"
        return f"On hold since {since} ({self.reason}). {self.message.rstrip('.')}."


class Traffic(BaseModel):
    """Times are epoch seconds by Redis's clock."""

    # The jobs that have had server errors since the API last gave a proper answer
    failing: list[str] = []
    # When the errors began. Only the answer to a later call shows that they have ended.
    failing_since: float = 0

    hold: Hold | None = None
    # During a hold one job at a time tests the API: that job, the tests so far, and the next one's time
    prober: str | None = None
    probes: int = 0
    probe_at: float = 0
    # The last outage. `outage_ended` is ignored while its hold lasts.
    outage_began: float = 0
    outage_ended: float = 0

    # Under a rate limit: the seconds from one call's start to the next, and the first start still free
    spacing: float = 0
    next_start: float = 0
    slowed_at: float = 0
