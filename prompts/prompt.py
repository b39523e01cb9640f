"""One user turn, in the parts that the prompt cache tells apart."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Prompt:
    """`system` and `evidence` are the same in every call of a job, so that they can be cached."""

    system: str
    evidence: str
    task: str
