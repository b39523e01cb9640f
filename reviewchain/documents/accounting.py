"""The account of every file, and what the model and the report's reader are told of it."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from reviewchain.documents.choosing import Choice
from reviewchain.documents.pages import PageState
from reviewchain.documents.plans.choosing import FoundPlan
from reviewchain.documents.revisions import Amendment
from reviewchain.documents.shelf import ShelvedFile
from reviewchain.documents.unread import Reason
from reviewchain.schemas.account import (
    LETTER,
    NO_ROOM,
    Account,
    Fate,
    FileAccount,
    PictureAccount,
    UnreadPages,
    pages_in_words,
)
from reviewchain.schemas.request import ContextBlock

_MOST_NAMED_IN_REPORT = 10
_MOST_AMENDMENTS = 60
_MOST_PLANS_NAMED = 20
_LETTER = LETTER, "--include sends the whole file."
_PICTURE = "a drawing or a picture, of which only any labels were read", ""


def account_of(
    files: Sequence[ShelvedFile], choices: Sequence[Choice], plans: Sequence[FoundPlan] = ()
) -> Account:
    sent: dict[ShelvedFile, list[Choice]] = defaultdict(list)
    for choice in choices:
        sent[choice.document].append(choice)
    in_order = sorted(files, key=lambda file: (file.is_policy, file.found.name))
    numbers = count(1)
    pictures = [
        PictureAccount(
            name=each.file.found.name,
            page=each.plan.page,
            place=each.plan.place,
            title=each.title,
            numbers=[next(numbers) for _ in each.images],
            why=each.why,
        )
        for each in plans
    ]
    shown = [each for each in plans if each.images]
    entries = [_entry(file, sent[file], [each for each in shown if each.file is file]) for file in in_order]
    return Account(files=entries, pictures=pictures)


def context_of(account: Account, amendments: Sequence[Amendment]) -> list[ContextBlock]:
    """It counts no private files, so one more neighbour's comment makes no new request to pay for."""
    blocks = [
        ContextBlock(title="Documents that could not be read", text=_not_considered(account), show=True),
        ContextBlock(title="What was not read or sent", text="\n".join(_not_shown(account))),
        ContextBlock(
            title="Which document is later", text="\n".join(map(_order, amendments[:_MOST_AMENDMENTS]))
        ),
    ]
    return [block for block in blocks if block.text]


def _entry(file: ShelvedFile, sent: Sequence[Choice], shown: Sequence[FoundPlan]) -> FileAccount:
    def pages(*states: PageState) -> list[int]:
        return [page.number for page in file.pages if page.number and page.state in states]

    read = [number for number in pages(PageState.TEXT, PageState.RECOGNISED) if file.fate is Fate.READ]
    pictured = sorted({each.plan.page for each in shown if each.plan.page})
    return FileAccount(
        name=file.found.name,
        title=file.title,
        is_policy=file.is_policy,
        fate=file.fate,
        why=file.why,
        remedy=file.remedy,
        is_named=file.is_named,
        path=os.path.abspath(file.found.path).encode(errors="replace").decode(),  # noqa: PTH100 (keeps links)
        member=file.found.member,
        sha256=file.sha256,
        page_count=len(file.pages) if file.pages and file.pages[0].number else None,
        read=read,
        recognised=pages(PageState.RECOGNISED),
        sent=sorted({page for choice in sent for page in choice.pages}),
        pictured=pictured,
        pictures=sum(len(each.images) for each in shown),
        unread=_unread_pages(file, pictured) if file.is_kept else [],
        passages=len(sent),
        characters=sum(len(choice.text) for choice in sent),
    )


def _unread_pages(file: ShelvedFile, pictured: Sequence[int]) -> list[UnreadPages]:
    faults = {PageState.DAMAGED: Reason.DAMAGED.value, PageState.PICTURE: _PICTURE}
    pages: dict[tuple[str, str], list[int]] = defaultdict(list)
    for page in (page for page in file.pages if page.number not in pictured):
        fault = file.scan_faults.get(page.number) or faults.get(page.state)
        if fault := _LETTER if page.number in file.letter_pages else fault:
            pages[fault] += [page.number] if page.number else []
    return [
        UnreadPages(pages=numbers, why=why, remedy=remedy, has_text=(why, remedy) != _PICTURE)
        for (why, remedy), numbers in pages.items()
    ]


def _title(file: FileAccount) -> str:
    return file.title + " (policy)" * file.is_policy


def _not_considered(account: Account) -> str:
    """One sentence, for the case officer."""
    named = [file for file in account.files if file.is_named]
    items = []
    for file in named:
        pages = [page for each in file.unread if each.has_text and each.why != LETTER for page in each.pages]
        if file.fate is Fate.UNREAD or pages:
            items.append(
                _title(file) if file.fate is Fate.UNREAD else f"{pages_in_words(pages)} of {_title(file)}"
            )
    if len(items) > _MOST_NAMED_IN_REPORT + 1:
        items[_MOST_NAMED_IN_REPORT:] = [f"{len(items) - _MOST_NAMED_IN_REPORT} other documents"]
    if any(not each.has_text for file in named if file.fate is Fate.READ for each in file.unread):
        is_shown = any(each.numbers for each in account.pictures)
        items.append(f"{'some of ' * is_shown}the drawings and pictures within the documents")
    if any(file.fate is Fate.UNREAD and not file.is_named for file in account.files):
        items.append("one or more unidentified files")
    return f"This review did not consider the following: {'; '.join(items)}." if items else ""


def _not_shown(account: Account) -> Iterator[str]:
    lines = []
    for file in account.files:
        if file.is_named and file.fate is Fate.UNREAD:
            lines.append(f"- {_title(file)}: not read ({file.why})")
        elif file.is_named and file.unread:
            parts = (
                f"{pages_in_words(each.pages) or 'a part'} not read ({each.why})" for each in file.unread
            )
            lines.append(f"- {_title(file)}: {'; '.join(parts)}")
    named = {file.name for file in account.files if file.is_named}
    waiting = [each for each in account.pictures if each.why == NO_ROOM and each.name in named]
    for each in waiting[:_MOST_PLANS_NAMED]:
        lines.append(
            f"- {each.title}{f', page {each.page}' * bool(each.page)}: a plan that you are not shown"
        )
    if any(file.fate is Fate.UNREAD and not file.is_named for file in account.files):
        lines.append(
            "- One or more other files could not be read, and are not named since they may be private."
        )
    if any(file.fate is Fate.PRIVATE for file in account.files):
        lines.append(
            "- Residents' comments, forms or weekly lists were left out, since they name private people."
        )
    if lines:
        yield "These are on the file. Do not call them missing: they may hold what the extracts lack."
        yield from lines


def _order(amendment: Amendment) -> str:
    later, earlier = amendment.later.title, amendment.earlier.title
    if amendment.amends:
        return f'- "{later}" is later than "{earlier}", and amends it: where they differ, the later holds.'
    return f'- "{later}" is later than "{earlier}".'
