"""Brings parsed data to the spelling and shape that a contract's annotations ask for.

What has no single reading is passed on unchanged: the contract's own validators may know it, and Pydantic
refuses it otherwise. Only what they could not notice is recorded here as a problem.
"""

import json
from collections.abc import Container
from typing import Any

from pydantic import BaseModel

from reviewchain.worker.replies.omissions import is_placeholder, is_term
from reviewchain.worker.replies.parser import is_encoded, parse_encoded
from reviewchain.worker.replies.refusals import MAX_PROBLEMS, Path, invalid_reply, problem
from reviewchain.worker.replies.repairs import Repair
from reviewchain.worker.replies.scalars import Misfit, check_unicode, fit_scalar
from reviewchain.worker.replies.shapes import alternatives, choices, is_model, item_type, keys_of, value_type
from reviewchain.worker.replies.spelling import resembles, same_word
from reviewchain.worker.replies.syntax import MAX_DEPTH, Omission, Repeated, Unreadable, too_deep

_LEFT_OUT = "content is left out, with dots, a comment or a placeholder; write all of it"


class Fitter:
    def __init__(self, known_keys: Container[str]) -> None:
        self._known_keys = known_keys
        self._term_fields: Container[str | int] = ()
        self.repairs: set[Repair] = set()
        self.problems: list[str] = []
        self.unknown_keys: list[Path] = []

    def fit(self, value: Any, annotation: Any, path: Path = ()) -> Any:
        """Plain JSON data. Faults go to `problems`; past the number worth reporting, raises ReplyError."""
        try:
            return self._fit(value, annotation, path)
        except Misfit as misfit:
            self._note(path, str(misfit))
        except Unreadable as error:
            self._note((*path, *error.path), error.fault)
        return None

    def _note(self, path: Path, fault: str) -> None:
        self.problems.append(problem(path, fault))
        if len(self.problems) > MAX_PROBLEMS:
            raise invalid_reply(self.problems)

    def _fit(self, value: Any, annotation: Any, path: Path) -> Any:
        if len(path) > MAX_DEPTH:
            raise too_deep(0)
        if isinstance(value, Omission):
            raise Misfit(_LEFT_OUT)
        if isinstance(value, Repeated):
            return self._agreed(value.values, annotation, path)
        if isinstance(value, dict | list):
            return self._container(value, alternatives(annotation), path)
        if is_encoded(value) and _takes_only_containers(annotation):
            parsed = parse_encoded(value, self._known_keys)
            self.repairs |= parsed.repairs
            return self._fit(parsed.value, annotation, path)
        return self._scalar(value, annotation, path)

    def _scalar(self, value: Any, annotation: Any, path: Path) -> Any:
        field = next((step for step in reversed(path) if isinstance(step, str)), "")
        if isinstance(value, str) and value not in choices(annotation):
            in_list = bool(path) and isinstance(path[-1], int)
            is_subject = bool(path) and path[0] in self._term_fields and is_term(value)
            if not is_subject and is_placeholder(value, field, in_list=in_list or annotation is Any):
                raise Misfit(_LEFT_OUT)
        value, repair = fit_scalar(value, annotation, field)
        if repair:
            self.repairs.add(repair)
        return value

    def _agreed(self, values: list[Any], annotation: Any, path: Path) -> Any:
        fitted = [self.fit(value, annotation, path) for value in values]
        if len(fitted) > 1:
            # As JSON, because to Python 1 equals True.
            if len({json.dumps(value, sort_keys=True) for value in fitted}) > 1:
                self._note(path, "is given more than once, with different values")
            self.repairs.add(Repair.REPEATED_KEY)
        return fitted[0]

    def _container(self, value: dict[str, Any] | list[Any], options: list[Any], path: Path) -> Any:
        item = _only([item_type(option) for option in options if item_type(option)])
        if isinstance(value, list):
            return [self.fit(entry, item, (*path, index)) for index, entry in enumerate(value)]
        model = _only([option for option in options if is_model(option)])
        if is_model(model):
            return self._model(value, model, path)
        if len(options) == 1 and (items := _as_items(value, _only(alternatives(item)))):
            self.repairs.add(Repair.LIST_FORM)
            return self._container(items, options, path)
        entry_type = _only([value_type(option) for option in options if value_type(option)])
        return {key: self._entry(key, entry, entry_type, path) for key, entry in value.items()}

    def _entry(self, key: str, value: Any, annotation: Any, path: Path) -> Any:
        check_unicode(key)
        if is_placeholder(key):
            self._note(path, _LEFT_OUT)
            return None
        return self.fit(value, annotation, (*path, key))

    def _model(self, value: dict[str, Any], model: type[BaseModel], path: Path) -> dict[str, Any]:
        if not path:
            # A contract may name the fields in which a word such as "string" is no placeholder.
            self._term_fields = getattr(model, "term_fields", ())
        keys = keys_of(model)
        given: dict[str, list[Any]] = {}
        unknown = {}
        for key, entry in value.items():
            if (field := keys.match(key)) is None:
                unknown[key] = self._entry(key, entry, Any, path)
                continue
            given.setdefault(field, []).append(entry)
            if key not in keys.names:
                self.repairs.add(Repair.KEY_SPELLING)
        fitted = {}
        for field, entries in given.items():
            fitted[field] = self._agreed(entries, keys.fields[field].annotation, (*path, field))
            if fitted[field] and fitted[field] == keys.fields[field].description:
                self._note((*path, field), "repeats the schema's description instead of answering it")
        if model.model_config.get("extra") != "allow":
            for key, entry in unknown.items():
                self._check_unknown(key, entry, fitted, model, path)
        return fitted | unknown

    def _check_unknown(
        self, key: str, value: Any, fitted: dict[str, Any], model: type[BaseModel], path: Path
    ) -> None:
        """Ignoring an unknown key is harmless, unless it holds what belongs in a field."""
        self.repairs.add(Repair.UNKNOWN_KEY)
        self.unknown_keys.append((*path, key))
        if value in (None, "", [], {}):
            return
        for field, info in keys_of(model).fields.items():
            if not resembles(key, field) or value == (held := fitted.get(field)):
                continue
            if allowed := choices(info.annotation):
                belongs = isinstance(value, str) and same_word(value, allowed) not in (None, held)
            else:
                belongs = held in (None, "", []) or (
                    isinstance(value, list | bool) and type(value) is type(held)
                )
            if belongs:
                self._note((*path, key), f"is not a key of the schema; put its content in {field}")
                return


def _only(annotations: list[Any]) -> Any:
    return annotations[0] if len(annotations) == 1 else Any


def _takes_only_containers(annotation: Any) -> bool:
    return all(
        is_model(option) or item_type(option) or value_type(option) for option in alternatives(annotation)
    )


def _as_items(value: dict[str, Any], item: Any) -> list[Any]:
    """An object's reading as a list of models: one item alone, or items keyed by their first field."""
    if not is_model(item) or not (keys := keys_of(item)).fields:
        return []
    if keys.required and keys.required <= keys.among(value):
        return [value]
    label, info = next(iter(keys.fields.items()))
    labels = choices(info.annotation)
    if not all(isinstance(entry, dict) and same_word(key, labels) for key, entry in value.items()):
        return []
    return [
        entry | {label: Repeated([key, entry[label]]) if label in entry else key}
        for key, entry in value.items()
    ]
