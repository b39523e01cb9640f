"""What a user can say about a folder. `--help` loads this, so it imports nothing slow."""

import os
from dataclasses import dataclass

PathName = str | os.PathLike[str]

# Of evidence in the request
DEFAULT_CHARACTERS = 100_000
FEWEST_CHARACTERS = 2_000
MOST_CHARACTERS = 1_000_000

DEFAULT_SCANNED_PAGES = 300


@dataclass(frozen=True)
class GatherOptions:
    reference: str
    policies: PathName | None = None
    positions: PathName | None = None
    address: str | None = None
    proposal: str | None = None
    max_characters: int = DEFAULT_CHARACTERS
    include_private: bool = False
    include: tuple[PathName, ...] = ()
    exclude: tuple[PathName, ...] = ()
    max_scanned_pages: int = DEFAULT_SCANNED_PAGES
