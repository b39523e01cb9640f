"""The base of a job's own work: its prompts, its checks and its result."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from reviewchain.schemas.job import Attempt, Job
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.schemas.warning import PICTURES_NOT_SEEN, PROMPT_CUT, JobWarning
from reviewchain.worker.engine.sight import refusal_before
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Result


@dataclass(frozen=True)
class ReplyText:
    text: str
    stop_reason: str | None


class JobLogic(ABC):
    """Pure functions of a job's request and of what its steps have `saved`. It is made anew for each use."""

    # False once the server has refused the pictures: a prompt then has none, and a reply has seen none.
    sends_pictures = True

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
        """Who wrote the first accepted reply. If the stand-in wrote any, that must show."""
        models = [attempt.model for attempt in self._accepted_attempts()]
        return STAND_IN_MODEL if STAND_IN_MODEL in models else models[0]

    def other_models(self) -> list[str]:
        return sorted({attempt.model for attempt in self._accepted_attempts()} - {self.model()})

    def run_warnings(self) -> list[JobWarning]:
        warnings = [
            JobWarning(code=f"{step}_failed", message=f"The {step} call failed ({why.code}). {why.message}")
            for step, why in self.job.run.failures.items()
        ]
        if cut := next((attempt for attempt in self._accepted_attempts() if attempt.prompt_cut), None):
            message = (
                f"The server counted only {cut.all_input_tokens:,} input tokens in the {cut.step} call, far "
                "fewer than were sent, so the model did not see them all. Give the server a larger context, "
                "or lower REVIEWCHAIN_INPUT_BUDGET."
            )
            warnings.append(JobWarning(code=PROMPT_CUT, message=message))
        if blind := next((each for each in self._accepted_attempts() if each.pictures == "withheld"), None):
            message = (
                f"The server did not take the pictures, so the {blind.step} call was made without them. "
                f"{refusal_before(self.job, blind).rstrip('.')}. "
                "`reviewchain doctor --live` says whether the model can see."
            )
            warnings.append(JobWarning(code=PICTURES_NOT_SEEN, message=message))
        return warnings

    def _accepted_attempts(self) -> list[Attempt]:
        return [self.job.attempts[index] for index in self.job.run.accepted.values()]
