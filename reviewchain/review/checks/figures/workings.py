"""The sums and asks that a model declares in `workings`. Each sum is done again, and its inputs looked up."""

import ast
import math
import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reviewchain.review.checks.figures.mentions import Mention, mentions_in
from reviewchain.review.checks.figures.quantities import COUNT, Quantity
from reviewchain.review.checks.figures.rounding import is_result, states
from reviewchain.review.checks.figures.stated import Sources, Stated
from reviewchain.review.checks.texts import Texts
from reviewchain.schemas.assessment import Working
from reviewchain.schemas.source import Source
from reviewchain.text.figures import folded, written_figures

_OPERATIONS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_SIGN = re.compile(r"[-+*/()×÷−–]|\b(?:x|plus|minus|less|times|divided by)\b")
_SIGNS = {"×": "*", "x": "*", "times": "*", "÷": "/", "divided by": "/", "plus": "+"}
_SIGNS |= dict.fromkeys(("−", "–", "minus", "less"), "-")
# "Two-tier", "1-bed", "(houses)" and "spaces/bedroom" hold no sign.
_NO_SIGN = re.compile(r"(?<=[a-z])[-/](?=[a-z])|(?<=\d)-(?=[a-z])|\([^()\d]*\)")
_STAND = re.compile(r"\b(?:stand|hoop|rack)s?\b")
_LONGEST_SUM = 300
# Numbers that a sum may use with no source: both sides of a stand or a road, and changes of unit
_CONSTANTS = (1, 2, 7, 12, 24, 52, 60, 100, 365, 1000)


@dataclass(frozen=True)
class Declared:
    """An entry of `workings`. One with no `sum` is an ask, and one with a `fault` bears nothing out."""

    id: str | None
    results: list[Mention]
    sum: str = ""
    inputs: Sequence[Mention] = ()
    # The sentences that the sum names
    sources: frozenset[str] = frozenset()
    fault: str | None = None

    @property
    def shown(self) -> str:
        figure = self.results[0].text
        return f"{self.sum} = {figure}" if self.sum else f"The review's own request for {figure}"

    def is_among(self, named: list[Source]) -> bool:
        return any(source.kind == "working" and source.working == self.id for source in named)

    def gives(self, figure: Mention) -> bool:
        return any(states(figure, result) for result in self.results)

    def is_replaced_by(self, figure: Mention, named: list[Source]) -> bool:
        """Whether its clause names this working, but has the figure where the working's own should be."""
        is_alike = self.is_among(named) and self.results[0].quantity.kind == figure.quantity.kind
        return is_alike and not any(map(self.gives, mentions_in(figure.text)))

    def uses(self, figure: Mention) -> bool:
        number = figure.quantity.number
        return any(
            states(figure, each) or (each.quantity.is_bare and each.quantity.number == number)
            for each in self.inputs
        )


def declared_in(workings: Sequence[Working], texts: Texts, sources: Sources) -> list[Declared]:
    """Each entry checked, in order, as a sum may use the result of a sound one before it."""
    declared: list[Declared] = []
    for index, working in enumerate(workings):
        # Alone, "one" would be read as a pronoun.
        results = mentions_in(re.sub(r"(?i)\Aone\b", "1", working.figure.strip()))
        if not results:
            continue
        if not working.sum or not working.sum.strip():
            declared.append(Declared(working.id, results))
            continue
        where = f"workings.{index}.sum"
        # Blanked and not removed, so that each input keeps its place in the clause that names its source
        expression = _NO_SIGN.sub(lambda words: " " * len(words[0]), folded(working.sum).partition("=")[0])
        inputs = _inputs(expression) if len(expression) <= _LONGEST_SUM else []
        named = [texts.named(where, each.quantity.start, each.quantity.end) for each in inputs]
        fault = _fault_in_inputs(inputs, named, sources, declared) or _fault_in_sum(inputs, results[0])
        if any(each.source.kind == "unknown" for each in texts.placed.get(where, ())):
            fault = "names a source that does not exist"
        sentences = frozenset(source.text for clause in named for source in clause)
        shown = " ".join(working.sum.partition("=")[0].split())
        declared.append(Declared(working.id, results[:1], shown, inputs, sentences, fault))
    return declared


def _fault_in_inputs(
    inputs: list[Mention], named: list[list[Source]], sources: Sources, earlier: list[Declared]
) -> str | None:
    for given, clause in zip(inputs, named, strict=True):
        # A person confirms what was read off a picture.
        if any(each.kind == "picture" for each in clause):
            continue
        # In "96 flats [s4] x 2 spaces [s40]" the 2 has a source of its own, and must stand in it.
        is_credited = clause and named.count(clause) == 1 and given.quantity.number != 1
        is_of_a_stand = given.quantity.number == 2 and _STAND.search(given.text)
        is_constant = given.quantity.kind == COUNT and given.quantity.number in _CONSTANTS
        is_the_whole = (given.quantity.kind, given.quantity.number) == ("percent", 100)
        if len(inputs) > 1 and (is_of_a_stand or ((is_constant or is_the_whole) and not is_credited)):
            continue
        if any(not each.fault and _is_its_result(given, each) for each in earlier):
            continue
        if not clause and not _is_stated(given, sources.everything):
            return f"uses {given.words}, which was not found in the evidence"
        if clause and not any(
            _is_stated(given, sources.of(each)) for each in clause if each.kind != "working"
        ):
            return f"uses {given.words}, which is not in the source that is named for it"
    return None


def _is_its_result(given: Mention, working: Declared) -> bool:
    is_same_number = given.quantity.number == working.results[0].quantity.number
    return working.gives(given) or (given.quantity.is_bare and is_same_number)


def _is_stated(given: Mention, stated: Stated) -> bool:
    """A sum may leave a unit out, as in "420 sq m / 70", or use 0.05 for 5%, or the 20 of "1 in 20"."""
    number = given.quantity.number
    if stated.has(given):
        return True
    in_other_words = rf"\b1(?: in |[:/]){number:g}\b|(?<![\d.]){100 * number:g} ?(?:%|per ?cent)"
    return given.quantity.is_bare and (stated.has_number(number) or stated.writes(in_other_words))


def _fault_in_sum(inputs: list[Mention], result: Mention) -> str | None:
    expression = inputs[0].text if inputs else ""
    try:
        # In base units, for "11.4 m - 500 mm"; and as written, for "30 / 120 x 100" and "12% - 6%"
        in_base_units = _evaluate(expression, inputs, _base_value)
        as_written = _evaluate(expression, inputs, lambda each: each.number)
        # Standards round up for each building or use, before the total.
        rounded_up = _evaluate(expression, inputs, _base_value, lambda term: float(math.ceil(round(term, 9))))
    except (SyntaxError, ValueError, ArithmeticError):
        return "cannot be followed"
    written = result.quantity
    size = written.amount / written.number if written.number else 1
    amount = in_base_units * (100 if written.kind == "percent" else 1)
    amounts = [amount, as_written * size, *([rounded_up] if written.kind == COUNT else [])]
    if any(is_result(result, abs(each)) for each in amounts):
        return None
    return f"comes to {round(amount / size, 4):,.15g}"


def _base_value(quantity: Quantity) -> float:
    return quantity.amount / (100 if quantity.kind == "percent" else 1)


def _inputs(expression: str) -> list[Mention]:
    inputs: list[Mention] = []
    for figure, *others in written_figures(expression, "en"):
        between = expression[inputs[-1].quantity.end : figure.start] if inputs else "+"
        if not (_SIGN.search(between) or " of " in between or " per " in between):
            # It only describes the last one, as the "two" of "60 two-tier spaces" does.
            continue
        # In "60 x 5%", the 60 does not share the unit, as it would in a range.
        figure = next((each for each in others if not each.unit and each.multiplier == 1), figure)
        kind = figure.unit.kind if figure.unit else COUNT
        amount, number = float(figure.amount), float(figure.value)
        quantity = Quantity(figure.start, figure.end, kind, amount, number, is_bare=not figure.unit)
        inputs.append(Mention(quantity, expression))
    return inputs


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
