"""Whether quoted words stand in the sentence that their clause names, or else in the evidence."""

from collections.abc import Iterator

from reviewchain.review.checks.quotations.lookup import Quotable
from reviewchain.review.checks.quotations.reading import is_own_wording, quotations_in
from reviewchain.review.checks.texts import Texts
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review


def check_quotations(review: Review, texts: Texts, evidence: Evidence) -> Iterator[Claim]:
    quotable = Quotable(evidence)
    for where, text in texts.stored.items():
        for start, words, before, after in quotations_in(text):
            claim = Claim("quotation", where, words, start=start)
            claim = quotable.in_running_text(claim, texts.named(where, start, claim.end), before, after)
            if not (claim.doubt and is_own_wording(where, words, before, after)):
                yield claim
    # An aspect's quotes were taken from the evidence when the reply was read, but may have been edited since.
    for index, aspect in enumerate(review.aspects or []):
        for number, quote in enumerate(aspect.quotes):
            claim = Claim("quotation", f"aspects.{index}.quotes.{number}.text", quote.text)
            yield quotable.printed_alone(claim, quote.document)
