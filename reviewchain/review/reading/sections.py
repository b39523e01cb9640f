"""The report call's reply: one tagged section of prose for each aspect."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from reviewchain.review.reading.clauses import take_ids
from reviewchain.review.reading.sources import SOURCES_MISSING, with_sources
from reviewchain.review.reading.stated_ratings import OVERALL, contradictions, ratings_of
from reviewchain.schemas.assessment import ASPECT_NAMES, AspectName
from reviewchain.schemas.errors import ReplyError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.ids import without_ids
from reviewchain.schemas.request import ContextBlock
from reviewchain.schemas.review import Aspect, Review, ShownBlock
from reviewchain.schemas.warning import JobWarning
from reviewchain.text.markdown.prose import ProseCleaner
from reviewchain.worker.replies import without_thinking

PROSE_MISSING = "prose_missing"
RATING_CONTRADICTED = "rating_contradicted"

_TAG = re.compile(r"<\s*+(/?)\s*+aspect\b([^<>]{0,200})>", re.IGNORECASE)
# Between sections: a block at the start of a line, to its end or the reply's
_LATER_THINKING = re.compile(r"^[ \t]*+<(think|thinking)>.*?(?:</\1>|\Z)", re.I | re.M | re.S)
_NAME = re.compile(r"""name\s*=\s*\\?["'“”‘’]?([^"'“”‘’=]*)""", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[(.*)\]\]>", re.S)
_NAMES = {name.lower().replace(" ", ""): name for name in ASPECT_NAMES}


def aspect_named(text: str) -> AspectName | None:
    """The aspect that `text` names, whatever its case, numbering and punctuation."""
    return _NAMES.get(re.sub(r"[\W\d_]", "", without_ids(text)).lower())


def read_sections(text: str, *, cut_off: bool) -> dict[AspectName, str]:
    """The whole, non-empty sections of a reply, in the report's order.

    An aspect with two different sections is left out. The unfinished end of a reply that was `cut_off`
    is not a second version, so it takes nothing away from a whole section before it.
    """
    versions: dict[AspectName, set[str]] = defaultdict(set)
    whole: dict[AspectName, str] = {}
    try:
        text = without_thinking(text)
    except ReplyError:  # The reply ended while the model was still thinking.
        return {}
    sections = list(_sections(_LATER_THINKING.sub("", text) if "<think" in text.lower() else text))
    if cut_off and sections and not sections[-1][2]:
        sections.pop()
    for name, prose, closed in sections:
        if name and re.search(r"[^\W_]", prose):
            versions[name].add(" ".join(prose.split()))
            if closed:
                whole[name] = textwrap.dedent(prose).strip()
    return {name: whole[name] for name in ASPECT_NAMES if name in whole and len(versions[name]) == 1}


def _sections(text: str) -> Iterator[tuple[AspectName | None, str, bool]]:
    """Each opening tag's aspect, the text up to the next tag, and whether that is all of the section."""
    pieces = _TAG.split(text)[1:]
    tags = list(zip(pieces[0::3], pieces[1::3], pieces[2::3], strict=True))
    for index, (slash, attributes, prose) in enumerate(tags):
        if slash:
            continue
        following = tags[index + 1 : index + 3]
        closed = bool(following and following[0][0])
        # Text and then a second closing tag: the first one was part of the prose.
        goes_on = closed and len(following) == 2 and following[1][0] and following[0][2].strip()
        name = _NAME.search(attributes)
        if wrapped := _CDATA.fullmatch(prose.strip()):
            prose = wrapped[1]
        yield aspect_named(name[1] if name else attributes), prose, closed and not goes_on


def add_prose(
    review: Review, sections: dict[AspectName, str], urls: Collection[str], evidence: Evidence | None = None
) -> tuple[Review, list[JobWarning]]:
    """`review` with each usable section as its aspect's `detail`, and a warning for what will not be shown.

    `urls` are the request's document URLs. Ids are taken out, and become sources if `evidence` is given.
    The notes and the summary stay in the JSON as they were written; rendering cleans them, and leaves out
    any that is warned about here.
    """
    cleaner = ProseCleaner(urls)
    cited = {name: take_ids(text) for name, text in sections.items()}
    ratings = ratings_of(review)
    warnings: list[JobWarning] = []

    def agrees(text: str, about: str, what: str) -> bool:
        for subject, colour in contradictions(text, about, ratings):
            rating = "the overall rating" if subject == OVERALL else f"the rating of {subject}"
            message = f"{what}, for giving {rating} as {colour}: it is {ratings[subject]}."
            warnings.append(JobWarning(code=RATING_CONTRADICTED, message=message))
            return False
        return True

    def with_prose(aspect: Aspect) -> Aspect:
        name = aspect.name
        prose = _without_own_heading(cleaner.clean(cited[name].text if name in cited else ""), name)
        if sections and not prose:
            message = f"The report reply had no whole section for {name}, so its analysis notes are used."
            warnings.append(JobWarning(code=PROSE_MISSING, message=message))
        usable = bool(prose) and agrees(prose, name, f"The prose for {name} was left out")
        agrees(cleaner.clean(aspect.analysis or ""), name, f"The analysis notes for {name} were left out")
        agrees(aspect.key_issue, name, f"The key issue of {name} needs correcting")
        return aspect.model_copy(update={"detail": prose if usable else None})

    aspects = None if review.aspects is None else [with_prose(aspect) for aspect in review.aspects]
    agrees(review.summary or "", OVERALL, "The summary was left out")
    review = review.model_copy(update={"aspects": aspects, "linked_urls": sorted(cleaner.linked)})
    if evidence and cited:
        used = {
            f"aspects.{n}.detail": cited[each.name] for n, each in enumerate(aspects or []) if each.detail
        }
        review = with_sources(review, used, evidence)
        warnings += [] if any(each.has_ids for each in cited.values()) else [SOURCES_MISSING]
    return review, warnings


def add_shown_context(review: Review, context: Iterable[ContextBlock], urls: Collection[str]) -> None:
    """Store the blocks that are to be printed. Like prose, they may link to the request's documents."""
    review.shown_context = [ShownBlock(title=block.title, text=block.text) for block in context if block.show]
    cleaner = ProseCleaner(urls)
    for block in review.shown_context:
        cleaner.clean(block.text)
    review.linked_urls = sorted({*review.linked_urls, *cleaner.linked})


def contradicting_texts(review: Review) -> list[JobWarning]:
    """The same warnings for a stored review, whose ratings may have been corrected since."""
    sections = {aspect.name: aspect.detail for aspect in review.aspects or [] if aspect.detail}
    return [warning for warning in add_prose(review, sections, ())[1] if warning.code == RATING_CONTRADICTED]


def _without_own_heading(prose: str, name: AspectName) -> str:
    first, _, rest = prose.partition("\n")
    return rest.strip() if first.startswith("**") and aspect_named(first) == name else prose
