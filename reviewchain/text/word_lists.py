"""The lists in word_lists.toml."""

import tomllib
from importlib.resources import files

_LISTS: dict[str, str] = tomllib.loads(files(__package__).joinpath("word_lists.toml").read_text("utf-8"))


def word_list(name: str) -> list[str]:
    return _LISTS[name].split()
