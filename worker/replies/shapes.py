"""What a contract's annotations say about the data that it takes."""

from collections import abc
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeGuard, Union, get_args, get_origin

from pydantic import AliasChoices, BaseModel, RootModel
from pydantic.fields import FieldInfo

from reviewchain.worker.replies.spelling import fold, same_word

_LISTS = (list, set, frozenset, tuple, abc.Sequence, abc.Set)


@dataclass(frozen=True)
class Keys:
    """A model's fields, by the key that validation looks for."""

    fields: dict[str, FieldInfo]
    # Every accepted name or alias -> that key
    names: dict[str, str]
    required: frozenset[str]

    def match(self, key: str) -> str | None:
        name = key if key in self.names else same_word(key, self.names)
        return None if name is None else self.names[name]

    def among(self, keys: abc.Iterable[str]) -> set[str]:
        return {field for key in keys if (field := self.match(key))}


@lru_cache(maxsize=256)
def keys_of(model: type[BaseModel]) -> Keys:
    fields: dict[str, FieldInfo] = {}
    names: dict[str, str] = {}
    for name, field in model.model_fields.items():
        alias = field.validation_alias
        aliases = alias.choices if isinstance(alias, AliasChoices) else [alias]
        spellings = [*(choice for choice in aliases if isinstance(choice, str)), name]
        fields[spellings[0]] = field
        names |= dict.fromkeys(spellings, spellings[0])
    return Keys(fields, names, frozenset(key for key, field in fields.items() if field.is_required()))


@lru_cache(maxsize=256)
def known_keys(contract: type[BaseModel]) -> frozenset[str]:
    """The folded keys of a contract and of every model inside it."""
    models: set[type[BaseModel]] = set()
    pending: list[Any] = [contract]
    while pending:
        annotation = pending.pop()
        pending += get_args(annotation)
        if is_model(annotation) and annotation not in models:
            models.add(annotation)
            pending += [field.annotation for field in annotation.model_fields.values()]
    return frozenset(fold(name) for model in models for name in keys_of(model).names)


def is_model(annotation: Any) -> TypeGuard[type[BaseModel]]:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)


def alternatives(annotation: Any) -> list[Any]:
    """The types that an annotation allows, other than None, without their metadata."""
    origin = get_origin(annotation)
    if origin is Annotated:
        return alternatives(get_args(annotation)[0])
    if origin in (Union, UnionType):
        return [option for member in get_args(annotation) for option in alternatives(member)]
    if is_model(annotation) and issubclass(annotation, RootModel):
        return alternatives(annotation.model_fields["root"].annotation)
    if type(annotation).__name__ == "TypeAliasType":
        return alternatives(annotation.__value__)
    return [] if annotation is NoneType else [annotation]


def choices(annotation: Any) -> list[str]:
    """The strings that a Literal or an enum allows; none if the annotation also allows other types."""
    values: list[Any] = []
    for option in alternatives(annotation):
        if get_origin(option) is Literal:
            values += get_args(option)
        elif isinstance(option, type) and issubclass(option, Enum):
            values += option
        else:
            return []
    plain = (value.value if isinstance(value, Enum) else value for value in values)
    return [value for value in plain if isinstance(value, str)]


def item_type(annotation: Any) -> Any:
    """The type of a list's items; None if the annotation is not a list."""
    if (get_origin(annotation) or annotation) not in _LISTS:
        return None
    arguments = [argument for argument in get_args(annotation) if argument is not Ellipsis]
    return arguments[0] if len(arguments) == 1 else Any


def value_type(annotation: Any) -> Any:
    """The type of a mapping's values; None if the annotation is not a mapping."""
    if (get_origin(annotation) or annotation) not in (dict, abc.Mapping):
        return None
    return (get_args(annotation) or (Any,))[-1]
