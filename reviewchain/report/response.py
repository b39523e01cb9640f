"""The short response to a council: everything that it could say, in order of importance."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain, zip_longest

from reviewchain.report import notices
from reviewchain.report.declaration import declaration
from reviewchain.report.follow_up import tally
from reviewchain.report.notices import WORDING
from reviewchain.report.openings import Opening, as_sentence, has_words, opening, without_ratings
from reviewchain.report.view import Check, FallbackView, Numbered, Reason, ResponseView, StructuredView, View
from reviewchain.review.checks.pictures import repeats_in
from reviewchain.review.reading.fallback_report import parse_report
from reviewchain.review.reading.stated_ratings import OVERALL
from reviewchain.schemas.assessment import ASPECT_NAMES
from reviewchain.schemas.review import Review, ReviewResult
from reviewchain.text.markdown.converting import without_markup
from reviewchain.text.markdown.escaping import one_line

_WORDS = WORDING["response"]
_WORST_FIRST = ("red", "amber", None, "green")
_LEAST_MET_FIRST = ("not_met", "partly_met", "not_shown", "met", None)
_POLICY = "Policy Compliance"
# So many objections are argued before any room goes to conditions.
_ARGUED = 3

# A field of `ResponseView` that can be left out, `explanation` or `earlier_requests`; and an index within it
Item = tuple[str, int]


@dataclass(frozen=True)
class _Point:
    name: str
    rating: str | None
    reason: Reason


class Response:
    """Each text carries the marks of its open findings, so that no template can print one without them."""

    def __init__(self, result: ReviewResult, view: View) -> None:
        self._view, self._review = view, result.review
        review, application = result.review, view.application
        self._checks = [*view.findings, *_at_repeats(view.findings, review)]
        summary, openings = _openings(view, review)
        self._points = sorted(self._all_points(openings), key=lambda each: _WORST_FIRST.index(each.rating))
        about_ratings = [each for each in view.findings if _is_about_rating(each)]
        shared = replace(
            View(**{each.name: getattr(view, each.name) for each in fields(View)}),
            notices=notices.of_response(result),
            ai_line=declaration(result, view.group, "response"),
        )
        self._whole = ResponseView(
            **vars(shared),
            overall_rating=review.overall_rating or "",
            address=one_line(application.address or ""),
            proposal=one_line(application.proposal or ""),
            position=_with_marks(_position(review, view.group), about_ratings),
            since=tally(view.follow_up),
            answers=self._answers(with_requests=True),
            summary=self._marked_opening(summary, "summary"),
            reasons_heading=_WORDS["reasons"].get(review.overall_rating, _WORDS["reasons"]["unknown"]),
            reasons=tuple(each.reason for each in self._points),
            requests=self._numbered("recommendations", review.recommendations),
            conditions_heading=_WORDS["conditions"]["red" if review.overall_rating == "red" else "other"],
            conditions=self._numbered("suggested_conditions", review.suggested_conditions),
            left_out="",
        )

    def tiers(self) -> list[list[Item]]:
        """The most important first. A tier gets room only when the one before it is whole."""
        whole, points = self._whole, self._points
        is_support = self._review.overall_rating == "green"
        main = [index for index, each in enumerate(points) if is_support or each.rating != "green"]
        others = [index for index in range(len(points)) if index not in main]
        # An officer must find an objection in policy, so that reason comes straight after the strongest.
        by_need = (
            main if is_support else [*main[:1], *sorted(main[1:], key=lambda i: points[i].name != _POLICY)]
        )
        outcomes = [_LEAST_MET_FIRST.index(each.outcome) for each in whole.follow_up]
        in_turn = zip_longest(
            _items("answers", sorted(range(len(outcomes)), key=outcomes.__getitem__)),
            _items("reasons", by_need),
            _items("requests", range(len(whole.requests))),
        )
        # What is acceptable needs no arguing.
        explained = [i for i, each in enumerate(points) if each.reason.explanation and each.rating != "green"]
        argued = [index for index in explained if points[index].rating == "red"][:_ARGUED]
        return [
            [("since", 0), ("address", 0), *filter(None, chain.from_iterable(in_turn))],
            [
                ("summary", 0),
                ("proposal", 0),
                ("earlier_requests", 0),
                *_items("reasons", others),
                *_items("explanation", argued),
                *_items("conditions", range(len(whole.conditions))),
            ],
            _items("explanation", (index for index in explained if index not in argued)),
        ]

    def view(self, items: Iterable[Item]) -> ResponseView:
        """With only these items, and a sentence on what is left to the full review."""
        whole, kept = self._whole, set(items)
        view = replace(
            whole,
            address=whole.address if ("address", 0) in kept else "",
            proposal=whole.proposal if ("proposal", 0) in kept else "",
            since=whole.since if ("since", 0) in kept else "",
            answers=tuple(
                each
                for index, each in enumerate(self._answers(with_requests=("earlier_requests", 0) in kept))
                if {("since", 0), ("answers", index)} <= kept
            ),
            summary=whole.summary if ("summary", 0) in kept else "",
            reasons=tuple(
                _said_once(each) if ("explanation", index) in kept else replace(each, explanation="")
                for index, each in enumerate(whole.reasons)
                if ("reasons", index) in kept
            ),
            requests=tuple(each for each in whole.requests if ("requests", each.number - 1) in kept),
            conditions=tuple(each for each in whole.conditions if ("conditions", each.number - 1) in kept),
        )
        return replace(view, left_out=self._left_out(view))

    def _left_out(self, view: ResponseView) -> str:
        whole, review = self._whole, self._review
        parts = [
            "the evidence",
            "what became of each earlier request" if len(view.answers) < len(whole.answers) else "",
            _more(view.reasons, whole.reasons, "point"),
            # A fallback report's list is None if it could not be read whole.
            "our requests"
            if review.recommendations is None
            else _more(view.requests, whole.requests, "request"),
            "any suggested conditions"
            if review.suggested_conditions is None
            else _more(view.conditions, whole.conditions, "suggested condition"),
        ]
        *most, last = filter(None, parts)
        return str(_WORDS["left_out"]).format(f"{', '.join(most)} and {last}" if most else last)

    def _all_points(self, openings: dict[str, tuple[Opening, str]]) -> Iterator[_Point]:
        aspects = {each.name: (index, each) for index, each in enumerate(self._review.aspects or [])}
        for name in ASPECT_NAMES:
            explanation = self._marked_opening(*openings[name]) if name in openings else ""
            label = "Policy" if name == _POLICY else name.capitalize()
            if name in aspects:
                index, aspect = aspects[name]
                if aspect.rating == "green" and self._review.overall_rating != "green":
                    label += " (no objection)"
                text = self._marked(as_sentence(aspect.key_issue), f"aspects.{index}.key_issue")
                yield _Point(name, aspect.rating, Reason(label, text, explanation))
            elif explanation:
                yield _Point(name, None, Reason(label, explanation, ""))

    def _answers(self, *, with_requests: bool) -> tuple[Reason, ...]:
        """A note names its own subject, so the request's words are given only if there is room for all."""
        answers = []
        for each in self._view.follow_up:
            asked = f"“{each.request}”" if with_requests or not each.notes else ""
            text = self._marked(f"{asked} {as_sentence(each.notes)}".strip(), each.where)
            answers.append(Reason(f"Earlier request {each.number} ({each.outcome_label.lower()})", text, ""))
        return tuple(answers)

    def _numbered(self, field: str, texts: Sequence[str] | None) -> tuple[Numbered, ...]:
        return tuple(
            Numbered(index + 1, self._marked(one_line(text), f"{field}.{index}"))
            for index, text in enumerate(texts or [])
        )

    def _marked(self, text: str, where: str) -> str:
        """For a whole value, or its counterpart in a fallback report's text."""
        return _with_marks(
            text,
            (
                each
                for each in self._checks
                if each.where == where
                or ((each.where == "fallback_text" or each.kind == "citation") and has_words(text, each))
            ),
        )

    def _marked_opening(self, part: Opening, where: str) -> str:
        if where == "summary" and isinstance(self._view, StructuredView):
            return part.text and self._marked(part.text, where)
        checks = (
            each
            for each in self._checks
            if (each.where in (where, "fallback_text") and part.holds(each))
            or (each.kind == "citation" and has_words(part.text, each))
        )
        return part.text and _with_marks(part.text, checks)


def _at_repeats(checks: Sequence[Check], review: Review) -> Iterator[Check]:
    """One finding covers a picture's statement wherever it stands, and only a repeat may be printed here."""
    at = {(it.where, review.findings[it.number - 1].start): it for it in checks if it.kind == "picture"}
    for place, where, words in repeats_in(review) if at else ():
        if place in at:
            text = one_line(without_markup(words.replace("**", "")))
            yield replace(at[place], where=where, text=text, before=None)


def _said_once(reason: Reason) -> Reason:
    """Prose is asked to open with its key issue. Where it has every word of that, it stands alone."""
    issue, prose = (set(re.findall(r"\w+", text.lower())) for text in (reason.text, reason.explanation))
    has_mark = "[" in reason.text
    return (
        Reason(reason.label, reason.explanation, "") if issue and issue <= prose and not has_mark else reason
    )


def _openings(view: View, review: Review) -> tuple[Opening, dict[str, tuple[Opening, str]]]:
    """The summary; and by aspect, the opening of its prose with the field that holds it."""
    if isinstance(view, StructuredView):
        with_prose = [each for each in view.aspects if not each.where.endswith("key_issue")]
        openings = {each.name: (opening(each.prose.markdown, each.name), each.where) for each in with_prose}
        return Opening(without_ratings(view.summary, OVERALL)), openings
    body = view.body.markdown if isinstance(view, FallbackView) else ""
    # The text was written for the ratings that it states, and may argue against corrected ones.
    corrected = notices.corrected_fields(review, body)
    summary, openings = Opening(), {}
    for section in parse_report(body).sections:
        text, before = body[section.body_start : section.end], body[: section.body_start]
        if section.kind == "summary" and not summary.text and "overall_rating" not in corrected:
            summary = opening(text, OVERALL, before)
        elif section.kind == "aspect" and section.aspect and "aspects" not in corrected:
            openings.setdefault(section.aspect, (opening(text, section.aspect, before), "fallback_text"))
    return summary, openings


def _is_about_rating(check: Check) -> bool:
    """These bear on the position, and on which reasons are given for it."""
    return check.where.endswith("rating") or (
        check.kind == "consistency" and check.where in ("summary", "fallback_text")
    )


def _position(review: Review, group: str) -> str:
    wording = _WORDS["positions"][review.overall_rating or "unknown"]
    return str(wording["group"].format(group) if group else wording["we"])


def _with_marks(text: str, checks: Iterable[Check]) -> str:
    """A mark follows its item, so it needs no place, nor words that its message gives."""
    once = {each.number: each for each in checks}.values()
    marks = (replace(each, place="", text="" if each.text in each.message else each.text) for each in once)
    return " ".join([text, *(f"[{mark}]" for mark in marks)])


def _items(field: str, indexes: Iterable[int]) -> list[Item]:
    return [(field, index) for index in indexes]


def _more(printed: Sequence[object], whole: Sequence[object], noun: str) -> str:
    count = len(whole) - len(printed)
    return f"{count} {'more ' if printed else ''}{noun}{'s' if count > 1 else ''}" if count else ""
