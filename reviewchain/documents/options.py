"""What a user can say about a folder. `--help` loads this, so it imports nothing slow."""

import os
import re
from dataclasses import KW_ONLY, dataclass

PathName = str | os.PathLike[str]
# A file and its page. None stands for all of the file's pictures.
PictureName = tuple[PathName, int | None]

# Of evidence in the request
DEFAULT_CHARACTERS = 100_000
FEWEST_CHARACTERS = 2_000
MOST_CHARACTERS = 1_000_000

DEFAULT_SCANNED_PAGES = 300
DEFAULT_PICTURES = 8


@dataclass(frozen=True)
class GatherOptions:
    reference: str
    _: KW_ONLY
    policies: PathName | None = None
    positions: PathName | None = None
    address: str | None = None
    proposal: str | None = None
    max_characters: int = DEFAULT_CHARACTERS
    include_private: bool = False
    include: tuple[PathName, ...] = ()
    exclude: tuple[PathName, ...] = ()
    max_scanned_pages: int = DEFAULT_SCANNED_PAGES
    max_pictures: int = DEFAULT_PICTURES
    include_pictures: tuple[PictureName, ...] = ()
    exclude_pictures: tuple[PictureName, ...] = ()
    # A file of what the group has seen or counted
    notes: PathName | None = None
    # The folder of the last round's review
    earlier: PathName | None = None


def picture_named(name: PathName) -> PictureName:
    """`report.pdf#35` is page 35 of that file."""
    found = re.fullmatch(r"(.+)#(?:page=)?(\d{1,6})", os.fspath(name))
    return (found[1], int(found[2])) if found and not os.path.lexists(name) else (name, None)
