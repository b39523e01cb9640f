"""What the user has chosen to send or leave out, from the boxes on the plan to the options of a reading."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePath
from typing import Any, Self, TypeVar

from pydantic import BaseModel
from werkzeug.datastructures import MultiDict

from reviewchain.documents.options import DEFAULT_CHARACTERS, DEFAULT_PICTURES, DEFAULT_SCANNED_PAGES
from reviewchain.schemas.account import Account, Fate, FileAccount

T = TypeVar("T")
_AMOUNTS = ("max_characters", "max_pictures", "max_scanned_pages")


class Choices(BaseModel):
    # Files, by their path from the draft's folder. A name in the account changes as files are added.
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    # Pictures, by their file's path and their place in it
    include_pictures: tuple[tuple[str, int | None], ...] = ()
    exclude_pictures: tuple[tuple[str, int | None], ...] = ()
    max_pictures: int = DEFAULT_PICTURES
    max_characters: int = DEFAULT_CHARACTERS
    max_scanned_pages: int = DEFAULT_SCANNED_PAGES

    def after(self, ticked: MultiDict[str, str], account: Account, folder: Path) -> Self:
        """Each box stands for a file or a picture by its place in the account."""
        offered, files, pictures = (set(ticked.getlist(name, int)) for name in ("offered", "send", "picture"))
        paths = {each.name: _path_of(each, folder) for each in account.files}
        changed_files = [
            (_path_of(each, folder), place in files)
            for place, each in enumerate(account.files)
            if place in offered and (place in files) != (each.fate is Fate.READ)
        ]
        changed_pictures = [
            ((paths[each.name], each.place), place in pictures)
            for place, each in enumerate(account.pictures)
            if (place in pictures) != bool(each.numbers)
        ]
        include, exclude = _after(changed_files, self.include, self.exclude)
        wanted, unwanted = _after(changed_pictures, self.include_pictures, self.exclude_pictures)
        return self.model_validate(
            {name: ticked.get(name, getattr(self, name)) for name in _AMOUNTS}
            | {"include": include, "exclude": exclude, "exclude_pictures": unwanted}
            | {"include_pictures": [each for each in wanted if each[0] not in exclude]}
        )

    def without(self, removed: str) -> Self:
        """Forgets those about a file, and about anything in it."""
        return self.model_copy(update=self._about(lambda path: not PurePath(path).is_relative_to(removed)))

    def as_options(self, folder: Path) -> dict[str, Any]:
        """For `GatherOptions`, which refuses a file that has gone, or is attached to one that is left out."""

        def can_be_found(path: str) -> bool:
            holders = list(map(str, PurePath(path).parents))
            is_there = any((folder / each).is_file() for each in (path, *holders))
            return is_there and set(holders).isdisjoint(self.exclude)

        return dict(self) | self._about(can_be_found, f"{folder}/")

    def _about(self, is_kept: Callable[[str], bool], prefix: str = "") -> dict[str, Any]:
        files = {"include": self.include, "exclude": self.exclude}
        pictures = {"include_pictures": self.include_pictures, "exclude_pictures": self.exclude_pictures}
        return {
            name: tuple(prefix + path for path in paths if is_kept(path)) for name, paths in files.items()
        } | {
            name: tuple((prefix + path, place) for path, place in places if is_kept(path))
            for name, places in pictures.items()
        }


def _path_of(file: FileAccount, folder: Path) -> str:
    return str(Path(file.path, file.member)).removeprefix(f"{folder.resolve()}/")


def _after(
    changes: Iterable[tuple[T, bool]], include: Sequence[T], exclude: Sequence[T]
) -> tuple[list[T], list[T]]:
    lists = {True: list(include), False: list(exclude)}
    for name, is_wanted in changes:
        lists[not is_wanted] = [each for each in lists[not is_wanted] if each != name]
        lists[is_wanted].append(name)
    return lists[True], lists[False]
