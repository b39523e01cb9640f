"""Whether words in quotation marks stand in the evidence, and in the document credited with them."""

from collections.abc import Iterator

from reviewchain.review.checks.quotations.lookup import Sources
from reviewchain.review.checks.quotations.reading import is_own_wording, quotations_in
from reviewchain.review.checks.texts import texts_of
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review


def check_quotations(review: Review, evidence: Evidence) -> Iterator[Claim]:
    sources = Sources(evidence)
    for where, text in texts_of(review).items():
        for words, before, after in quotations_in(text):
            source, doubt = sources.look_up(words, before, after)
            if not (doubt and is_own_wording(where, words, before, after)):
                yield Claim("quotation", where, words, source, doubt)
    # An aspect's quotes were found when the reply was read, but may have been edited since.
    for index, aspect in enumerate(review.aspects or []):
        for number, quote in enumerate(aspect.quotes):
            source, doubt = sources.look_up_shown(quote.text, quote.document)
            yield Claim("quotation", f"aspects.{index}.quotes.{number}.text", quote.text, source, doubt)
