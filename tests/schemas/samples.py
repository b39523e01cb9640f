import json
from pathlib import Path

SAMPLE = Path(__file__).parents[1] / "data" / "request.json"


def sample(**changes):
    return json.loads(SAMPLE.read_text(encoding="utf-8")) | changes


def chunk(text, *, source="application", query=None, **metadata):
    return {"source": source, "text": text, "query": query, "metadata": metadata}


def request_of(*chunks, **fields):
    return {"application": {"reference": "26/1/F"}, "evidence": list(chunks), **fields}
