"""What a kind of job supplies to the engine."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from pydantic import BaseModel

from reviewchain.prompts.prompt import Prompt
from reviewchain.schemas.job import Job, Step
from reviewchain.schemas.warning import JobWarning
from reviewchain.worker.engine.limits import Allowance
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Result


@dataclass(frozen=True)
class Reply:
    text: str
    stop_reason: str | None
    model: str


@dataclass(frozen=True)
class CallSpec:
    allowance: Allowance
    # With a contract the reply is JSON: its schema is sent, and a bad reply may be corrected.
    contract: type[BaseModel] | None = None


class JobLogic(ABC):
    """Pure functions of a job's request and the replies accepted so far. Made anew for each task."""

    calls: ClassVar[Mapping[Step, CallSpec]]

    def __init__(self, job: Job, request: bytes, replies: Mapping[Step, Reply], settings: Settings) -> None:
        self.job = job
        self.request_json = request
        self.replies = replies
        self.settings = settings

    def needs_call(self, step: Step) -> bool:
        return step not in self.replies

    @abstractmethod
    def prompt(self, step: Step) -> Prompt: ...

    @abstractmethod
    def check(self, step: Step, reply: Reply) -> None:
        """Raise `ReplyError` unless the reply can be used."""

    @abstractmethod
    def result(self, seconds: float) -> tuple[Result, str]:
        """The result and its mode. The store fills in the usage."""

    def failure_warnings(self) -> list[JobWarning]:
        return [
            JobWarning(code=f"{step}_failed", message=f"The {step} call failed ({why.code}). {why.message}")
            for step, why in self.job.run.failures.items()
        ]
