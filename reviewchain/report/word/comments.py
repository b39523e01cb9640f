"""Each open finding as a Word comment on the doubted words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy

from docx.document import Document
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from reviewchain.report.view import Check
from reviewchain.report.word.writer import storable
from reviewchain.review.where import Where
from reviewchain.text.markdown.converting import without_markup
from reviewchain.text.markdown.prose import ProseCleaner
from reviewchain.text.sentences import find_whole

# The paragraphs that show each value, by its dotted path in `review`. The empty path is the last resort.
Places = Mapping[str, Sequence[Paragraph]]


def add_comment(document: Document, check: Check, places: Places) -> None:
    """If the report does not show the words, as with notes that prose replaced, their heading gets it."""
    where = Where.parse(check.where)
    path = next(path for path in map(str, where.outwards()) if any(map(_runs, places.get(path, ()))))
    paragraphs = places[path]
    before = check.before if path == check.where else None
    if before and where.is_prose:
        before = without_markup(ProseCleaner((), keep_headings=True).clean(before))
    elif before is not None and where.field == "key_documents":
        # Its title comes first, in the same paragraph.
        before = f"{_runs(paragraphs[0])[0].text} {before}" if where.part == "summary" else before
    runs = _runs_of_words(paragraphs, check.text, before) or next(filter(None, map(_runs, paragraphs)))
    comment = document.add_comment(runs, storable(str(check)), author="reviewchain", initials="RC")
    # The time of writing would make each copy of one review differ.
    comment._comment_elm.date = None


def _runs(paragraph: Paragraph) -> list[Run]:
    """The runs that have text, including those within links."""
    return [Run(element, paragraph) for element in paragraph._p.xpath(".//w:r") if element.text]


def _runs_of_words(paragraphs: Sequence[Paragraph], words: str, before: str | None) -> list[Run]:
    """The runs that hold just these words. They are cut to fit, as a comment can only take whole runs."""
    placed = list(_with_offsets(paragraphs))
    text = "\n".join("".join(run.text for run in _runs(paragraph)) for paragraph in paragraphs)
    found = _find(storable(words), text, before and storable(before))
    if not found:
        return []
    runs = []
    for offset, run in placed:
        start, end, length = found.start() - offset, found.end() - offset, len(run.text)
        if start < length and end > 0:
            if end < length:
                _cut(run, end)
            runs.append(_cut(run, start) if start > 0 else run)
    return runs


def _find(words: str, text: str, before: str | None) -> re.Match[str] | None:
    """The repeat of `words` that follows those in `before`; failing that, the first as whole words."""
    if not (pattern := r"\s+".join(map(re.escape, words.split()))):
        return None
    repeats = list(re.finditer(pattern, text))
    if before is not None and (passed := len(re.findall(pattern, before))) < len(repeats):
        return repeats[passed]
    return find_whole(pattern, text) or next(iter(repeats), None)


def _with_offsets(paragraphs: Sequence[Paragraph]) -> Iterator[tuple[int, Run]]:
    offset = 0
    for paragraph in paragraphs:
        for run in _runs(paragraph):
            yield offset, run
            offset += len(run.text)
        offset += len("\n")


def _cut(run: Run, position: int) -> Run:
    """Leaves the text before `position` in `run`, and gives a new run with the rest."""
    rest = Run(deepcopy(run._r), run._parent)
    run.text, rest.text = run.text[:position], run.text[position:]
    run._r.addnext(rest._r)
    return rest
