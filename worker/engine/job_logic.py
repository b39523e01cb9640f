"""What a kind of job supplies to the engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Protocol, TypeVar

from pydantic import BaseModel

from reviewchain.prompts.prompt import Prompt
from reviewchain.schemas.job import Job, Step
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.schemas.warning import JobWarning
from reviewchain.worker.engine.limits import Allowance
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Result

T = TypeVar("T")


@dataclass(frozen=True)
class Reply:
    text: str
    stop_reason: str | None


@dataclass(frozen=True)
class CallSpec:
    allowance: Allowance
    # With a contract the reply is JSON: its schema is sent, and a bad reply may be corrected.
    contract: type[BaseModel] | None = None


class JobLogic(ABC):
    """Pure functions of a job's request and what its accepted replies gave."""

    calls: ClassVar[Mapping[Step, CallSpec]]

    def __init__(self, job: Job, request: bytes, saved: Mapping[Step, str], settings: Settings) -> None:
        self.job = job
        self.request_json = request
        self.saved = saved
        self.settings = settings

    @classmethod
    def needs_call(cls, job: Job, step: Step) -> bool:
        return step not in job.run.accepted

    @abstractmethod
    def prompt(self, step: Step) -> Prompt: ...

    @abstractmethod
    def check(self, step: Step, reply: Reply) -> str:
        """What later steps will find in `saved`. Raises `ReplyError` if the reply cannot be used."""

    @abstractmethod
    def result(self, seconds: float) -> tuple[Result, str]:
        """The result and its mode. The store fills in the usage."""

    def model(self) -> str:
        """Who wrote the accepted replies. If the stand-in wrote any, that must show."""
        models = [self.job.attempts[index].model for index in self.job.run.accepted.values()]
        return STAND_IN_MODEL if STAND_IN_MODEL in models else models[-1]

    def run_warnings(self) -> list[JobWarning]:
        return [
            JobWarning(code=f"{step}_failed", message=f"The {step} call failed ({why.code}). {why.message}")
            for step, why in self.job.run.failures.items()
        ]


class UseLogic(Protocol):
    """Loads a job's logic for one piece of work."""

    def __call__(self, work: Callable[[JobLogic], T]) -> T: ...
