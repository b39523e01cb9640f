"""Folders of PDFs for the benchmark: an example's evidence, buried in generated text."""

import json
import random
import re
import tomllib
from pathlib import Path
from typing import Any

from examples.downloads import EXAMPLE, portal_name, texts_by_title, write_report

_FILLER = tomllib.loads((Path(__file__).parent / "gather_filler.toml").read_text(encoding="utf-8"))
_TRANSPORT = ("Policy Context", "Public Transport", "Junction Capacity")
_PARAGRAPHS_A_PAGE = 14


def example_request(colour: str) -> dict[str, Any]:
    request: dict[str, Any] = json.loads(EXAMPLE.with_stem(colour).read_bytes())
    return request


def write_buried(folder: Path, colour: str, pages: int) -> None:
    """Makes `downloads/` and `policies/`, of about that many pages in all."""
    request, chance = example_request(colour), random.Random(colour)
    own, policies = texts_by_title(request, "application"), texts_by_title(request, "policy")
    others = [subject for subject in _FILLER["application"] if subject not in _TRANSPORT]
    own |= {f"{subject} Report": [] for subject in others}
    # Filler comes before each piece of evidence, and after a document's last.
    gaps = sum(len(texts) + 1 for texts in (*own.values(), *policies.values()))
    paragraphs = pages * _PARAGRAPHS_A_PAGE // gaps

    def buried(texts: list[str], kind: str, subjects: list[str]) -> list[str]:
        parts = []
        for text in [*texts, ""]:
            subject = chance.choice(subjects)
            parts += [subject, *(_paragraph(_FILLER[kind][subject], chance) for _ in range(paragraphs))]
            parts += ["Further Matters", text] if text else []
        return parts

    for number, (title, texts) in enumerate(own.items()):
        is_transport = re.search("Transport|Travel|Highway|Road", title)
        subjects = list(_TRANSPORT) if is_transport else [*others, "Policy Context"]
        path = folder / "downloads" / portal_name(request["application"]["reference"], title, number)
        write_report(path, title, buried(texts, "application", subjects))
    for title, texts in policies.items():
        write_report(
            folder / "policies" / f"{title}.pdf", title, buried(texts, "policy", [*_FILLER["policy"]])
        )


def _paragraph(sentences: list[str], chance: random.Random) -> str:
    text = " ".join(chance.sample(sentences, min(len(sentences), chance.randint(2, 3))))
    text = re.sub(r"\{(.*?)\}", lambda choices: chance.choice(choices[1].split("|")), text)
    text = re.sub("#", lambda _: str(chance.randint(10, 99)), text)
    return f"{chance.randint(10, 30)}.{chance.randint(1, 40)} {text}"
