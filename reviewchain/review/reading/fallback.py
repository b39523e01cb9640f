"""The fallback call's reply: a whole report in markdown, with no JSON behind it."""

import re
import textwrap
from collections.abc import Collection

from reviewchain.review.reading.clauses import CitedText, take_ids
from reviewchain.review.reading.fallback_fields import READABLE_FIELDS, read_fields
from reviewchain.review.reading.follow_up import take_follow_up, with_follow_up
from reviewchain.review.reading.looping import sign_of_looping
from reviewchain.review.reading.sources import SOURCES_MISSING, with_sources
from reviewchain.schemas.assessment import Working, with_distinct_ids
from reviewchain.schemas.errors import ErrorCode, ReplyError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.ids import without_ids
from reviewchain.schemas.request import Application
from reviewchain.schemas.review import Review
from reviewchain.schemas.warning import JobWarning
from reviewchain.text.markdown.escaping import showable
from reviewchain.text.markdown.layout import lay_out
from reviewchain.text.markdown.prose import ProseCleaner
from reviewchain.text.markdown.stars import keep_stars
from reviewchain.worker.replies import without_thinking

FIELDS_NOT_READ = "fields_not_read"

_WRAPPER = re.compile(r"\A[^#`]{0,300}^(`{3,}+) ?(?:markdown|md)? *\n(?=\s*+#)(.*)\n\1 *$", re.S | re.M)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_WORKINGS = re.compile(r"^(?:[#* ]*Workings\W*?\n)? *<workings>(.*?)(?:</workings>|\Z)", re.S | re.M | re.I)
_END_TOKEN = re.compile(r"<(?:\|\w{1,20}\||turn\||end_of_turn)>\Z")
_UNDERLINED = re.compile(r"(?:\A|(?<=\n\n))(\w[^\n|*]{0,80})\n(=|-)\2\2++ *$", re.M)
# The first heading, after at most a line such as "Here is the review:"
_OPENING = re.compile(r"(?:(?:here|below|sure|certainly)\b[^\n]{0,200}\n\s*+)?#{1,2} ([^\n]*)", re.I)
# A few lines that decline the task, sent with an ordinary stop reason
_APOLOGY = re.compile(
    r"(?:unfortunately,? )?(?:sorry|i apologi[sz]e|i(?:['’]m| am) (?:sorry|afraid|unable|not able)"
    r"|i (?:cannot|can['’]t|won['’]t))\b[^#]{0,800}",
    re.I,
)
_FULL_STOP = re.compile(r"""[.!?][\s"”'’)\]*_]*\Z""")
_LEADS_ON = re.compile(r"(?:\b(?:an?|the|and|or|of|to|in|for|with|by|until|before|shall|must|be)|[,:;(])\Z")


def read_fallback(
    text: str, application: Application, urls: Collection[str], evidence: Evidence | None = None
) -> tuple[Review, list[JobWarning]]:
    """The review that a fallback reply holds. `urls` are the request's document URLs.

    Ids are taken out, and become sources if `evidence` is given.
    Raises ReplyError (`invalid_reply`) if the reply has nothing but headings, is an apology, or loops.
    """
    text, answers = take_follow_up(without_thinking(text))
    workings, sums = _workings(text)
    cited = take_ids(_without_title(_unwrapped(_WORKINGS.sub("", text)), application.reference))
    written = cited.text
    cleaner = ProseCleaner(urls, keep_headings=True)
    body = cleaner.clean(written)
    has_words = any(re.search(r"[^\W_]", line) for line in body.split("\n") if not line.startswith("#"))
    if not has_words or (_APOLOGY.fullmatch(body) and "overall rating" not in body.lower()):
        raise ReplyError(
            ErrorCode.INVALID_REPLY, "The fallback reply held no report. Replay the review to try again."
        )
    if sign := sign_of_looping(body):
        raise ReplyError(
            ErrorCode.INVALID_REPLY,
            f"The fallback reply is no report: it {sign}. Replay the review to try again.",
        )
    # A value counts only if the model meant it (not, say, in a code block) and the report shows it.
    source = keep_stars(_COMMENT.sub("", written))
    meant, shown = read_fields(lay_out(source)), read_fields(body)
    # Laying out joins a row's surplus cells, which is a guess at the key issue.
    meant.aspects = read_fields(source).aspects
    cut_short = _list_cut_short(shown, body)
    unread = [
        name
        for name in READABLE_FIELDS
        if name == cut_short or getattr(shown, name) is None or getattr(shown, name) != getattr(meant, name)
    ]
    stored = {"fallback_text": body, "linked_urls": sorted(cleaner.linked), **dict.fromkeys(unread)}
    message = f"The fallback report does not give these whole and without doubt: {', '.join(unread)}."
    warnings = [JobWarning(code=FIELDS_NOT_READ, message=message)] if unread else []
    review = shown.model_copy(update=stored | {"workings": workings})
    if evidence:
        review = with_sources(review, {"fallback_text": cited, **sums}, evidence)
        review, unanswered = with_follow_up(review, answers, evidence)
        warnings += unanswered if cited.has_ids else [*unanswered, SOURCES_MISSING]
    return review, warnings


def _workings(text: str) -> tuple[list[Working], dict[str, CitedText]]:
    """From the lines "w1 | about | sum | figure" that follow the report. Each sum is given by its path."""
    lines = (line for block in _WORKINGS.findall(text) for line in block.splitlines())
    rows = ([cell.strip() for cell in line.strip(" |").split("|")] for line in lines)
    workings: list[Working] = []
    sums = {}
    for name, about, written, figure in (row for row in rows if len(row) == 4 and re.search(r"\d", row[0])):
        cited = take_ids(written if re.search(r"\d", written) else "")
        sums[f"workings.{len(workings)}.sum"] = cited
        workings.append(
            Working(id=name, about=without_ids(about), sum=cited.text or None, figure=without_ids(figure))
        )
    return with_distinct_ids(workings), sums


def _list_cut_short(review: Review, body: str) -> str | None:
    """The list in whose last item the reply stops mid-sentence. Some servers call that an ordinary end."""
    if _FULL_STOP.search(body[-20:]):
        return None
    last_heading = body.rpartition("## ")[2].partition("\n")[0].lower()
    lists = {"recommendations": review.recommendations, "suggested_conditions": review.suggested_conditions}
    name = next((name for name in lists if name.rpartition("_")[2] in last_heading and lists[name]), None)
    # Some models end no item with a full stop.
    items = [item for its_items in lists.values() for item in its_items or []]
    stands_out = len(items) == 1 or any(_FULL_STOP.search(item[-20:]) for item in items)
    return name if stands_out or _LEADS_ON.search(body[-20:]) else None


def _unwrapped(text: str) -> str:
    """Without a fence around the whole report or a model's end token, and with one style of heading."""
    text = textwrap.dedent(showable(text).removeprefix("\ufeff")).strip()
    text = _END_TOKEN.sub("", text).rstrip()
    if wrapper := _WRAPPER.match(text):
        text = wrapper[2].strip()
    return _UNDERLINED.sub(r"## \1", text)


def _without_title(text: str, reference: str) -> str:
    """Our own title takes the place of the model's, unless that says something more."""
    opening = _OPENING.match(text)
    if opening is None or re.search(r"\b(?:red|amber|green|summary)\b", opening[0], re.I):
        return text
    is_title = reference in opening[1] or re.search(r"\breview\b", opening[1], re.I)
    return text[opening.end() :].strip() if is_title else text
