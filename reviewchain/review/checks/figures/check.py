"""A figure must stand in a sentence that its clause names, or be the result of a declared sum."""

from collections.abc import Iterator
from dataclasses import replace

from reviewchain.review.checks.earlier_findings import still_doubted
from reviewchain.review.checks.figures.mentions import Mention, mentions_in
from reviewchain.review.checks.figures.own import is_asked, is_deadline, is_no_figure, is_small_count
from reviewchain.review.checks.figures.stated import Sources, Stated
from reviewchain.review.checks.figures.workings import Declared, declared_in
from reviewchain.review.checks.texts import Texts, is_label, quoted, sentence_of
from reviewchain.review.where import Where
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review
from reviewchain.schemas.source import Source

_KNOWN_SET = ("the ", "these ", "those ", "all ", "its ")


def check_figures(review: Review, texts: Texts, evidence: Evidence) -> Iterator[Claim]:
    sources = Sources(evidence)
    declared = declared_in(review.workings, texts, sources)
    for part in texts.parts:
        for figure in [] if is_label(part.path) else mentions_in(part.text):
            if is_no_figure(figure):
                continue
            claim = Claim("figure", texts.where(part), figure.words, start=part.start + figure.quantity.start)
            named = texts.named(claim.where, claim.start, claim.start + 1)
            if (doubted := still_doubted(named, evidence)) and Stated(doubted).has(figure):
                doubt = f"“{figure.words}” is from the earlier review, where it was still in doubt."
                others = [each for each in named if each.kind != "earlier"]
                passed = others and _passed(claim, figure, part.path, others, sources, declared)
                yield passed or replace(claim, doubt=doubt)
            elif passed := _passed(claim, figure, part.path, named, sources, declared):
                yield passed
            elif _is_in_its_request(figure, part.path, review) and not named:
                yield replace(claim, basis="working", working="The earlier request's own figure")
            elif not _is_a_tally(figure, named, sources):
                yield _doubted(claim, figure, named, sources, declared)


def _passed(
    claim: Claim, figure: Mention, path: str, named: list[Source], sources: Sources, declared: list[Declared]
) -> Claim | None:
    for source in _sentences(named):
        is_of_its_title = figure.quantity.kind == "year" and figure.words[:4] in (source.document or "")
        if is_of_its_title or sources.of(source).has(figure):
            return replace(claim, basis="named", source=sentence_of(source))
    for working in declared:
        if not working.fault and _rests_on(working, figure, path, named):
            return replace(claim, basis="working", working=working.shown)
    if is_deadline(path, figure) and not any(each.is_replaced_by(figure, named) for each in declared):
        return replace(claim, basis="working", working="A time limit that the review itself suggests")
    if not named and sources.has_anywhere(figure):
        return replace(claim, basis="found")
    return None


def _is_in_its_request(figure: Mention, path: str, review: Review) -> bool:
    """ "A 3 m track is not shown" names no source, and repeats what was asked for."""
    where = Where.parse(path)
    return where.field == "follow_up" and Stated([review.follow_up[where.index or 0].request_text]).has(
        figure
    )


def _rests_on(working: Declared, figure: Mention, path: str, named: list[Source]) -> bool:
    if working.is_among(named):
        return working.gives(figure) or working.uses(figure)
    if not working.gives(figure):
        return False
    if is_asked(path, figure):
        return True
    # "120 short of the standard [s4, s9]" names the sum's inputs in place of the sum.
    return bool(working.sum) and (not named or any(source.text in working.sources for source in named))


def _is_a_tally(figure: Mention, named: list[Source], sources: Sources) -> bool:
    """ "Its two accesses" may count up what the evidence describes one by one, and gives no number for."""
    if not is_small_count(figure):
        return False
    sentences = [sources.of(source) for source in _sentences(named)]
    is_two, is_known_set = figure.quantity.amount == 2, figure.before(6).endswith(_KNOWN_SET)
    # "Two cyclists cannot pass", or "two stages" for "staggered", has no small count to be a slip for.
    if sentences and not any(each.has_small_count() for each in sentences) and (is_two or is_known_set):
        return True
    may_be_one = (is_known_set and (is_two or not sentences)) or figure.quantity.amount == len(sentences)
    return may_be_one and not any(each.counts(figure.noun) for each in sentences or [sources.everything])


def _doubted(
    claim: Claim, figure: Mention, named: list[Source], sources: Sources, declared: list[Declared]
) -> Claim:
    words = f"“{' '.join(claim.text.split())}”"
    for working in declared:
        if working.fault and working.gives(figure) and (not named or working.is_among(named)):
            doubt = f"{words} is given as the result of {working.sum}, but that sum {working.fault}."
            return replace(claim, doubt=doubt)
    if sentences := _sentences(named):
        # Of several, show one that has a figure of this kind.
        source = max(sentences, key=lambda each: sources.of(each).has_kind(figure.quantity.kind))
        which = "the source that is" if len(sentences) == 1 else "the sources that are"
        doubt = f"{words} is not in {which} named for it: {quoted(source)}."
        return replace(claim, doubt=doubt, source=sentence_of(source))
    if working_named := next((each for each in declared if each.is_among(named)), None):
        return replace(
            claim, doubt=f"{words} is not in the working that is named for it: {working_named.shown}."
        )
    return replace(claim, doubt=f"{words} was not found in the evidence.")


def _sentences(named: list[Source]) -> list[Source]:
    return [source for source in named if source.kind != "working"]
