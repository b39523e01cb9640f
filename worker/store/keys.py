"""The name of every key and channel of our own."""

from datetime import UTC, datetime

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
# Each job's share of `reviewchain:totals`. Both are written by totals.lua.
SHARES = "reviewchain:shares"

# Each takes a job's id.
job = "reviewchain:job:{}".format
request = "reviewchain:request:{}".format
replies = "reviewchain:replies:{}".format
checked = "reviewchain:checked:{}".format
result = "reviewchain:result:{}".format
lease = "reviewchain:lease:{}".format
waiters = "reviewchain:waiters:{}".format
answered_tasks = "reviewchain:answered:{}".format
run_ended = "reviewchain:run_ended:{}".format

# What the open call of a deleted job was charged, until its worker knows better
charged = "reviewchain:charged:{}".format  # a lease's token
answer = "reviewchain:answer:{}".format  # a task's id
with_status = "reviewchain:jobs:{}".format  # a `Status`
parked = "reviewchain:parked:{}".format  # a `Parking`
waiting = "reviewchain:waiting:{}".format  # a `Lane`


def spend(epoch_seconds: float) -> str:
    return f"reviewchain:spend:{datetime.fromtimestamp(epoch_seconds, UTC).date()}"
