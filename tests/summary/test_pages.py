"""Saved web pages, and front matter."""

import json
import sys
from email.message import EmailMessage

import pytest

from reviewchain import InputError, SetupError, article_text, shape_summary
from reviewchain.schemas.job import content_hash
from reviewchain.schemas.summary_request import SummaryRequest
from tests.cli.commands import invoke
from tests.summary.samples import ARTICLE, REQUIRED, example_article, shape

PARAGRAPHS = [text for text in example_article("en").split("\n\n") if not text.startswith("#")]
PAGE = f"""<!DOCTYPE html>
<!-- saved from url=(0024)https://example.org/lane -->
<html lang="en"><head><title>Lanes: a year on | The Gazette</title>
<meta property="og:title" content="Lanes: a year on">
<meta name="author" content="Zoë Example">
<meta property="article:published_time" content="2025-03-12T09:00:00Z">
<script>{"trackVisitor();" * 500}</script></head>
<body><nav><a href="/">Home</a> <a href="/sport">Sport menu</a></nav>
<article><h1>Lanes: a year on</h1>
<p>Officials deny the <a href="/bridge">bridge</a> is
<em>unsafe</em>.</p>
{"".join(f"<p>{text}</p>" for text in PARAGRAPHS)}</article>
<footer>Cookie settings. © 2019</footer></body></html>
"""


def test_a_page_gives_its_article_with_its_title_author_and_date():
    text = article_text(PAGE)
    summary = shape_summary(
        REQUIRED | {"title": "Model's", "extractive_quotes": ["the bridge is unsafe"]}, PAGE
    )

    assert PARAGRAPHS[-1].strip() in text
    assert not [word for word in ("trackVisitor", "Sport menu", "Cookie", "<p>") if word in text]
    facts = (summary.title, summary.metadata.author, summary.metadata.published_at)
    assert facts == ("Lanes: a year on", "Zoë Example", "2025-03-12")
    assert summary.extractive_quotes[0].plain == "Officials deny the bridge is unsafe."
    for part in (*summary.extractive_quotes, *summary.semantic_chunks):
        assert text[part.start : part.end] == part.text


@pytest.mark.parametrize("text", [ARTICLE, '<div align="center">Logo</div>\n\n# Use `<html>` first'])
def test_markdown_is_no_page(text):
    assert article_text(text) == text


def as_one_file(page):
    message = EmailMessage()
    message.add_related(page, subtype="html", cte="quoted-printable")
    return message.as_bytes()


WINDOWS = PAGE.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("page.html", WINDOWS.encode("utf-8-sig")),
        ("page.htm", WINDOWS.encode("cp1252")),
        ("page.txt", WINDOWS.encode("utf-16")),
        ("page.mhtml", as_one_file(PAGE)),
        ("heavy.html", PAGE.replace("trackVisitor();", "trackVisitor();" * 400).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_command_prints_the_same_article_however_the_page_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    result = invoke("summarize", str(tmp_path / name), "--format", "article")
    assert (result.exit_code, result.stdout) == (0, article_text(PAGE))


def test_a_fragment_of_a_page_is_known_by_its_files_name(tmp_path):
    (tmp_path / "part.html").write_text(f"<div><p>{PARAGRAPHS[1]}</p></div>", encoding="utf-8")
    assert (
        invoke("summarize", str(tmp_path / "part.html"), "--format", "article").stdout == f"{PARAGRAPHS[1]}\n"
    )


def test_a_short_article_comes_without_the_menu():
    text = article_text(PAGE.replace("".join(f"<p>{text}</p>" for text in PARAGRAPHS), ""))
    assert ("Officials deny" in text, "Sport menu" in text) == (True, False)


def test_a_page_with_no_article_is_refused():
    with pytest.raises(InputError, match="No article"):
        article_text("<html><body><div id='app'></div><script>draw()</script></body></html>")


def test_without_the_extra_only_a_page_is_refused_and_with_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "trafilatura", None)
    assert shape().word_count
    with pytest.raises(SetupError, match=r"pip install .*/.*\[documents\]'"):
        shape(PAGE)


def test_nothing_that_a_page_names_is_fetched(monkeypatch):
    sockets = []
    monkeypatch.setattr("socket.getaddrinfo", lambda *args, **_: sockets.append(args) or [])
    links = '<meta http-equiv="refresh" content="0;url=http://localhost/a"><link rel="canonical" href="http://localhost/b">'
    page = PAGE.replace("<head>", f"<head>{links}").replace("<h1>", '<img src="http://localhost/c"><h1>')
    assert (article_text(page), sockets) == (article_text(PAGE), [])


def test_a_worker_is_sent_the_article_and_the_job_keeps_the_hash_of_the_page(stack, review_id):
    stack.wait(stack.client.submit_summary(PAGE, summary_id=review_id))

    [request] = stack.stand_in.requests(review_id)
    assert "Zoë Example" in json.dumps(request.body, ensure_ascii=False)
    assert "trackVisitor" not in json.dumps(request.body)
    assert stack.client.result(review_id).title == "Lanes: a year on"
    assert stack.client.control.job(review_id).content_hash == content_hash(SummaryRequest(text=PAGE))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("fields", "title"),
    [
        ("title: A lane at last", "A lane at last"),
        ('# A comment\nlayout: post\nTitle: "Lanes: a \\"study\\"" # draft', 'Lanes: a "study"'),
        ("title: >\n  Folded over\n  two lines\nimage:\n  title: Not this", "Folded over two lines"),
        ("title: 1984", "1984"),
        ("title:\ntags: [a]", "Model's"),
        ("title: [unclosed", "Model's"),
    ],
)
def test_the_front_matters_title_comes_before_the_models(fields, title, newline):
    source = f"\ufeff---\n{fields}\n---\n{ARTICLE}".replace("\n", newline)
    assert shape(source, title="Model's").title == title
    assert shape(source).title == ("A new lane" if title == "Model's" else title)
    assert shape_summary(REQUIRED, source, title="Caller's").title == "Caller's"
