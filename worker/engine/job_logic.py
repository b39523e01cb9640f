"""The base of a job's own work: its prompts, its checks and its result."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from reviewchain.schemas.job import Job
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.schemas.warning import JobWarning
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Result


@dataclass(frozen=True)
class Reply:
    text: str
    stop_reason: str | None


class JobLogic(ABC):
    """Pure functions of a job's request and of what its steps have `saved`. It is made anew for each use."""

    def __init__(self, job: Job, request: bytes, saved: Mapping[str, str], settings: Settings) -> None:
        self.job = job
        self.request_json = request
        self.saved = saved
        self.settings = settings

    @classmethod  # noqa: B027
    def prepare(cls, settings: Settings) -> None:
        """Called once as a worker starts. Raises `SetupError` for what would fail every job."""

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
