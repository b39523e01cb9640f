"""The report's sections in Word: the counterpart of the templates, made from the same view."""

from collections.abc import Sequence

from docx.text.paragraph import Paragraph

from reviewchain.report import follow_up
from reviewchain.report.view import FallbackView, StructuredView, View
from reviewchain.report.word.comments import add_comment
from reviewchain.report.word.package import bytes_of, new_document
from reviewchain.report.word.prose import write_prose
from reviewchain.report.word.writer import Span, Words, Writer, rating, storable
from reviewchain.text.markdown.escaping import one_line

# For each column: the field that it shows, its heading, and its share of the width
_RATINGS = {"name": ("Aspect", 22), "rating": ("Rating", 12), "key_issue": ("Key Issue", 66)}
_MATRIX = {
    "requirement": ("Requirement", 30),
    "policy_source": ("Policy Source", 22),
    "compliant": ("Compliant?", 13),
    "notes": ("Notes", 35),
}


def write_report(view: View) -> bytes:
    subject = one_line(f"{view.title}: {view.reference}")
    document = new_document(storable(subject), storable(view.group))
    report = _Report(Writer(document))
    report.write(view, subject)
    for check in view.findings:
        add_comment(document, check, report.places)
    return bytes_of(document)


class _Report:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        # The paragraphs that show each value, by its dotted path in `review`
        self.places: dict[str, list[Paragraph]] = {}

    def write(self, view: View, subject: str) -> None:
        writer = self._writer
        self._opening(view, subject)
        if not (isinstance(view, FallbackView) and view.body_has_facts):
            writer.heading("Application Summary", 2)
            facts: list[list[Words]] = [[[Span(label, bold=True)], [value]] for label, value in view.facts]
            writer.table(facts, (22, 78), header=False)
        if isinstance(view, FallbackView):
            self.places["fallback_text"] = body = write_prose(writer, view.body.markdown)
            self.places[""] += body
        elif isinstance(view, StructuredView):
            self._key_documents(view)
            self._summary(view)
            self._details(view)
            self._matrix(view)
            self._numbered("recommendations", view.recommendations)
            self._numbered("suggested_conditions", view.suggested_conditions)
        # Keeps the closing line from having a page to itself.
        writer.document.paragraphs[-1].paragraph_format.keep_with_next = True
        writer.paragraph(view.ai_line, style="Imprint")
        writer.footer(subject)

    def _opening(self, view: View, subject: str) -> None:
        writer = self._writer
        if view.group or view.date:
            writer.paragraph(Span(view.group, bold=True), f"\t{view.date}", style="Sender")
        self.places[""] = [writer.heading(subject, 1)]
        if address := view.application.address:
            writer.paragraph(one_line(address), style="Subtitle")
        if isinstance(view, StructuredView):
            writer.paragraph(rating(view.overall_rating), Span(f" — {view.overall_meaning}", bold=True))
        for notice in view.notices:
            writer.paragraph(Span("Notice: ", bold=True), one_line(notice), style="Notice")

    def _key_documents(self, view: StructuredView) -> None:
        writer = self._writer
        self.places["key_documents"] = [writer.heading("Key Documents", 2)]
        for category, documents in view.document_groups:
            writer.heading(category, 3)
            list_id = writer.new_list(numbered=False)
            for document in documents:
                link = Span(one_line(document.title), bold=True, address=document.url)
                summary = document.summary and f" — {document.summary}"
                item = writer.item(link, summary, list_id=list_id, numbered=False)
                self.places[document.where] = self.places[f"{document.where}.summary"] = [item]
        if not view.document_groups:
            writer.paragraph("No key documents.")

    def _summary(self, view: StructuredView) -> None:
        writer = self._writer
        heading = writer.heading("Assessment Summary", 2)
        self.places[""] = self.places["summary"] = [heading]
        overall = Span("Overall Rating: ", bold=True), rating(view.overall_rating)
        self.places["overall_rating"] = [writer.paragraph(*overall, style="Rating")]
        if view.summary:
            self.places["summary"] = [writer.paragraph(view.summary)]
        rows = [
            (Span(aspect.name, bold=True), rating(aspect.rating), one_line(aspect.key_issue))
            for aspect in view.aspects
        ]
        self._table("aspects", _RATINGS, rows)

    def _details(self, view: StructuredView) -> None:
        writer = self._writer
        writer.heading("Detailed Assessment", 2)
        if view.follow_up:
            self.places["follow_up"] = [writer.heading(follow_up.TITLE, 3)]
        for each in view.follow_up:
            request, *notes = write_prose(writer, each.prose.markdown)
            request.paragraph_format.keep_with_next = bool(notes)
            self.places[each.where] = notes
        for index, aspect in enumerate(view.aspects):
            heading = writer.heading(f"{index + 1}. {aspect.name}", 3)
            writer.paragraph("Rating: ", rating(aspect.rating), style="Rating")
            if aspect.notice:
                writer.paragraph(aspect.notice, style="Aside")
            prose = write_prose(writer, aspect.prose.markdown)
            self.places[f"aspects.{index}"] = [heading, *prose]
            self.places.setdefault(aspect.where, prose)
            if aspect.quotes:
                writer.paragraph("Quoted from the evidence", style="Label")
            for number, quote in enumerate(aspect.quotes):
                source = Span(quote.source and f"\n{quote.source}", style="Source")
                paragraph = writer.paragraph(f"“{one_line(quote.text)}”", source, style="Quote")
                paragraph.paragraph_format.keep_together = True
                path = f"aspects.{index}.quotes.{number}"
                self.places[path] = self.places[f"{path}.text"] = [paragraph]
        for block in view.shown_context:
            writer.heading(block.title, 3)
            write_prose(writer, block.prose.markdown)

    def _matrix(self, view: StructuredView) -> None:
        self.places["policy_compliance"] = [self._writer.heading("Policy Compliance Matrix", 2)]
        rows = [
            (one_line(row.requirement), one_line(row.policy_source), rating(row.outcome_label), row.notes)
            for row in view.policy_compliance
        ]
        if rows:
            self._table("policy_compliance", _MATRIX, rows)
        else:
            self._writer.paragraph("No policy requirements were assessed.")

    def _table(
        self, name: str, columns: dict[str, tuple[str, int]], rows: Sequence[Sequence[Span | str]]
    ) -> None:
        headings, shares = zip(*columns.values(), strict=True)
        _, *written = self._writer.table([[[cell] for cell in row] for row in (headings, *rows)], shares)
        for index, cells in enumerate(written):
            self.places[f"{name}.{index}"] = cells
            for field, cell in zip(columns, cells, strict=True):
                self.places[f"{name}.{index}.{field}"] = [cell]

    def _numbered(self, name: str, items: Sequence[str]) -> None:
        writer, words = self._writer, name.replace("_", " ")
        self.places[name] = [writer.heading(words.title(), 2)]
        list_id = writer.new_list(numbered=True)
        for index, text in enumerate(items):
            self.places[f"{name}.{index}"] = [writer.item(text.strip(), list_id=list_id, numbered=True)]
        if not items:
            writer.paragraph(f"No {words}.")
