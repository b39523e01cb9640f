"""Spending a request's few pictures on the plans that matter most."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from reviewchain.documents.children import Children
from reviewchain.documents.layout.geometry import Box
from reviewchain.documents.loading import OnProgress, readers_for
from reviewchain.documents.masking import masked
from reviewchain.documents.options import GatherOptions
from reviewchain.documents.plans.asking import Wishes
from reviewchain.documents.plans.child_tasks import draw
from reviewchain.documents.plans.plan import Plan
from reviewchain.documents.plans.searching import search, with_lettering_read
from reviewchain.documents.plans.signs import BLANK, WRITING, judge_title
from reviewchain.documents.plans.sizing import needs_parts, parts_of
from reviewchain.documents.shelf import ShelvedFile
from reviewchain.documents.unread import Reason
from reviewchain.schemas.account import NO_ROOM, UNWANTED, Fate
from reviewchain.schemas.request_limits import MAX_PICTURES_BYTES

# A plan below this is not worth its tokens.
_LEAST_WORTH = 3
# A plan below this gives way to the parts of a large sheet.
_WORTH_A_PART = 5
# For each plan of the same subject that is ahead of it, so that junctions cannot crowd out the layout
_REPEAT = 0.75
# A drawing is more exact than a report's copy of it.
_SHEET = 1.1
_MOST_BYTES = 1_500_000
_LONGEST_TITLE = 160


@dataclass(eq=False)
class FoundPlan:
    file: ShelvedFile
    plan: Plan
    is_asked_for: bool
    # Why it is not sent
    why: str = ""
    # The image files by their titles: the whole, and then any parts
    images: dict[str, bytes] = field(default_factory=dict)

    @property
    def precedence(self) -> tuple[bool, bool]:
        """Lower for what the user asked for, and then for what is new or changed in a second round."""
        return not self.is_asked_for, not self.file.is_changed

    @property
    def title(self) -> str:
        own, document = masked(self.plan.title)[:_LONGEST_TITLE].rstrip(" .:"), self.file.title
        return document if own.casefold() in document.casefold() else f"{document}: {own}"


def choose_pictures(
    files: Sequence[ShelvedFile], options: GatherOptions, children: Children, on_progress: OnProgress
) -> list[FoundPlan]:
    """Every picture that was found, the most important first. Raises `InputError`."""
    wishes = Wishes.of(files, options)
    if not options.max_pictures:
        return []
    found = search(files, wishes.searched, children, on_progress)
    wishes.check_found({(file, plan.place) for file, plan in found})
    found = with_lettering_read(found, options.max_scanned_pages, children, on_progress)
    candidates = [_candidate(file, plan, wishes) for file, plan in found]
    ranked = _ranked(candidates)
    room = options.max_pictures
    queue = [each for each, _ in ranked]
    spare = room - sum(each.is_asked_for or worth >= _WORTH_A_PART for each, worth in ranked)
    large = next((each for each in queue[:room] if needs_parts(each.plan)), None) if spare >= 2 else None
    parts = parts_of(large.plan.box, 4 if spare >= 4 else 2) if large else {}
    # Base64 makes a file a third larger.
    most_bytes = min(MAX_PICTURES_BYTES * 3 // 4 // room - 3, _MOST_BYTES)
    # A plan that cannot be drawn leaves its place to the next.
    while queue and room > 0:
        views: list[tuple[FoundPlan, str, Box]] = []
        while queue and len(views) < room:
            each = queue.pop(0)
            views.append((each, each.title, each.plan.box))
            if each is large and len(views) + len(parts) <= room:
                views += [(each, f"{each.title} ({name}, enlarged)", box) for name, box in parts.items()]
        room -= _draw(views, most_bytes, children)
    for each in queue:
        each.why = NO_ROOM
    _account_for([each for each in candidates if each.images], files)
    order = {each: place for place, (each, _) in enumerate(ranked)}
    return sorted(candidates, key=lambda each: (not each.images, order.get(each, len(order))))


def _account_for(sent: Sequence[FoundPlan], files: Sequence[ShelvedFile]) -> None:
    """A drawing that gave no text has been read once it is sent."""
    for each in sent:
        each.file.fate, each.file.why, each.file.remedy, each.file.is_named = Fate.READ, "", "", True
        for file in files:
            if file.holder is each.file and file.sha256 == each.plan.likeness and file.fate is Fate.UNREAD:
                file.leave_out(Fate.COPY, f"sent as a picture from {each.file.found.name}")


def _candidate(file: ShelvedFile, plan: Plan, wishes: Wishes) -> FoundPlan:
    places = {(file, plan.place), (file, None)}
    if places & wishes.unwanted:
        return FoundPlan(file, plan, False, UNWANTED)
    is_named_sheet = file in wishes.files and plan.is_sheet and plan.verdict.refusal not in (WRITING, BLANK)
    candidate = FoundPlan(file, plan, bool(places & wishes.pages) or is_named_sheet)
    if not candidate.is_asked_for and (plan.verdict.refusal or _worth(candidate) < _LEAST_WORTH):
        candidate.why = plan.verdict.refusal or "nothing shows that it bears on cycling"
    elif not (candidate.is_asked_for or file.is_named or judge_title(plan.words.caption).subject):
        candidate.why = "it has no title, and may be a private person's"
    return candidate


def _worth(candidate: FoundPlan) -> float:
    plan = candidate.plan
    # A transport document's figures count in full, and those of other reports a little less.
    return plan.verdict.worth * (_SHEET if plan.is_sheet else (3 + candidate.file.kind.weight) / 4)


def _ranked(candidates: Sequence[FoundPlan]) -> list[tuple[FoundPlan, float]]:
    """Those that may be sent, each with its worth once repeats are discounted."""
    subjects: Counter[str] = Counter()
    first: dict[str, FoundPlan] = {}
    ranked = []
    for each in sorted(candidates, key=lambda each: (*each.precedence, -_worth(each))):
        if each.why:
            continue
        original = first.setdefault(each.plan.likeness, each) if each.plan.likeness else each
        if original is not each and not each.is_asked_for:
            each.why = f"the same as {original.title}"
            continue
        ranked.append((each, _worth(each) * _REPEAT ** subjects[each.plan.verdict.subject]))
        subjects[each.plan.verdict.subject] += 1
    return sorted(ranked, key=lambda pair: (*pair[0].precedence, -pair[1]))


def _draw(views: Sequence[tuple[FoundPlan, str, Box]], most_bytes: int, children: Children) -> int:
    """Gives each candidate its images, and returns how many were drawn."""
    tasks = [partial(draw, each.file.found, each.plan, box, most_bytes) for each, _, box in views]
    images = dict(children.run(tasks, at_once=readers_for([each.file for each, _, _ in views])))
    drawn = 0
    for number, (each, title, _) in enumerate(views):
        if isinstance(image := images[number], Reason):
            each.why = "" if each.images else f"it could not be drawn: {image.words}"
        elif not each.why:
            each.images[title] = image
            drawn += 1
    return drawn
