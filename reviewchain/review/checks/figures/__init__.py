"""A figure must stand in a sentence that its clause names, or be the result of a declared sum."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reviewchain.review.checks.figures.own import is_deadline, is_no_figure, is_tally
from reviewchain.review.checks.figures.quantities import Quantity, quantities_in
from reviewchain.review.checks.figures.stated import Sources, Stated
from reviewchain.review.checks.figures.workings import Declared, declared_in
from reviewchain.review.checks.texts import Texts, doubted_beside, is_label, sentence_of
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review
from reviewchain.schemas.source import Source


def check_figures(review: Review, texts: Texts, evidence: Evidence) -> Iterator[Claim]:
    judge = _Judge(review, texts, evidence)
    for part in (each for each in texts.parts if not is_label(each.path)):
        figures = [each for each in quantities_in(part.text) if not is_no_figure(each)]
        for figure in figures:
            claim = Claim("figure", texts.where(part), figure.words, start=part.start + figure.start)
            if judged := judge.judged(claim, figure, part.path, figures):
                yield judged


class _Judge:
    def __init__(self, review: Review, texts: Texts, evidence: Evidence) -> None:
        self._texts, self._sources = texts, Sources(evidence)
        self._declared = declared_in(review, texts, self._sources)
        earlier = evidence.earlier.review.findings if evidence.earlier else []
        self._in_doubt = [each.text for each in earlier if each.kind == "figure" and not each.accepted]
        self._asked = {f"follow_up.{n}.notes": each.request_text for n, each in enumerate(review.follow_up)}

    def judged(self, claim: Claim, figure: Quantity, path: str, in_its_text: list[Quantity]) -> Claim | None:
        """By the first rule that applies. None for a number that proves to be no figure."""
        named, sources = self._texts.named(claim.where, claim.start, claim.start + 1), self._sources
        sentences = [source for source in named if source.kind != "working"]
        stated, words = [sources.of(source) for source in sentences], _in_marks(claim)
        for source in (*sentences, *(self._texts.trailed(claim) if named else ())):
            is_of_its_title = figure.kind == "year" and claim.text[:4] in (source.document or "")
            if is_of_its_title or (sources.of(source).has(figure) and not self._was_in_doubt(figure, source)):
                if _is_swapped(figure, in_its_text, stated):
                    return doubted_beside(claim, f"{words} has changed places with a figure in", source)
                return replace(claim, basis="named", source=sentence_of(source))
        workings = [each for each in self._declared if each.bears_on(figure, path, named)]
        if sound := next((each for each in workings if not each.fault), None):
            return replace(claim, basis="working", working=sound.shown)
        if any(self._was_in_doubt(figure, source) for source in sentences):
            return replace(claim, doubt=f"{words} is from the earlier review, where it was still in doubt.")
        if is_deadline(path, figure) and not any(it.is_replaced_by(figure, named) for it in self._declared):
            return replace(claim, basis="working", working="A time limit that the review itself suggests")
        # The year of "the 2019 Transport Assessment" is part of its name, and no fact of the named sentence.
        dates_a_name = figure.kind == "year" and re.match(" [A-Z]", figure.text[figure.end : figure.end + 2])
        anywhere = sources.everything(figure) if dates_a_name or not named else [sources.notes]
        if any(each.has(figure) for each in anywhere):
            return replace(claim, basis="found")
        if not named and Stated([self._asked.get(path, "")]).has(figure):
            return replace(claim, basis="working", working="The earlier request's own figure")
        return None if is_tally(figure, stated, sources) else self._not_found(claim, figure, named, workings)

    def _not_found(self, claim: Claim, figure: Quantity, named: list[Source], sums: list[Declared]) -> Claim:
        words = _in_marks(claim)
        if faulty := next((each for each in sums if each.gives(figure)), None):
            doubt = f"{words} is given as the result of {faulty.sum}, but that sum {faulty.fault}."
            return replace(claim, doubt=doubt)
        if sentences := [source for source in named if source.kind != "working"]:
            # Of several, show one that has a figure of this kind.
            source = max(sentences, key=lambda each: bool(self._sources.of(each).all_of(figure.kind)))
            return doubted_beside(claim, f"{words} is not in", source, several=len(sentences) > 1)
        if its := next((each for each in self._declared if each.is_among(named)), None):
            return replace(claim, doubt=f"{words} is not in the working that is named for it: {its.shown}.")
        return replace(claim, doubt=f"{words} was not found in the evidence.")

    def _was_in_doubt(self, figure: Quantity, source: Source) -> bool:
        doubted = (each for each in self._in_doubt if each in source.text)
        return source.kind == "earlier" and Stated(doubted).has(figure)


def _in_marks(claim: Claim) -> str:
    return f"“{' '.join(claim.text.split())}”"


def _is_swapped(figure: Quantity, in_its_text: list[Quantity], sentences: list[Stated]) -> bool:
    """The source gives its label to another value, and gives its value the label of its neighbour."""
    place = in_its_text.index(figure)
    near = (each for each in in_its_text[max(0, place - 1) : place + 2] if each.amount != figure.amount)
    neighbours = [it for it in near if ". " not in it.text[slice(*sorted((it.start, figure.start)))]]
    stated = [one for each in sentences for one in each.all_of(figure.kind)]
    if not neighbours or len(stated) < 2:
        return False
    ours, given = figure.labels, {label for it in stated if it.amount == figure.amount for label in it.labels}
    is_anothers = any((ours - given) & each.labels for each in stated)
    return is_anothers and any((given - ours) & each.labels for each in neighbours)
