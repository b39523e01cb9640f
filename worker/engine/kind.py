"""A kind of job, as one value. The engine knows nothing else about any job."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from celery.utils.imports import symbol_by_name
from pydantic import BaseModel

from reviewchain.prompts.prompt import Prompt
from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.schemas.job import Job
from reviewchain.worker.engine.job_logic import JobLogic, ReplyText
from reviewchain.worker.engine.limits import Allowance
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Records

Logic = TypeVar("Logic", bound=JobLogic)


@dataclass(frozen=True, kw_only=True)
class Step(Generic[Logic]):
    """A step that calls the model."""

    prompt: Callable[[Logic], Prompt]
    # Gives what later steps will find in `saved`. Raises `ReplyError` if the reply cannot be used,
    # and `UsableReply` if it can but is worth one correction.
    check: Callable[[Logic, ReplyText], str]
    allowance: Allowance
    # Seconds for one attempt
    timeout: Callable[[Settings], float]
    # With a contract the reply is JSON: its schema is sent, and a bad reply may be corrected.
    contract: type[BaseModel] | None = None
    # For a job whose request calls for more than `contract`
    contract_for: Callable[[Logic], type[BaseModel]] | None = None
    # Another model than CLAUDE_MODEL
    model: Callable[[Settings], str | None] = lambda settings: None
    # The settings for thinking and effort apply to this call.
    thinks: bool = False
    # The step to go on with if this one gives up. With none, the job fails.
    rescue: str | None = None
    # The call is not made if a reply to this other step is saved.
    needless_after: str | None = None

    def model_name(self, settings: Settings) -> str:
        return self.model(settings) or settings.model

    def will_think(self, settings: Settings) -> bool:
        return settings.will_think(self.model(settings), judges=self.thinks)

    def allowance_with_thinking(self, settings: Settings) -> Allowance:
        if not (self.allowance.max_tokens and self.will_think(settings)):
            return self.allowance
        return replace(self.allowance, max_tokens=self.allowance.max_tokens + settings.thinking_tokens)


@dataclass(frozen=True, kw_only=True)
class JobKind(Records, Generic[Logic]):
    name: str
    # A class, or "module:Class" so that a client, which only submits, need not load it
    logic: type[Logic] | str
    steps: Mapping[str, Step[Logic]]
    # Ends every run. It makes no call: it builds the result and stores it.
    last_step: str
    open_findings: Callable[[Any], int] = lambda result: 0

    def logic_class(self) -> type[Logic]:
        loaded: type[Logic] = symbol_by_name(self.logic)
        return loaded

    def step(self, name: str) -> Step[Logic]:
        if name not in self.steps:
            raise SetupError(ErrorCode.UNKNOWN_FORMAT, f"A {self.name} has no step {name!r}.")
        return self.steps[name]

    def step_after(self, job: Job, name: str) -> str:
        later = job.plan[job.plan.index(name) + 1 :] if name in job.plan else []
        return later[0] if later else self.last_step

    def rescue(self, name: str) -> str | None:
        return self.steps[name].rescue if name in self.steps else None

    def needs_call(self, job: Job, name: str) -> bool:
        if name == self.last_step or name in job.run.accepted:
            return False
        return self.step(name).needless_after not in (job.run.accepted | job.accepted)

    def token_budget(self, settings: Settings) -> int:
        thinks = any(step.will_think(settings) for step in self.steps.values())
        return settings.output_budget + (settings.thinking_tokens if thinks else 0)

    def timeout(self, name: str, settings: Settings) -> float:
        """The last step makes no call, and is given as long as the first."""
        step = next(iter(self.steps.values())) if name == self.last_step else self.step(name)
        return step.timeout(settings)
