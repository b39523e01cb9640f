"""Validation errors as lines for people: `path: what is wrong; the remedy`."""

from collections.abc import Mapping

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from reviewchain.schemas.request_values import kind_of, member_path

MAX_PROBLEMS = 20
_MISSING = {
    "application": 'add it, such as {"reference": "26/00412/F"}',
    "reference": 'give the council\'s reference, such as "26/00412/F"',
    "review": "give the earlier round's stored result, or its `review`, here",
    "text": 'put the words under the key "text"',
}


def list_problems(error: ValidationError, request: Mapping[object, object]) -> list[str]:
    details = error.errors(include_url=False)
    problems = [_problem(detail, request) for detail in details[:MAX_PROBLEMS]]
    if len(details) > MAX_PROBLEMS:
        problems.append(f"request: has {len(details) - MAX_PROBLEMS:,} more problems; mend these first")
    return problems


def _problem(detail: ErrorDetails, request: Mapping[object, object]) -> str:
    path = _path(detail["loc"], request)
    found = kind_of(detail["input"])
    match detail["type"]:
        case "value_error":
            error = detail["ctx"]["error"]
            path, fault = path + getattr(error, "path", ""), str(error)
        case "missing":
            fault = f"is missing; {_MISSING.get(str(detail['loc'][-1]), 'add it')}"
        case "model_type" | "model_attributes_type" | "dict_type":
            fault = f"is {found}; give an object in braces"
        case "bool_type" | "bool_parsing":
            fault = f"is {found}; give true or false"
        case _:
            fault = f"is not accepted ({detail['msg']}); see `reviewchain schema request`"
    return f"{path}: {fault}"


def _path(location: tuple[int | str, ...], request: Mapping[object, object]) -> str:
    parts = [f"[{part}]" if isinstance(part, int) else member_path(part) for part in location]
    documents = request.get("documents")
    if isinstance(documents, Mapping) and location[:1] == ("documents",) and len(location) > 1:
        key = list(documents)[int(location[1])]
        if isinstance(key, str):
            parts[1] = member_path(key)
    return "".join(parts).removeprefix(".") or "request"
