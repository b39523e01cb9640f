"""The reviews in a folder, with the rounds of each application together."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from reviewchain.schemas.errors import InputError
from reviewchain.schemas.request_values import same_reference
from reviewchain.schemas.review import ReviewResult
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.workspace.record import read_review

# Deep enough for out/demo/folder/out/<review_id>, and quick if a home folder is named by mistake
_DEEPEST = 4


@dataclass(frozen=True)
class Listed:
    path: Path
    date: datetime
    # None if the file cannot be read, and `problem` then says why
    result: ReviewResult | None
    problem: str = ""

    @property
    def is_practice(self) -> bool:
        return bool(self.result and self.result.review.model == STAND_IN_MODEL)


def review_paths(folder: Path, *, apart_from: Path | None = None) -> Iterator[Path]:
    """Each review.json in `folder` or below it, but not the earlier versions within a review's folder."""
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        if "review.json" in files:
            yield here / "review.json"
        is_last = "review.json" in files or len(here.relative_to(folder).parts) >= _DEEPEST
        folders[:] = [] if is_last else sorted(n for n in folders if n[0] != "." and here / n != apart_from)


def by_application(paths: Iterator[Path]) -> list[list[Listed]]:
    """The latest application first, and within each, its latest round first."""
    rounds: dict[str, list[Listed]] = defaultdict(list)
    for each in sorted(map(_listed, paths), key=lambda each: each.date, reverse=True):
        rounds[same_reference(each.result.application_ref) if each.result else str(each.path)].append(each)
    return list(rounds.values())


def _listed(path: Path) -> Listed:
    written = datetime.fromtimestamp(path.lstat().st_mtime, UTC)
    try:
        result, _ = read_review(path)
    except InputError as error:
        return Listed(path, written, None, str(error))
    return Listed(path, (result.metadata.generation.completed_at or written).astimezone(UTC), result)
