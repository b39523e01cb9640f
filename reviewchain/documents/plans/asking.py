"""The pictures that a user has asked for, or has asked to leave out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from reviewchain.documents.options import GatherOptions, PictureName, picture_named
from reviewchain.documents.plans.searching import Place
from reviewchain.documents.shelf import ShelvedFile, files_called
from reviewchain.schemas.errors import ErrorCode, InputError


def with_pages_apart(options: GatherOptions) -> GatherOptions:
    """Moves each `--include FILE#PAGE` to the pictures."""
    names = list(map(picture_named, options.include))
    return replace(
        options,
        include=tuple(name for name, page in names if page is None),
        include_pictures=(*options.include_pictures, *(each for each in names if each[1] is not None)),
    )


@dataclass(frozen=True)
class Wishes:
    pages: set[Place]
    # Named one by one with `--include`, and not as part of a folder
    files: set[ShelvedFile]
    unwanted: set[Place]

    @classmethod
    def of(cls, files: Sequence[ShelvedFile], options: GatherOptions) -> "Wishes":
        unwanted = set(_places(options.exclude_pictures, files))
        asked = [each for each in _places(options.include_pictures, files) if each not in unwanted]
        for file, _ in asked:
            if not file.is_kept:
                raise _refusal(f"{file.found.name} is left out ({file.why}). --include the file as well.")
        if len(set(asked)) > options.max_pictures:
            raise _refusal(f"More pictures are asked for than --max-pictures {options.max_pictures} allows.")
        named = {
            file
            for name in options.include
            for file in files_called(name, files)
            if file.is_kept and PurePath(name).name == PurePath(file.found.name).name
        }
        return cls(set(asked), named, unwanted)

    @property
    def searched(self) -> set[Place]:
        """A drawing that is named alone is searched even if it is a policy's."""
        sheets = [file for file in self.files if len(file.pages) == 1 and file.is_drawing]
        return self.pages | {(file, file.pages[0].number) for file in sheets}

    def check_found(self, found: Collection[Place]) -> None:
        found = {*found, *((file, None) for file, _ in found)}
        if missing := sorted(file.found.name for file, place in self.pages if (file, place) not in found):
            raise _refusal(f"No such picture can be made from {missing[0]}. Save it as a PDF.")


def _places(names: Sequence[PictureName], files: Sequence[ShelvedFile]) -> Iterator[Place]:
    for name, number in names:
        if not (called := files_called(name, files)):
            raise _refusal(f"{name} is none of the documents. Give its path, or its name as it was listed.")
        for file in called:
            # In a Word file, which has no pages, the number is a picture's.
            if (
                number is not None
                and file.pages
                and file.pages[0].number
                and not 0 < number <= len(file.pages)
            ):
                raise _refusal(f"{file.found.name} has no page {number}.")
            yield file, number


def _refusal(message: str) -> InputError:
    return InputError(ErrorCode.INVALID_REQUEST, message)
