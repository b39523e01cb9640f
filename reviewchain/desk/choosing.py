"""From the boxes that the user has ticked on the plan to the choices for the next reading."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from werkzeug.datastructures import MultiDict

from reviewchain.desk.drafts import AMOUNTS, Choices
from reviewchain.schemas.account import Account, Fate

T = TypeVar("T")


def choices_from(ticked: MultiDict[str, str], before: Choices, account: Account) -> Choices:
    """Each box stands for a file or a picture by its place in the account."""
    offered, files, pictures = (set(ticked.getlist(name, int)) for name in ("offered", "send", "picture"))
    changed_files = [
        (each.name, place in files)
        for place, each in enumerate(account.files)
        if place in offered and (place in files) != (each.fate is Fate.READ)
    ]
    changed_pictures = [
        ((each.name, each.place), place in pictures)
        for place, each in enumerate(account.pictures)
        if (place in pictures) != bool(each.numbers)
    ]
    include, exclude = _after(changed_files, before.include, before.exclude)
    wanted, unwanted = _after(changed_pictures, before.include_pictures, before.exclude_pictures)
    return Choices.model_validate(
        {name: ticked.get(name, getattr(before, name)) for name in AMOUNTS}
        | {"include": include, "exclude": exclude, "exclude_pictures": unwanted}
        | {"include_pictures": [each for each in wanted if each[0] not in exclude]}
    )


def _after(
    changes: Iterable[tuple[T, bool]], include: Sequence[T], exclude: Sequence[T]
) -> tuple[list[T], list[T]]:
    lists = {True: list(include), False: list(exclude)}
    for name, is_wanted in changes:
        lists[not is_wanted] = [each for each in lists[not is_wanted] if each != name]
        lists[is_wanted].append(name)
    return lists[True], lists[False]
