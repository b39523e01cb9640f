"""What HTTP requests to the model used."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel

STAND_IN_MODEL = "stand-in"


class Call(BaseModel):
    """One HTTP request. `input_tokens` leaves out cached tokens, as the API's count does."""

    step: str
    run: int
    outcome: str
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    seconds: float = 0
    cost_usd: float | None = None
    estimated: bool = False

    @property
    def all_input_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens


class Usage(BaseModel):
    """Totals of some calls. `input_tokens` includes cached tokens; one unpriced call makes the cost null."""

    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    cost_usd: float | None = 0
    calls: list[Call] = []

    @classmethod
    def of(cls, calls: Sequence[Call]) -> Self:
        costs = [call.cost_usd for call in calls if call.cost_usd is not None]
        return cls(
            input_tokens=sum(call.all_input_tokens for call in calls),
            output_tokens=sum(call.output_tokens for call in calls),
            seconds=round(sum(call.seconds for call in calls), 3),
            cost_usd=round(sum(costs), 6) if len(costs) == len(calls) else None,
            calls=list(calls),
        )
