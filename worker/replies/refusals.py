"""Why a reply is refused, in lines fit for a log and for a correction prompt."""

from collections.abc import Iterable

from pydantic import ValidationError

from reviewchain.schemas.errors import ErrorCode, ReplyError

MAX_PROBLEMS = 20
MAX_PROBLEM_LENGTH = 240
MAX_EXCERPT_LENGTH = 30

# Keys and list indexes, from the reply's root
Path = tuple[str | int, ...]

# The stop reasons of a reply that ran out of room
OUT_OF_ROOM = {
    "max_tokens": "The reply was cut off at its token limit (max_tokens).",
    "model_context_window_exceeded": "The reply was cut off: the model's context window is full.",
}


def check_stop_reason(stop_reason: str | None) -> None:
    """Raises ReplyError unless the model ended its turn: no other text can be trusted to be whole."""
    if stop_reason is None:
        raise ReplyError(ErrorCode.CUT_OFF, "The reply was cut off: it ended with no stop reason.")
    if stop_reason in OUT_OF_ROOM:
        raise ReplyError(ErrorCode.CUT_OFF, OUT_OF_ROOM[stop_reason])
    if stop_reason == "refusal":
        raise ReplyError(ErrorCode.REFUSED, "The model refused to answer.")
    if stop_reason != "end_turn":
        raise refusal(f"ended with stop reason {excerpt(str(stop_reason))} instead of a whole answer")


def excerpt(text: str) -> str:
    """The start of some text of the reply, short and printable enough to log."""
    shown = _printable(text[:MAX_EXCERPT_LENGTH])
    return shown if len(text) <= MAX_EXCERPT_LENGTH else f"{shown}…"


def place_of(path: Path) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{excerpt(step)}" for step in path)
    return "".join(steps).removeprefix(".")[: MAX_PROBLEM_LENGTH // 2] or "reply"


def problem(path: Path, fault: str) -> str:
    return _printable(f"{place_of(path)}: {fault}"[:MAX_PROBLEM_LENGTH])


def validation_problems(error: ValidationError) -> list[str]:
    problems = []
    for detail in error.errors(include_url=False, include_context=False)[: MAX_PROBLEMS + 1]:
        fault = detail["msg"].removeprefix("Value error, ")
        if detail["input"] is None:
            fault += ", not null"
        elif detail["type"] in ("literal_error", "enum", "bool_parsing") and isinstance(detail["input"], str):
            fault += f', not "{excerpt(detail["input"])}"'
        problems.append(problem(detail["loc"], fault))
    return problems


def invalid_reply(problems: Iterable[str]) -> ReplyError:
    lines = list(dict.fromkeys(problems))
    if len(lines) > MAX_PROBLEMS:
        lines[MAX_PROBLEMS - 1 :] = [problem((), "has further problems")]
    return ReplyError(ErrorCode.INVALID_REPLY, "The reply could not be read without guessing.", lines)


def refusal(fault: str, path: Path = ()) -> ReplyError:
    return invalid_reply([problem(path, fault)])


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
