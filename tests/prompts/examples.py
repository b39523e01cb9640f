"""The example reviews, read as the worker reads them."""

import json
from pathlib import Path

from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.request import parse_request
from reviewchain.worker.replies import read_reply

FOLDER = Path(__file__).parents[2] / "examples" / "reviews"
COLOURS = ("red", "amber", "green")


def request_of(colour):
    return parse_request(json.loads((FOLDER / f"{colour}.json").read_text(encoding="utf-8")))


def evidence_of(colour):
    return prepare_evidence(request_of(colour), token_budget=150_000)


def reply_of(colour, name):
    return (FOLDER / "replies" / colour / name).read_text(encoding="utf-8")


def reading_of(colour):
    return read_reply(reply_of(colour, "structure.json"), Assessment, "end_turn")
