"""The sums and asks that a model declares in `workings`. Each sum is done again, and its inputs looked up."""

import ast
import math
import re
from collections.abc import Callable, Sequence
from operator import add, mul, sub, truediv
from typing import NamedTuple

from reviewchain.review.checks.figures.own import is_asked
from reviewchain.review.checks.figures.quantities import COUNT, Quantity, quantities_in
from reviewchain.review.checks.figures.rounding import is_result, states
from reviewchain.review.checks.figures.stated import Sources, Stated
from reviewchain.review.checks.texts import Texts
from reviewchain.schemas.assessment import Working
from reviewchain.schemas.review import Review
from reviewchain.schemas.source import Source
from reviewchain.text.figures import folded, written_figures

_OPERATIONS = {ast.Add: add, ast.Sub: sub, ast.Mult: mul, ast.Div: truediv}
_SIGN = re.compile(r"[-+*/()×÷−–]|\b(?:x|plus|minus|less|times|divided by)\b")
_SIGNS = {"×": "*", "x": "*", "times": "*", "÷": "/", "divided by": "/", "plus": "+"}
_SIGNS |= dict.fromkeys(("−", "–", "minus", "less"), "-")
# "Two-tier", "1-bed", "(houses)" and "spaces/bedroom" hold no sign.
_NO_SIGN = re.compile(r"(?<=[a-z])[-/](?=[a-z])|(?<=\d)-(?=[a-z])|\([^()\d]*\)")
# A sum that the review writes out in its own text: "32 of 36 spaces (89%)"
_SHARE = re.compile(r"\b(\d[\d,]*) (?:out )?of (?:the )?(\d[\d,]*)[a-z ]{0,30}(?:\(|, or )([\d.]+%)")
_STAND = re.compile(r"\b(?:stand|hoop|rack)s?\b")
_LONGEST_SUM = 300
# Numbers that a sum may use with no source: both sides of a stand or a road, and changes of unit
_CONSTANTS = (1, 2, 7, 12, 24, 52, 60, 100, 365, 1000)


class Declared(NamedTuple):
    """An entry of `workings`. One with no `sum` is an ask, and one with a `fault` bears nothing out."""

    id: str | None
    results: list[Quantity]
    sum: str = ""
    inputs: Sequence[Quantity] = ()
    # The sentences that the sum names
    sources: frozenset[str] = frozenset()
    fault: str | None = None

    @property
    def shown(self) -> str:
        figure = self.results[0].text
        return f"{self.sum} = {figure}" if self.sum else f"The review's own request for {figure}"

    def is_among(self, named: list[Source]) -> bool:
        return any(source.kind == "working" and source.working == self.id for source in named)

    def gives(self, figure: Quantity) -> bool:
        return any(states(figure, result) for result in self.results)

    def bears_on(self, figure: Quantity, path: str, named: list[Source]) -> bool:
        if self.is_among(named):
            return self.gives(figure) or any(_is_alike(figure, each) for each in self.inputs)
        # "120 short of the standard [s4, s9]" names the sum's inputs in place of the sum.
        is_implied = not named or not self.id or any(source.text in self.sources for source in named)
        return self.gives(figure) and ((bool(self.sum) and is_implied) or is_asked(path, figure))

    def is_replaced_by(self, figure: Quantity, named: list[Source]) -> bool:
        """Whether its clause names this working, but has the figure where the working's own should be."""
        is_of_its_kind = self.is_among(named) and self.results[0].kind == figure.kind
        return is_of_its_kind and not any(map(self.gives, quantities_in(figure.text)))


def declared_in(review: Review, texts: Texts, sources: Sources) -> list[Declared]:
    """Each entry checked, in order, as a sum may use the result of a sound one before it."""
    declared: list[Declared] = []
    prose = "\n".join([*texts.stored.values(), *(each.analysis or "" for each in review.aspects or [])])
    shares = [Working(about="", sum=f"{a} / {b}", figure=share) for a, b, share in _SHARE.findall(prose)]
    for index, working in enumerate([*review.workings, *shares]):
        if not (results := quantities_in(working.figure.strip())):
            continue
        if not working.sum or not working.sum.strip():
            declared.append(Declared(working.id, results))
            continue
        where = f"workings.{index}.sum"
        # Blanked and not removed, so that each input keeps its place in the clause that names its source
        expression = _NO_SIGN.sub(lambda words: " " * len(words[0]), folded(working.sum).partition("=")[0])
        inputs = _inputs(expression) if len(expression) <= _LONGEST_SUM else []
        named = [texts.named(where, each.start, each.end) for each in inputs]
        fault = _fault_in_inputs(inputs, named, sources, declared) or _fault_in_sum(inputs, results[0])
        if any(each.source.kind == "unknown" for each in texts.placed.get(where, ())):
            fault = "names a source that does not exist"
        sentences = frozenset(source.text for clause in named for source in clause)
        shown = " ".join(working.sum.partition("=")[0].split())
        declared.append(Declared(working.id, results[:1], shown, inputs, sentences, fault))
    return declared


def _fault_in_inputs(
    inputs: list[Quantity], named: list[list[Source]], sources: Sources, earlier: list[Declared]
) -> str | None:
    for given, clause in zip(inputs, named, strict=True):
        # A person confirms what was read off a picture.
        if any(each.kind == "picture" for each in clause):
            continue
        # In "96 flats [s4] x 2 spaces [s40]" the 2 has a source of its own, and must stand in it.
        is_credited = clause and named.count(clause) == 1 and given.number != 1
        is_of_a_stand = given.number == 2 and _STAND.search(given.text)
        is_constant = given.number in _CONSTANTS if given.kind == COUNT else given.words[:4] == "100%"
        if len(inputs) > 1 and (is_of_a_stand or (is_constant and not is_credited)):
            continue
        if any(not each.fault and _is_alike(given, each.results[0]) for each in earlier):
            continue
        if not clause and not any(_is_stated(given, each) for each in sources.everything(given)):
            return f"uses {given.words}, which was not found in the evidence"
        if clause and not any(_is_stated(given, sources.of(it)) for it in clause if it.kind != "working"):
            return f"uses {given.words}, which is not in the source that is named for it"
    return None


def _is_alike(one: Quantity, other: Quantity) -> bool:
    """A sum may leave a unit out, as in "420 sq m / 70"."""
    return states(one, other) or ((one.is_bare or other.is_bare) and one.number == other.number)


def _is_stated(given: Quantity, stated: Stated) -> bool:
    """A sum may also use 0.05 for 5%, or the 20 of "1 in 20"."""
    other = rf"\b1(?: in |[:/]){given.number:g}\b|(?<![\d.]){100 * given.number:g} ?(?:%|per ?cent)"
    return stated.has(given) or (given.is_bare and (given.number in stated.numbers or stated.writes(other)))


def _fault_in_sum(inputs: list[Quantity], result: Quantity) -> str | None:
    try:
        # In base units, for "11.4 m - 500 mm"; and as written, for "30 / 120 x 100" and "12% - 6%"
        base = _parsed(inputs, [each.amount / (100 if each.kind == "percent" else 1) for each in inputs])
        amount = _value(base) * (100 if result.kind == "percent" else 1)
        as_written = _value(_parsed(inputs, [each.number for each in inputs]))
        # Standards round up for each building or use, before the total.
        rounded_up = _value(base, lambda term: math.ceil(round(term, 9))) if result.kind == COUNT else amount
    except (SyntaxError, ValueError, ArithmeticError):
        return "cannot be followed"
    size = result.amount / result.number if result.number else 1
    if any(is_result(result, abs(each)) for each in (amount, as_written * size, rounded_up)):
        return None
    return f"comes to {round(amount / size, 4):,.15g}"


def _inputs(expression: str) -> list[Quantity]:
    inputs: list[Quantity] = []
    for figure, *others in written_figures(expression, "en"):
        between = expression[inputs[-1].end : figure.start] if inputs else "+"
        if not (_SIGN.search(between) or " of " in between or " per " in between):
            # It only describes the last one, as the "two" of "60 two-tier spaces" does.
            continue
        # In "60 x 5%", the 60 does not share the unit, as it would in a range.
        figure = next((each for each in others if not each.unit and each.multiplier == 1), figure)
        kind, values = figure.unit.kind if figure.unit else COUNT, (float(figure.amount), float(figure.value))
        inputs.append(Quantity(expression, figure.start, figure.end, kind, *values, is_bare=not figure.unit))
    return inputs


def _parsed(inputs: list[Quantity], values: list[float]) -> ast.expr:
    parts, position, previous = [], 0, None
    for quantity, value in zip(inputs, values, strict=True):
        between = quantity.text[position : quantity.start]
        signs = [_SIGNS.get(sign, sign) for sign in _SIGN.findall(between)]
        # "5% of 60", "32 of 36" and "1 space per 50 sq m"
        if previous and not signs:
            signs = ["*" if previous.kind == "percent" and " of " in between else "/"]
        parts += [*signs, repr(value)]
        position, previous = quantity.end, quantity
    closing = ")" * previous.text.count(")", position) if previous else ""
    return ast.parse(" ".join(parts) + closing, mode="eval").body


def _value(node: ast.expr, round_term: Callable[[float], float] = float) -> float:
    if isinstance(node, ast.Constant) and isinstance(node.value, float):
        return node.value
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATIONS:
        # Only the parts of the total are rounded, not the rates in "80 flats x (1.5 + 0.25)".
        rounded = round_term if isinstance(node.op, ast.Add) else float
        left, right = (rounded(_value(side, rounded)) for side in (node.left, node.right))
        return float(_OPERATIONS[type(node.op)](left, right))
    raise ValueError("not plain arithmetic")
