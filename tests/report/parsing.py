"""Reads a rendered markdown report as a host would: CommonMark with tables, and raw HTML switched on.

It shares no code with the renderer, so it is an independent witness that the report equals the JSON.
"""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

HOST = MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"])
SECTIONS = [
    "Application Summary",
    "Key Documents",
    "Assessment Summary",
    "Detailed Assessment",
    "Policy Compliance Matrix",
    "Recommendations",
    "Suggested Conditions",
]
CATEGORIES = ["Transport & Access", "Design & Layout", "Application Core"]
NOT_FOUND = "not found in the supplied extracts"
QUOTES_LABEL = "Quoted from the evidence:"


def words(value):
    """A value as a reader sees it: runs of white space are one space, and control characters a mark."""
    spaced = " ".join((value or "").split())
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", spaced)


def text_of(node):
    def pieces(node):
        if node.type in ("softbreak", "hardbreak"):
            return " "
        joiner = "" if node.type in ("inline", "link", "em", "strong") else " "
        return joiner.join(map(pieces, node.children)) if node.children else node.content

    return words(pieces(node))


def without_marks(blocks):
    """The text of each block that is not the mark of a finding."""
    return [text for text in map(text_of, blocks) if not re.fullmatch(r"Check: .* \(Finding \d+\)", text)]


def split_at(blocks, tag):
    """The blocks before the first heading of this level, and each such heading's text with its blocks."""
    parts = [("", [])]
    for block in blocks:
        if block.type == "heading" and block.tag == tag:
            parts.append((text_of(block), []))
        else:
            parts[-1][1].append(block)
    return parts[0][1], parts[1:]


@dataclass
class Report:
    title: str
    notice: str
    headings: list[str]
    sections: dict[str, list[SyntaxTreeNode]]

    def blocks(self, section, kind):
        return [block for block in self.sections[section] if block.type == kind]

    def table(self, section):
        """The body rows of the section's table."""
        tables = self.blocks(section, "table")
        rows = [row for table in tables for part in table.children[1:] for row in part.children]
        return [[text_of(cell) for cell in row.children] for row in rows]

    def items(self, section, kind="ordered_list"):
        return [text_of(item) for block in self.blocks(section, kind) for item in block.children]

    @property
    def overall_rating(self):
        label, _, rating = text_of(self.sections["Assessment Summary"][0]).partition(": ")
        assert label == "Overall Rating"
        return rating

    @property
    def documents(self):
        """Each key document's category, text and link targets."""
        return [
            (category, text_of(item), [unquote(n.attrs["href"]) for n in item.walk() if n.type == "link"])
            for category, blocks in split_at(self.sections["Key Documents"], "h3")[1]
            for block in blocks
            if block.type != "blockquote"
            for item in block.children
        ]

    @property
    def details(self):
        """Each aspect's heading, and the text of each block under it."""
        parts = split_at(self.sections["Detailed Assessment"], "h3")[1]
        return [(heading, without_marks(blocks)) for heading, blocks in parts]


def parse_report(markdown):
    before, titled = split_at(SyntaxTreeNode(HOST.parse(markdown)).children, "h1")
    assert not before, "the report does not start with its title"
    assert len(titled) == 1, "the report does not have exactly one title"
    title, blocks = titled[0]
    notices, sections = split_at(blocks, "h2")
    notice = " ".join(text_of(block) for block in notices if block.type == "blockquote")
    return Report(title, notice, [heading for heading, _ in sections], dict(sections))


def assert_inert(markdown, urls=()):
    """No raw HTML, no image, and no link but to these http(s) URLs."""
    allowed = {unquote(url.strip()) for url in urls if url and re.match("https?://", url.strip(), re.I)}
    for block in HOST.parse(markdown):
        for token in [block, *(block.children or [])]:
            assert token.type not in ("html_block", "html_inline", "image", "fence"), token
            if token.type == "link_open":
                assert unquote(token.attrs["href"]) in allowed, token


def assert_report_equals_json(result: dict):
    """All six fields of a stored `two_phase` or `structure_only` result are what its `full_markdown` says."""
    review = result["review"]
    documents = review["key_documents"]
    assert_inert(review["full_markdown"], [*(d["url"] for d in documents), *review.get("linked_urls", [])])
    report = parse_report(review["full_markdown"])

    assert report.title.endswith(words(f": {result['application']['reference']}"))
    assert report.headings == SECTIONS
    facts = [item.partition(": ")[2] for item in report.items("Application Summary", "bullet_list")]
    assert sorted(facts) == sorted(filter(None, map(words, result["application"].values())))

    assert report.overall_rating == review["overall_rating"].upper()
    _assert_aspects(report, review["aspects"], len(review.get("shown_context", [])))
    _assert_matrix(report, review["policy_compliance"])
    assert report.items("Recommendations") == [words(item) for item in review["recommendations"]]
    assert report.items("Suggested Conditions") == [words(item) for item in review["suggested_conditions"]]
    if not review["suggested_conditions"]:
        assert without_marks(report.sections["Suggested Conditions"]) == ["No suggested conditions."]
    assert report.documents == [
        _document(d) for name in CATEGORIES for d in documents if d["category"] == name
    ]


def _assert_aspects(report, aspects, shown_blocks):
    rows = [[a["name"], a["rating"].upper(), words(a["key_issue"])] for a in aspects]
    assert report.table("Assessment Summary") == rows
    details = report.details[: len(report.details) - shown_blocks]
    assert [heading for heading, _ in details] == [f"{n}. {row[0]}" for n, row in enumerate(rows, 1)]
    for aspect, (_, blocks) in zip(aspects, details, strict=True):
        if quotes := aspect.get("quotes"):
            assert blocks[-len(quotes) - 1] == QUOTES_LABEL
            for quote, shown in zip(quotes, blocks[-len(quotes) :], strict=True):
                assert shown.startswith(f"“{words(quote['text'])}”")
                assert words(quote["document"]) in shown
                assert shown.endswith(words(quote["pages"]))


def _assert_matrix(report, requirements):
    table = report.table("Policy Compliance Matrix")
    assert [row[:3] for row in table] == [
        [words(r["requirement"]), words(r["policy_source"]), "YES" if r["compliant"] else "NO"]
        for r in requirements
    ]
    for row, requirement in zip(table, requirements, strict=True):
        if requirement.get("citation_not_found"):
            assert row[3].startswith(words(requirement["notes"]))
            assert NOT_FOUND in row[3]
        else:
            assert row[3] == words(requirement["notes"])


def _document(document):
    url = (document["url"] or "").strip()
    summary = words(document["summary"])
    text = words(document["title"] + (f" — {summary}" if summary else ""))
    return document["category"], text, [unquote(url)] if re.match(r"https?://[^\s/]", url, re.I) else []
