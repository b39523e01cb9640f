"""Which pages of which files are searched for plans."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import islice

from reviewchain.documents.children import Children, cores
from reviewchain.documents.layout.page import is_sentence
from reviewchain.documents.letters import has_doubtful_name
from reviewchain.documents.loading import OnProgress, Progress, readers_for
from reviewchain.documents.pages import Page, PageState
from reviewchain.documents.plans.child_tasks import find_plans, read_lettering
from reviewchain.documents.plans.plan import PageToSearch, Plan
from reviewchain.documents.plans.signs import (
    CAPTION,
    SIGNS,
    has_title_block,
    judge_title,
    names_drawing,
    subject_in,
)
from reviewchain.documents.shelf import ShelvedFile
from reviewchain.documents.unread import Reason
from reviewchain.documents.vocabulary import KINDS, words_of

Place = tuple[ShelvedFile, int | None]

_PAGES_A_TASK = 25
# Recognising a plan's lettering takes seconds.
_MOST_RECOGNISED = 16
# Each takes over 100 MB while it is read.
_RECOGNISED_AT_ONCE = 2
_LINES_BEFORE = 4
_PROSE_CHARACTERS = 500
# A page with fewer characters, before a drawing, is its appendix's cover.
_COVER_CHARACTERS = 250
# Less than a planning statement's: a report on ecology, noise or drainage
_SPECIALIST_WEIGHT = 0.5


def search(
    files: Sequence[ShelvedFile], asked: Collection[Place], children: Children, on_progress: OnProgress
) -> list[tuple[ShelvedFile, Plan]]:
    """In the order of the files and their pages. A file whose search fails gives none."""
    batches = [
        (file, pages[start : start + _PAGES_A_TASK])
        for file in files
        for pages in [list(_pages_to_search(file, asked))]
        for start in range(0, len(pages), _PAGES_A_TASK)
    ]
    tasks = [partial(find_plans, file.found, file.title, pages) for file, pages in batches]
    found: dict[int, list[Plan]] = {}
    for number, plans in children.run(tasks, at_once=readers_for([file for file, _ in batches])):
        found[number] = [] if isinstance(plans, Reason) else plans
        on_progress(Progress("Finding plans", batches[number][0].found.name, len(found), len(batches)))
    return [(file, plan) for number, (file, _) in enumerate(batches) for plan in found[number]]


def with_lettering_read(
    found: Sequence[tuple[ShelvedFile, Plan]], most: int, children: Children, on_progress: OnProgress
) -> list[tuple[ShelvedFile, Plan]]:
    """Of the plans that their words do not explain, whole sheets are read first, and then the largest."""
    plans = list(found)
    doubtful = [at for at, (_, plan) in enumerate(found) if plan.is_unlabelled]
    doubtful.sort(
        key=lambda at: (not found[at][1].is_sheet, -found[at][1].box.area * found[at][0].kind.weight)
    )
    del doubtful[min(most, _MOST_RECOGNISED) :]
    tasks = [
        partial(read_lettering, file.found, file.sha256 or "", plan)
        for file, plan in map(found.__getitem__, doubtful)
    ]
    at_once = min(cores(), _RECOGNISED_AT_ONCE)
    if tasks:
        children.end_all_but(at_once)
    for done, (number, plan) in enumerate(children.run(tasks, at_once=at_once), start=1):
        file, before = found[doubtful[number]]
        plans[doubtful[number]] = file, before if isinstance(plan, Reason) else plan
        on_progress(Progress("Recognising", file.found.name, done, len(tasks)))
    return plans


def _may_be_shown(file: ShelvedFile) -> bool:
    """A file that gave no text and is named only by a drawing's number, such as 2281-SK04, names nobody."""
    is_numbered = not any(word.isalpha() and len(word) > 3 for word in words_of(file.title))
    is_numbered &= sum(map(str.isdigit, file.title)) > 2 and not has_doubtful_name(file.title, file.folders)
    # A Word file's pictures are found in it, with their captions.
    is_pasted = bool(file.holder and any(page.has_artwork and not page.number for page in file.holder.pages))
    return file.is_kept and not file.is_policy and not is_pasted and (file.is_named or is_numbered)


def _pages_to_search(file: ShelvedFile, asked: Collection[Place]) -> Iterator[PageToSearch]:
    is_report = len(list(islice(filter(_is_prose, file.pages), 2))) > 1
    is_searched = _may_be_shown(file) and not (is_report and _is_specialist(file.title))
    is_named = names_drawing(file.title) or SIGNS["side_views"].count_in(file.title)
    # "Access Strategy" is no title for a picture in that report.
    is_titled = not is_report and (is_named or (judge_title(file.title).is_clear and file.is_drawing))
    for at, page in enumerate(file.pages):
        is_asked_for = any(
            each is file and (None in (place, page.number) or place == page.number) for each, place in asked
        )
        if not is_asked_for and not (
            is_searched and page.has_artwork and page.number not in file.letter_pages
        ):
            continue
        text = "\n".join(line.text for line in page.lines)
        before = _last_words(file.pages[at - 1], file.pages[at]) if at else ""
        opening = [line.text for each in file.pages[at + 1 : at + 2] for line in each.lines if line.text][:3]
        after = next(filter(CAPTION.match, opening), "")
        is_bare = not is_report or page.state is PageState.PICTURE
        if is_asked_for or is_bare or subject_in(f"{before} {text} {after}").subject:
            title = file.title if is_titled else ""
            yield PageToSearch(page.number, text, title, len(file.pages) == 1, before, after, is_asked_for)


def _is_prose(page: Page) -> bool:
    prose = sum(len(line.text) for line in page.lines if is_sentence(line.text))
    return prose > _PROSE_CHARACTERS and not has_title_block(" ".join(line.text for line in page.lines))


def _is_specialist(title: str) -> bool:
    """True for "Noise Assessment", but not for "Fire station: officer report"."""
    weights = [kind.weight for kind in KINDS if kind.titles.count_in(title)]
    return max(weights, default=1) < _SPECIALIST_WEIGHT


def _last_words(page: Page, following: Page) -> str:
    """Without the running header and footer that both pages have."""
    shared = {line.text for line in following.lines}
    lines = [line.text for line in page.lines if line.text not in shared and len(words_of(line.text)) > 1]
    if sum(map(len, lines)) < _COVER_CHARACTERS:
        # They are the caption or the labels of that page's own picture.
        return "" if page.state is PageState.PICTURE else " ".join(lines)
    return " ".join(lines[-_LINES_BEFORE:])
