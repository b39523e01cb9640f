"""Searching every page of a review's application, also those that the model was not sent."""

import hashlib
import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from reviewchain.documents.children import Children
from reviewchain.documents.masking import masked
from reviewchain.documents.originals import paragraphs_in
from reviewchain.documents.paragraphs import Shape
from reviewchain.schemas.account import Account, Fate, FileAccount, pages_in_words
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.source import Origin
from reviewchain.text.sentences import split_sentences
from reviewchain.text.word_lists import word_list
from reviewchain.writing import write_atomically

MOST_HITS = 100
_MOST_TERMS = 12
# The stemmer joins cycle and cycling, but not cyclist, cycleway or bike.
_ON_CYCLES = re.compile(r"(?:bi)?cycl(?:es?|ing|ists?)|bikes?", re.IGNORECASE)
_NEIGHBOURS = 4
_LENGTH = r"(\d(?:[\d.,]*\d)?) ?(mph|[ck]m|mm?)"
_TERM = re.compile(rf'["“]([^"“”]+)["”]|({_LENGTH}\b|\S+)')
_FUNCTION_WORDS = frozenset(word_list("function_words"))
_SENTENCES = TypeAdapter(list[Origin])


class Hit(NamedTuple):
    id: str
    origin: Origin
    # The sentence, or 50 words of it, in pieces. Every second one is a word that was looked for.
    pieces: list[str]
    was_sent: bool


@dataclass(frozen=True)
class Hits:
    # Sentences with every word, the best first; then, if those are few, sentences with only some
    whole: list[Hit]
    partial: list[Hit]
    total: int


class Search:
    """Reads the files, unless `cache` has their text from an earlier time. Then any thread may use it."""

    def __init__(self, account: Account | None, evidence: Evidence | None, cache: Path) -> None:
        sent = [each.origin for each in evidence.sentences if each.origin.document] if evidence else []
        # What a search cannot find, in sentences for the user
        self.gaps: list[str] = []
        if account:
            self._sentences = list(self._read(account, sent, cache))
        else:
            self._sentences = sent
            self.gaps.append(
                "This review has no record of its files, so only what the model was sent is searched."
            )
        self._sent = {(each.source_sha256, _letters(each.text)) for each in sent}
        self._by_id = {_id(each): index for index, each in enumerate(self._sentences)}
        self._lock = threading.Lock()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute("CREATE VIRTUAL TABLE sentences USING fts5(text, tokenize='porter unicode61')")
        rows = ((index, self._sentences[index].text) for index in self._by_id.values())
        self._index.executemany("INSERT INTO sentences (rowid, text) VALUES (?, ?)", rows)

    def find(self, query: str) -> Hits:
        """Words may stand in any order, or with other endings. Those in quotation marks stand together."""
        given = [phrase or word for phrase, word, *_ in _TERM.findall(query) if _letters(phrase or word)]
        telling = [each for each in given if each.lower() not in _FUNCTION_WORDS] or given
        terms = [_quoted(each) for each in telling[:_MOST_TERMS]]
        if not terms:
            return Hits([], [], 0)
        every = " AND ".join(terms)
        with self._lock:
            count = "SELECT count(*) FROM sentences WHERE sentences MATCH ?"
            [total] = self._index.execute(count, [every]).fetchone()
            whole = self._best(every, MOST_HITS)
            some = f"({' OR '.join(terms)}) NOT ({every})"
            return Hits(whole, self._best(some, max(0, MOST_HITS // 4 - total)), total)

    def origin(self, id: str) -> Origin:
        if id not in self._by_id:
            raise InputError(ErrorCode.INVALID_REQUEST, "That sentence can no longer be found. Search again.")
        return self._sentences[self._by_id[id]]

    def around(self, id: str) -> str:
        """A hit with the sentences on each side of it."""
        origin, index = self.origin(id), self._by_id[id]
        near = self._sentences[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
        return "\n".join(each.text for each in near if each.document == origin.document)

    def _best(self, match: str, limit: int) -> list[Hit]:
        rows = self._index.execute(
            "SELECT rowid, snippet(sentences, 0, char(1), char(1), '…', 50) FROM sentences "
            "WHERE sentences MATCH ? ORDER BY rank LIMIT ?",
            [match, limit],
        )
        found = [(self._sentences[index], marked.split("\x01")) for index, marked in rows]
        found.sort(key=lambda each: each[0].kind == "policy")
        return [
            Hit(_id(origin), origin, pieces, (origin.source_sha256, _letters(origin.text)) in self._sent)
            for origin, pieces in found
        ]

    def _read(self, account: Account, sent: list[Origin], cache: Path) -> Iterator[Origin]:
        with Children() as children:
            for file in account.files:
                if file.fate is Fate.UNREAD:
                    self.gaps.append(f"{file.name} was not read: {file.why}.")
                if file.fate is not Fate.READ:
                    continue
                for part in file.unread:
                    pages = pages_in_words(part.pages) or "a part"
                    self.gaps.append(f"{file.name}, {pages}: not read ({part.why}).")
                try:
                    yield from _kept_sentences(file, cache / f"{file.sha256}.json", children)
                except InputError as error:
                    self.gaps.append(f"{error.message} Only what the model was sent of it is searched.")
                    yield from (each for each in sent if each.source_sha256 == file.sha256)
        if left_out := sum(file.fate not in (Fate.READ, Fate.UNREAD, Fate.COPY) for file in account.files):
            self.gaps.append(f"Files that were left out, such as letters and earlier revisions: {left_out}.")


def _kept_sentences(file: FileAccount, kept: Path, children: Children) -> list[Origin]:
    with suppress(OSError, ValueError):
        return _SENTENCES.validate_json(kept.read_bytes())
    sentences = list(_sentences(file, children))
    # A folder that cannot be written to is searched all the same.
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(kept, _SENTENCES.dump_json(sentences, exclude_none=True))
    return sentences


def _sentences(file: FileAccount, children: Children) -> Iterator[Origin]:
    heading = header = None
    for paragraph in paragraphs_in(file, children):
        header = header if paragraph.shape is Shape.ROW else None
        for start, end, _ in split_sentences(paragraph.text, "en"):
            yield Origin(
                kind="policy" if file.is_policy else "application",
                text=masked(paragraph.text[start:end]),
                document=file.title,
                source_file=masked(file.name),
                pages=", ".join(map(str, paragraph.pages_between(start, end))) or None,
                source_sha256=file.sha256,
                read_by="ocr" if paragraph.recognised else None,
                heading=heading,
                table_header=header,
            )
        if paragraph.shape in (Shape.HEADING, Shape.CAPTION):
            heading = masked(paragraph.text)
        elif paragraph.shape is Shape.HEADER:
            header = masked(paragraph.text)


def _quoted(term: str) -> str:
    """Bare, `two-way` and `LTN 1/20` are syntax errors."""
    if _ON_CYCLES.fullmatch(term):
        return "(cycl* OR bicycl* OR bike*)"
    # Documents write both "3m", which is one word to the index, and "3 m".
    forms = {re.sub(rf"{_LENGTH}\b", spelling, term) for spelling in (r"\1\2", r"\1 \2")}
    return "(" + " OR ".join('"' + re.sub(r"\W+", " ", form) + '"' for form in sorted(forms)) + ")"


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _id(origin: Origin) -> str:
    return hashlib.sha256(f"{origin.document}\0{origin.pages}\0{origin.text}".encode()).hexdigest()[:16]
