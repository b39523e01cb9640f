"""An aspect's quotes: each is the id of a sentence, or words that must be found in the evidence."""

from collections.abc import Iterator
from functools import cached_property

from reviewchain.review.reading.clauses import take_ids
from reviewchain.schemas.assessment import AssessedAspect
from reviewchain.schemas.evidence import Evidence, NumberedSentence
from reviewchain.schemas.ids import bracketed, find_ids, sentence_id
from reviewchain.schemas.review import Quote
from reviewchain.schemas.source import Origin
from reviewchain.schemas.warning import JobWarning
from reviewchain.text.excerpts import NEGATION, without_label
from reviewchain.text.quotes import QuoteFinder
from reviewchain.text.sentences import ELLIPSIS

QUOTE_NOT_FOUND = "quote_not_found"

_DOCUMENTS = ("application", "policy")
_QUOTABLE = (*_DOCUMENTS, "context", "notes")
_LONGEST_NAMED_QUOTE = 200

# A quote, and the sentences that it holds
Quoted = tuple[Quote, list[Origin]]


class Quoter:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._sentences = {
            sentence_id(each.number): each for each in evidence.sentences if each.origin.kind in _QUOTABLE
        }

    def quotes_of(self, aspect: AssessedAspect) -> tuple[list[Quoted], list[JobWarning]]:
        quotes: list[Quoted] = []
        warnings = []
        for entry in filter(None, map(str.strip, aspect.quotes)):
            for quoted in self._read(bracketed(entry)):
                if isinstance(quoted, str):
                    message = f"{aspect.name}: a quote was dropped, as {quoted}"
                    warnings.append(JobWarning(code=QUOTE_NOT_FOUND, message=message))
                elif all(quoted[0] != quote for quote, _ in quotes):
                    quotes.append(quoted)
        return quotes, warnings

    def _read(self, entry: str) -> Iterator[Quoted | str]:
        """The quotes that an entry gives, and why any was dropped."""
        named = [self._sentences.get(name) for _, _, ids in find_ids(entry) for name in ids]
        words = take_ids(entry).text
        if named and not any(map(str.isalnum, words)):
            for sentence in named:
                yield _whole(sentence.origin) if sentence else "it names no sentence of the evidence."
        else:
            shown = words if len(words) <= _LONGEST_NAMED_QUOTE else f"{words[:_LONGEST_NAMED_QUOTE]}…"
            yield self._found(words, named) or f'it is not in the evidence: "{shown}"'

    def _found(self, words: str, named: list[NumberedSentence | None]) -> Quoted | None:
        for finder, sentences in sorted(
            self._passages, key=lambda each: all(s not in each[1] for s in named)
        ):
            if passage := finder.passage(words):
                held = [s.origin for s in sentences if s.start < passage.end and passage.start < s.end]
                origin = sentences[0].origin
                return Quote(text=passage.text, document=origin.document, pages=origin.pages), held
        return None

    @cached_property
    def _passages(self) -> list[tuple[QuoteFinder, list[NumberedSentence]]]:
        passages: dict[tuple[str, int], list[NumberedSentence]] = {}
        for sentence in self._sentences.values():
            passages.setdefault((sentence.origin.kind, sentence.block), []).append(sentence)
        evidence = self._evidence
        return [
            (QuoteFinder((evidence.extracts if kind in _DOCUMENTS else evidence.context)[block].text), held)
            for (kind, block), held in passages.items()
        ]


def names_ids(entry: str) -> bool:
    return any(find_ids(bracketed(entry)))


def _whole(origin: Origin) -> Quoted:
    """A list's item means the opposite under "The scheme will not provide:", so it keeps such a lead."""
    lead = (origin.heading or "").rpartition("\n")[2]
    is_denied = lead.endswith(":") and NEGATION.search(lead) and not origin.table_header
    words = without_label(origin.text)
    text = f"{without_label(lead)} {ELLIPSIS} {words}" if is_denied else words
    return Quote(text=text, document=origin.document, pages=origin.pages), [origin]
