"""Flower over a stack, and reviews that use all four tasks."""

import base64
import json
import urllib.request

import psutil

from reviewchain.local.services import FlowerProcess
from reviewchain.stand_in import Reply
from tests.acceptance.stack import until

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def get(url, login=None):
    headers = {"Authorization": f"Basic {base64.b64encode(login.encode()).decode()}"} if login else {}
    with _direct.open(urllib.request.Request(url, headers=headers), timeout=30) as response:
        return response.read().decode()


def listening_on(pid):
    return {c.laddr.ip for c in psutil.Process(pid).net_connections() if c.status == psutil.CONN_LISTEN}


def task_rows(url, login=None):
    """What the table on the Tasks page is filled from."""
    query = "draw=1&start=0&length=500&order[0][column]=0&columns[0][data]=started"
    return json.loads(get(f"{url}/tasks/datatable?{query}", login))["data"]


def await_persisted(url, count, login=None):
    def persisted():
        rows = task_rows(url, login)
        return sum((row["name"], row["state"]) == ("reviewchain.persist_task", "SUCCESS") for row in rows)

    until(lambda: persisted() >= count)


def flower_for(stack, **variables):
    variables = stack.variables() | {"FLOWER_PORT": "0"} | variables
    return FlowerProcess(stack.server.url, stack.folder / "flower.log", variables)


def review_twice(stack, url):
    """One review that goes well, and one that falls back."""
    # Flower serves pages before it listens to events, and would miss the first task's.
    until(lambda: "flower_worker_online{" in get(f"{url}/metrics"))
    stack.stand_in.script("structure", Reply.cut_off(), job="rev_fell_back")
    assert stack.review("rev_went_well").mode == "two_phase"
    assert stack.review("rev_fell_back").mode == "fallback_markdown"
    await_persisted(url, 2)
