"""The sums and asks that a model declares in `workings`. Each sum is done again, and its inputs looked up."""

import ast
import math
import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reviewchain.review.checks.figures.describing import mentions_in
from reviewchain.review.checks.figures.mentions import Mention, ScannedText, term_for
from reviewchain.review.checks.figures.quantities import COUNT, Quantity
from reviewchain.review.checks.figures.rounding import is_result
from reviewchain.review.checks.figures.sources import Sources
from reviewchain.review.checks.figures.words import topic_of
from reviewchain.schemas.assessment import Working
from reviewchain.text.figures import written_figures

OWN_SUM = "The review's own sum"
_OPERATIONS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_SIGN = re.compile(r"[-+*/()×÷−–]|\b(?:x|plus|minus|less|times|divided by)\b")
_SIGNS = {"×": "*", "x": "*", "times": "*", "÷": "/", "divided by": "/", "plus": "+"}
_SIGNS |= dict.fromkeys(("−", "–", "minus", "less"), "-")
# "Two-tier", "(houses)" and "spaces/bedroom" hold no sign.
_NO_SIGN = re.compile(r"(?<=[a-z])[-/](?=[a-z])|\([^()\d]*\)")
_OF_ITS_SUBJECT, _OF_ITS_INPUTS = 0.8, 0.4
_LONGEST_SUM = 300
# Numbers that a sum may use with no source: both sides of a stand or a road, and changes of unit
_CONSTANTS = (1, 2, 7, 12, 24, 52, 60, 100, 365, 1000)


@dataclass(frozen=True)
class Declared:
    """An entry of `workings`. One with no `sum` is an ask, and one with a `fault` bears nothing out."""

    result: Mention
    sum: str | None
    fault: str | None = None


def declared_in(workings: Sequence[Working], sources: Sources) -> list[Declared]:
    """Each entry checked. A sound sum's result joins the sources, for the review and for later sums."""
    declared: list[Declared] = []
    for working in workings:
        # Alone, "one" would be read as a pronoun.
        figure = re.sub(r"(?i)\Aone\b", "1", working.figure.strip())
        topic = topic_of(working.sum, _OF_ITS_INPUTS) | topic_of(working.about, _OF_ITS_SUBJECT)
        results = mentions_in(ScannedText(figure, topic, OWN_SUM))
        if not (expression := " ".join((working.sum or "").split())):
            declared += [Declared(each, None) for each in results]
        elif results:
            result = results[0]
            declared.append(Declared(result, expression, _fault(expression, result, sources)))
            if not declared[-1].fault:
                result.passage.text += f" = {expression}"
                result.sentence = (0, len(result.passage.text))
                result.inputs = frozenset(
                    term_for(each.quantity) for each in _inputs(expression.lower(), result.passage)
                )
                sources.add(result)
    return declared


def _fault(expression: str, result: Mention, sources: Sources) -> str | None:
    expression = _NO_SIGN.sub(" ", expression.partition("=")[0].lower())
    inputs = _inputs(expression, result.passage) if len(expression) <= _LONGEST_SUM else []
    try:
        # In base units, for "11.4 m - 500 mm"; and as written, for "30 / 120 x 100" and "12% - 6%"
        in_base_units = _evaluate(expression, inputs, _base_value)
        as_written = _evaluate(expression, inputs, lambda each: each.number)
        # Standards round up for each building or use, before the total.
        rounded_up = _evaluate(expression, inputs, _base_value, lambda term: float(math.ceil(round(term, 9))))
    except (SyntaxError, ValueError, ArithmeticError):
        return "cannot be followed"
    for each in inputs:
        is_factor = len(inputs) > 1 and (_is_constant(each.quantity) or _is_gradient(each.quantity, sources))
        if not (is_factor or _is_known(each, sources)):
            return f"uses {each.words}, which was not found in the evidence"
    written = result.quantity
    size = written.amount / written.number if written.number else 1
    amount = in_base_units * (100 if written.kind == "percent" else 1)
    amounts = [amount, as_written * size, *([rounded_up] if written.kind == COUNT else [])]
    if any(is_result(result, abs(each)) for each in amounts):
        return None
    return f"comes to {round(amount / size, 4):,.15g}"


def _base_value(quantity: Quantity) -> float:
    return quantity.amount / (100 if quantity.kind == "percent" else 1)


def _inputs(expression: str, result: ScannedText) -> list[Mention]:
    passage = ScannedText(expression)
    inputs: list[Mention] = []
    for figure, *others in written_figures(expression, "en"):
        between = expression[inputs[-1].quantity.end : figure.start] if inputs else "+"
        if not (_SIGN.search(between) or " of " in between or " per " in between):
            # It only describes the last one, as the "two" of "60 two-tier spaces" does.
            continue
        # In "60 x 5%", the 60 does not share the unit, as it would in a range.
        figure = next((each for each in others if not each.unit and each.multiplier == 1), figure)
        kind = figure.unit.kind if figure.unit else COUNT
        quantity = Quantity(figure.start, figure.end, kind, float(figure.amount), float(figure.value))
        quantity.is_bare = not figure.unit
        mention = Mention(quantity, passage, (0, len(expression)), dict(result.topic))
        mention.about |= topic_of(_SIGN.split(expression[figure.end :])[0], 1)
        inputs.append(mention)
    return inputs


def _is_constant(quantity: Quantity) -> bool:
    return quantity.kind == COUNT and quantity.number in _CONSTANTS


def _is_gradient(quantity: Quantity, sources: Sources) -> bool:
    """A ramp's length is its rise times the 20 of "1 in 20"."""
    shares = sources.written_as(100 / quantity.number) if quantity.kind == COUNT and quantity.number else []
    return any(each.words.startswith(("1 in ", "1:")) for each in shares)


def _is_known(given: Mention, sources: Sources) -> bool:
    # A sum may leave a unit out, as in "420 sq m / 70".
    unitless = sources.written_as(given.quantity.number) if given.quantity.is_bare else []
    match = sources.best(given, [*sources.stating(given), *unitless])
    return bool(match and (match.likeness > 0 or given.quantity.is_telling))


def _evaluate(
    expression: str,
    inputs: list[Mention],
    value_of: Callable[[Quantity], float],
    round_term: Callable[[float], float] = float,
) -> float:
    parts, position, previous = [], 0, None
    for quantity in (each.quantity for each in inputs):
        between = expression[position : quantity.start]
        signs = [_SIGNS.get(sign, sign) for sign in _SIGN.findall(between)]
        if previous and not signs and " of " in between:
            signs = ["*" if previous.kind == "percent" else "/"]
        elif previous and not signs and " per " in between:
            # The rate of "1 space per 50 sq m"
            signs = ["/"]
        parts += [*signs, repr(value_of(quantity))]
        position, previous = quantity.end, quantity
    parts += [")"] * expression.count(")", position)
    return _value(ast.parse(" ".join(parts), mode="eval").body, round_term)


def _value(node: ast.expr, round_term: Callable[[float], float]) -> float:
    if isinstance(node, ast.Constant) and isinstance(node.value, float):
        return node.value
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATIONS:
        # Only the parts of the total are rounded, not the rates in "80 flats x (1.5 + 0.25)".
        rounded = round_term if isinstance(node.op, ast.Add) else float
        left, right = (rounded(_value(side, rounded)) for side in (node.left, node.right))
        return _OPERATIONS[type(node.op)](left, right)
    raise ValueError("not plain arithmetic")
