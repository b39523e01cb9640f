"""From a reply's text to a validated contract."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from reviewchain.schemas.errors import ReplyError
from reviewchain.schemas.warning import JobWarning
from reviewchain.worker.replies.candidates import Candidate, candidates, contradicts, is_schema
from reviewchain.worker.replies.fitting import Fitter
from reviewchain.worker.replies.refusals import (
    Path,
    check_stop_reason,
    invalid_reply,
    place_of,
    refusal,
    validation_problems,
)
from reviewchain.worker.replies.repairs import Repair
from reviewchain.worker.replies.scanning import Found, scan
from reviewchain.worker.replies.shapes import known_keys

MAX_REPLY_LENGTH = 1_000_000
_MAX_KEYS_NAMED = 5
_DISAGREEMENT = "holds several JSON objects that disagree; send exactly one"
# What a contract's validator raises on data that it did not foresee. Not Exception: that would swallow a
# worker's time limit.
_VALIDATOR_FAULTS = (TypeError, ValueError, ArithmeticError, LookupError, AttributeError, RecursionError)

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Reading(Generic[M]):
    value: M
    # One for each kind of repair, then the contract's own
    warnings: list[JobWarning]


@dataclass(frozen=True)
class _Answer(Generic[M]):
    value: M
    data: Any
    fitter: Fitter
    contract_warnings: list[JobWarning]


def read_reply(text: str, contract: type[M], stop_reason: str | None = "end_turn") -> Reading[M]:
    """The one answer in a reply. Raises ReplyError, and nothing else, if reading it would take a guess.

    A contract's validators may append JobWarnings to `info.context["warnings"]`.
    """
    check_stop_reason(stop_reason)
    if len(text) > MAX_REPLY_LENGTH:
        raise refusal(f"is longer than {MAX_REPLY_LENGTH:,} characters")
    values, repairs = scan(text, known_keys(contract))
    objects = candidates(values, contract)
    if not objects:
        raise refusal(_why_no_answer(values, repairs, contract))
    answer = _choose(objects, contract)
    repairs |= answer.fitter.repairs
    if len(values) > 1 or len(objects) > 1:
        repairs.add(Repair.EXTRA_OBJECT)
    warnings = [_warning(repair, answer.fitter.unknown_keys) for repair in Repair if repair in repairs]
    return Reading(answer.value, list(dict.fromkeys(warnings + answer.contract_warnings)))


def _choose(objects: list[Candidate], contract: type[M]) -> _Answer[M]:
    fullest = max(candidate.completeness for candidate in objects)
    answers: dict[int, _Answer[M]] = {}
    errors = []
    for index, candidate in enumerate(objects):
        if candidate.completeness == fullest:
            try:
                answers[index] = _validate(candidate, contract)
            except ReplyError as error:
                errors.append(error)
    if not answers:
        raise errors[-1]
    first, answer = next(iter(answers.items()))
    for index, other in enumerate(objects):
        if index in answers:
            disagrees = index != first and answers[index].value != answer.value
        else:
            disagrees = contradicts(other, answer.data, contract, comes_first=index < first)
        if disagrees:
            raise refusal(_DISAGREEMENT)
    return answer


def _validate(candidate: Candidate, contract: type[M]) -> _Answer[M]:
    fitter = Fitter(known_keys(contract))
    fitter.repairs |= candidate.found.repairs
    data = fitter.fit(candidate.found.value, contract)
    warnings: list[JobWarning] = []
    try:
        value = contract.model_validate(data, context={"warnings": warnings})
        value.model_dump_json()
    except ValidationError as error:
        # The fitter leaves null where it found a fault; the contract's complaint about that is noise.
        reported = {line.partition(": ")[0] for line in fitter.problems}
        further = [line for line in validation_problems(error) if line.partition(": ")[0] not in reported]
        raise invalid_reply(fitter.problems + further) from None
    except _VALIDATOR_FAULTS as error:
        if not fitter.problems:
            raise refusal(f"does not have the shape of the schema ({type(error).__name__})") from None
    if fitter.problems:
        raise invalid_reply(fitter.problems)
    if not candidate.completeness and not value.model_fields_set:
        raise refusal("has none of the schema's keys")
    return _Answer(value, data, fitter, warnings)


def _why_no_answer(values: list[Found], repairs: set[Repair], contract: type[BaseModel]) -> str:
    if any(is_schema(found.value) for found in values):
        return "is the schema itself; send an object that follows it"
    if values:
        required = [name for name, field in contract.model_fields.items() if field.is_required()]
        return f"has no object with the keys {', '.join(required or contract.model_fields)}"
    return "has no JSON object" + (" after its thinking" if Repair.THINKING in repairs else "")


def _warning(repair: Repair, unknown_keys: list[Path]) -> JobWarning:
    if repair is not Repair.UNKNOWN_KEY:
        return repair.warning
    named = ", ".join(place_of(path) for path in unknown_keys[:_MAX_KEYS_NAMED])
    more = " and others" if len(unknown_keys) > _MAX_KEYS_NAMED else ""
    return JobWarning(code=repair.warning.code, message=f"{repair.value.rstrip('.')}: {named}{more}.")
