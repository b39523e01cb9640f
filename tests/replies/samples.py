"""The model-written trap replies, and ways to vary the clean one."""

import json
from pathlib import Path

import pytest

from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.errors import ReplyError
from reviewchain.worker.replies import read_reply

TRAPS = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "data/replies.jsonl").read_text("utf-8").splitlines()
]
CLEAN = TRAPS[0]["reply"]
ONE_LINE = json.dumps(json.loads(CLEAN))
EXPECTED = Assessment.model_validate_json(CLEAN)

# Texts of the clean reply: an object's value, and the middle item of a list
ANALYSIS = "The corners invite fast turns."
ITEM = "Tighten the entrance corners."


def swap(old, new, reply=CLEAN):
    assert old in reply
    return reply.replace(old, new, 1)


def changed(**fields):
    return json.dumps(json.loads(CLEAN) | fields, indent=2)


def cases(groups):
    """Test parameters from a mapping of an expected outcome to its replies."""
    return [
        pytest.param(key, reply, id=f"{key}-{n}") for key in groups for n, reply in enumerate(groups[key])
    ]


def codes(reading):
    return [warning.code.removeprefix("reply_") for warning in reading.warnings]


def refused(reply, contract=Assessment):
    """The problems of a reply that must be refused as invalid."""
    with pytest.raises(ReplyError) as caught:
        read_reply(reply, contract)
    assert caught.value.code == "invalid_reply"
    assert caught.value.problems
    return caught.value.problems
