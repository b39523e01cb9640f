"""The checks of `reviewchain doctor`. Start at `checkup`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Check:
    """A `warning` is for what works today, but puts reviews at risk."""

    name: str
    status: Literal["ok", "warning", "failed", "skipped"]
    detail: str
