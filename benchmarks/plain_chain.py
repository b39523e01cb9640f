"""The yardstick: the plainest three-task chain that makes the same two calls.

As in ours, its messages carry only an id, and the evidence and the replies stay in Redis. It validates
nothing, renders nothing and survives nothing.
"""

import json
import os
import sys
from functools import cache
from typing import Any

import anthropic
from celery import Celery, signals
from redis import BlockingConnectionPool, Redis

app = Celery("plain", broker=os.environ["REDIS_URL"], backend=os.environ["REDIS_URL"])


@cache
def _client() -> anthropic.Anthropic:
    return anthropic.Anthropic(api_key=os.environ["ANTHROPIC_API_KEY"])


@cache
def _store() -> Redis:
    # The default pool refuses the 101st thread.
    return Redis.from_pool(BlockingConnectionPool.from_url(os.environ["REDIS_URL"], decode_responses=True))


def _ask(step: str, review_id: str, *parts: str) -> None:
    prompt = "\n".join(_saved(review_id, *parts))
    with _client().messages.stream(
        model="claude-sonnet-5-5",
        max_tokens=12_000,
        messages=[{"role": "user", "content": prompt}],
        extra_headers={"x-reviewchain-step": step, "x-reviewchain-job": review_id},
    ) as stream:
        reply = stream.get_final_text()
    _store().hset(f"plain:{review_id}", step, reply)


def _saved(review_id: str, *parts: str) -> Any:
    return _store().hmget(f"plain:{review_id}", parts)


def structure(review_id: str) -> str:
    _ask("structure", review_id, "request")
    return review_id


def report(review_id: str) -> str:
    _ask("report", review_id, "request", "structure")
    return review_id


def persist(review_id: str) -> None:
    assessment, prose = _saved(review_id, "structure", "report")
    result = {"structure": json.loads(assessment), "report": prose}
    _store().set(f"review_result:{review_id}", json.dumps(result))


for step in (structure, report, persist):
    app.task(step, name=step.__name__)

# The harness waits for this word in a worker's log.
signals.worker_ready.connect(lambda **_: print('"worker_ready"', file=sys.__stderr__), weak=False)
