"""The response as a letter in Word: the counterpart of response.txt.j2."""

from collections.abc import Sequence

from reviewchain.report.view import Numbered, ResponseView
from reviewchain.report.word.package import bytes_of, new_document
from reviewchain.report.word.writer import Span, Writer, storable
from reviewchain.text.markdown.escaping import one_line


def write_letter(view: ResponseView, to: str | None, signature: str | None) -> bytes:
    subject = one_line(f"Response to planning application {view.reference}")
    document = new_document(storable(subject), storable(view.group))
    writer = Writer(document)
    if view.group or view.date:
        writer.paragraph(Span(view.group, bold=True), f"\t{view.date}", style="Sender")
    if addressee := _lines(to):
        writer.paragraph(addressee, style="Addressee")
    writer.paragraph("Dear Case Officer,")
    writer.paragraph(Span("\n".join(filter(None, [subject, view.address])), bold=True), style="Subject")
    if view.proposal:
        writer.paragraph(f"Proposal: {view.proposal}")
    for notice in view.notices:
        writer.paragraph(Span("Notice: ", bold=True), notice, style="Notice")
    writer.paragraph(Span(view.position, bold=True))
    if view.since:
        writer.paragraph(view.since, style="LeadIn")
    for answer in view.answers:
        writer.paragraph(Span(f"{answer.label}: ", bold=True), answer.text)
    if view.summary:
        writer.paragraph(view.summary)
    if view.reasons:
        writer.paragraph(view.reasons_heading, style="LeadIn")
    for reason in view.reasons:
        lead = writer.paragraph(Span(f"{reason.label}: ", bold=True), reason.text)
        if reason.explanation:
            lead.paragraph_format.keep_with_next = True
            writer.continuation(reason.explanation, level=0)
    _numbered(writer, "Our requests are:", view.requests)
    _numbered(writer, view.conditions_heading, view.conditions)
    # The signature is never alone on a page.
    for text in (view.left_out, view.ai_line):
        writer.paragraph(text, style="LeadIn")
    writer.paragraph("Yours faithfully,", style="Closing")
    writer.paragraph(_lines(signature) or view.group).paragraph_format.keep_together = True
    writer.footer(subject)
    return bytes_of(document)


def _numbered(writer: Writer, heading: str, items: Sequence[Numbered]) -> None:
    if items:
        writer.paragraph(heading, style="LeadIn")
    list_id, expected = 0, 0
    for item in items:
        if item.number != expected:
            list_id = writer.new_list(numbered=True, start=item.number)
        writer.item(item.text, list_id=list_id, numbered=True)
        expected = item.number + 1


def _lines(text: str | None) -> str:
    """A typed `\\n` breaks the line too, as a real break is awkward to give in a flag."""
    return "\n".join(filter(None, map(one_line, (text or "").replace("\\n", "\n").splitlines())))
