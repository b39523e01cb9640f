"""The yardstick: the plainest three-task chain that makes the same two calls with `messages.stream`.

It validates nothing, renders nothing, retries nothing and survives nothing.
"""

import json
import os
import sys
from functools import cache
from typing import Any

import anthropic
from celery import Celery, signals

app = Celery("plain", broker=os.environ["REDIS_URL"], backend=os.environ["REDIS_URL"])


@cache
def _client() -> anthropic.Anthropic:
    return anthropic.Anthropic(api_key=os.environ["ANTHROPIC_API_KEY"])


def _ask(step: str, review: dict[str, Any]) -> str:
    with _client().messages.stream(
        model="claude-sonnet-5-5",
        max_tokens=12_000,
        messages=[{"role": "user", "content": json.dumps(review, ensure_ascii=False)}],
        extra_headers={"x-reviewchain-step": step, "x-reviewchain-job": review["review_id"]},
    ) as stream:
        return stream.get_final_text()


def structure(review: dict[str, Any]) -> dict[str, Any]:
    return review | {"structure": json.loads(_ask("structure", review))}


def report(review: dict[str, Any]) -> dict[str, Any]:
    return review | {"report": _ask("report", review)}


def persist(review: dict[str, Any]) -> None:
    result = {name: review[name] for name in ("structure", "report")}
    app.backend.client.set(f"review_result:{review['review_id']}", json.dumps(result))


for step in (structure, report, persist):
    app.task(step, name=step.__name__)

# The harness waits for this word in a worker's log.
signals.worker_ready.connect(lambda **_: print('"worker_ready"', file=sys.__stderr__), weak=False)
