"""A host's Celery app. It imports nothing of ours, and notes in Redis what its tasks were given."""

import json
import os
import sys

from celery import Celery
from redis import Redis

app = Celery("host", broker=os.environ["REDIS_URL"], backend=os.environ["REDIS_URL"])
app.conf.worker_send_task_events = True
notes = Redis.from_url(os.environ["REDIS_URL"])


@app.task(name="host.write_letter")
def write_letter(record):
    assert "reviewchain" not in sys.modules
    notes.rpush(f"letters:{record['review_id']}", json.dumps(record))
    return record["review"]["overall_rating"]


@app.task(name="host.count_ratings")
def count_ratings(records):
    return [record["review"]["overall_rating"] for record in records]


@app.task(name="host.note_failure")
def note_failure(task_id, label):
    # Celery sends a chord's errback before it stores the chord's failure.
    error = app.AsyncResult(task_id).get(timeout=60, propagate=False, disable_sync_subtasks=False)
    notes.rpush(f"failures:{label}", error.args[0])
