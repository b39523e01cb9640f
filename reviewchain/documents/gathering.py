"""From a folder of downloads to a request, with no model call and no Redis."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reviewchain.documents.accounting import account_of, context_of
from reviewchain.documents.children import Children
from reviewchain.documents.choosing import Choice, choose
from reviewchain.documents.earlier_round import EarlierRound, read_earlier
from reviewchain.documents.folder import Found, find_files, too_large
from reviewchain.documents.furniture import without_furniture
from reviewchain.documents.kinds import is_policy_folder
from reviewchain.documents.letters import may_be_named
from reviewchain.documents.limits import MAX_FILES, MAX_OWN_CHARACTERS
from reviewchain.documents.loading import OnProgress, read_files, recognise_scans
from reviewchain.documents.masking import masked
from reviewchain.documents.options import FEWEST_CHARACTERS, MOST_CHARACTERS, GatherOptions, PathName
from reviewchain.documents.paragraphs import paragraphs_of
from reviewchain.documents.passages import Passage
from reviewchain.documents.plans.asking import with_pages_apart
from reviewchain.documents.plans.choosing import FoundPlan, choose_pictures
from reviewchain.documents.revisions import amendments
from reviewchain.documents.shelf import ShelvedFile, files_called
from reviewchain.documents.sorting import sort_by_name, sort_by_text
from reviewchain.documents.titles import says_nothing
from reviewchain.documents.unread import Reason
from reviewchain.schemas.account import Account, Fate
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.request import ReviewRequest, parse_request
from reviewchain.schemas.request_limits import MAX_PICTURES
from reviewchain.schemas.request_values import clean_reference, same_reference

_MOST_OWN_SCANS = 10
_INCLUDABLE = (Fate.PRIVATE, Fate.UNRELATED, Fate.SUPERSEDED)


@dataclass(frozen=True)
class Gathered:
    request: ReviewRequest
    account: Account


def gather_files(
    names: Sequence[PathName], options: GatherOptions, on_progress: OnProgress = lambda _: None
) -> Gathered:
    """The request, and what became of each file. Bad input is refused before the slow reading."""
    reference = _checked_reference(options)
    options = with_pages_apart(options)
    paths = [_path(name) for name in names]
    last = None if options.earlier is None else _last_round(_path(options.earlier), reference)
    files = _found(paths, options, reference)
    with Children() as children:
        own = {
            name: read_whole(_path(path), children, name)
            for name, path in (("positions", options.positions), ("notes", options.notes))
            if path is not None
        }
        files = _read(files, options, children, on_progress)
        recognise_scans(
            [file for file in files if file.is_kept], options.max_scanned_pages, children, on_progress
        )
        if last and last.earlier.notes:
            _leave_out_notes(files, last.earlier.notes)
        sort_by_text(files, include_private=options.include_private)
        if last:
            last.mark_changed(files)
        plans = choose_pictures(files, options, children, on_progress)

    if not any(file.passages for file in files if not file.is_policy):
        _let_titles_stand_for(plans)
    documents = sorted(
        (file for file in files if file.passages),
        key=lambda file: (not file.is_changed, -file.kind.weight, file.title),
    )
    application = [file for file in documents if not file.is_policy]
    if not application:
        raise _nothing_readable(paths, account_of(files, []))
    listed = [file for file in files if file.is_named and not file.is_policy]
    order = list(amendments(listed))
    amended = {file for each in order for file in (each.later, each.earlier)}
    amended |= {file for file in application if file.is_changed and file.kind.is_transport}
    policies = [file for file in documents if file.is_policy]
    pictured = [(each.file, each.plan.page, each.plan.is_sheet) for each in plans if each.images]
    choices = choose(
        application, policies, options.max_characters, options.proposal, always=amended, pictured=pictured
    )
    account = account_of(files, choices, plans)
    # The proposal is not carried over, as it may be what was amended.
    address = options.address or (last and last.address)
    request = {
        "application": {"reference": reference, "address": address, "proposal": options.proposal},
        "evidence": list(map(_chunk, choices)),
        "documents": [{"title": file.title, "file_path": masked(file.found.name)} for file in listed],
        "context": context_of(account, order),
        "pictures": [_picture(each, title) for each in plans for title in each.images],
        "earlier": last and last.with_changes(listed),
        **own,
    }
    return Gathered(parse_request(request), account)


def _let_titles_stand_for(plans: Sequence[FoundPlan]) -> None:
    """A request needs some text. Where the drawings are all that there is, it gets their titles."""
    for each in (each for each in plans if each.images):
        pages = [each.plan.page] if each.plan.page else []
        each.file.passages.append(Passage(each.title, pages, is_labels=True))


def read_whole(path: Path, children: Children, what: str) -> str:
    """The text of one of the group's own files, which `what` names. Raises `InputError`."""
    if not path.is_file():
        raise InputError(ErrorCode.UNREADABLE_FILE, f"{path} is not a file. Check the path of the {what}.")
    file = ShelvedFile(Found(path, path.name, 0), path.name, [], is_policy=False, is_included=True)
    read_files([file], children, lambda _: None)
    recognise_scans([file], _MOST_OWN_SCANS, children, lambda _: None)
    text = _text_of(file)
    if file.why == Reason.EMPTY.words:
        message = f"The {what} in {path} are empty. Write them there, or leave out --{what}."
        raise InputError(ErrorCode.UNREADABLE_FILE, message)
    if not text or file.scan_faults:
        own = (file.why, file.remedy) if file.why else Reason.NO_TEXT.value
        why, remedy = next(iter(file.scan_faults.values()), own)
        raise InputError(ErrorCode.UNREADABLE_FILE, f"The {what} in {path} cannot be read: {why}. {remedy}")
    if len(text) > MAX_OWN_CHARACTERS:
        message = f"The {what} in {path} are over {MAX_OWN_CHARACTERS:,} characters. Shorten them."
        raise InputError(ErrorCode.REQUEST_TOO_LARGE, message)
    return masked(text)


def _text_of(file: ShelvedFile) -> str:
    paragraphs = paragraphs_of(without_furniture([page.lines for page in file.pages]))
    return "\n".join(each.text for each in paragraphs)


def _last_round(path: Path, reference: str) -> EarlierRound:
    last = read_earlier(path)
    if same_reference(last.reference) != same_reference(reference):
        message = f"--earlier {path} is a review of {last.reference}, not of {reference}. Check both."
        raise InputError(ErrorCode.INVALID_REQUEST, message)
    return last


def _leave_out_notes(files: Sequence[ShelvedFile], notes: str) -> None:
    """The last round's notes may still lie among the documents, and are not the applicant's."""
    for file in files:
        if not file.is_included and file.characters <= 2 * MAX_OWN_CHARACTERS:
            lines = masked(_text_of(file)).strip().splitlines()
            if lines and set(lines) <= set(notes.splitlines()):
                file.leave_out(Fate.OURS, "the group's notes for the earlier review")


def _path(name: PathName) -> Path:
    if not os.fspath(name):
        raise InputError(ErrorCode.UNREADABLE_FILE, "A path is blank. Name a folder or a file.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's would raise for Word's "~$draft.docx")


def _checked_reference(options: GatherOptions) -> str:
    if not FEWEST_CHARACTERS <= options.max_characters <= MOST_CHARACTERS:
        message = f"--max-characters must be from {FEWEST_CHARACTERS} to {MOST_CHARACTERS}."
        raise InputError(ErrorCode.INVALID_REQUEST, message)
    if options.max_scanned_pages < 0:
        raise InputError(ErrorCode.INVALID_REQUEST, "--max-scanned-pages must be 0 or more.")
    if not 0 <= options.max_pictures <= MAX_PICTURES:
        raise InputError(ErrorCode.INVALID_REQUEST, f"--max-pictures must be from 0 to {MAX_PICTURES}.")
    try:
        return clean_reference(options.reference)
    except ValueError as error:
        raise InputError(ErrorCode.INVALID_REQUEST, f"The reference {error}.") from None


def _found(paths: Sequence[Path], options: GatherOptions, reference: str) -> list[ShelvedFile]:
    """A subfolder of policies is never the applicant's evidence, whatever other folder is named."""
    named = [] if options.policies is None else [_path(options.policies)]
    apart = [_path(name) for name in (options.positions, options.notes, options.earlier) if name]
    own = find_files(paths, apart_from=[*named, *apart])
    # The name of an archive that holds everything says nothing about any one file.
    skip = int(len({found.path for found in own}) == 1 and bool(own[0].member))
    files = [ShelvedFile.of(found, reference, is_policy=False, skip=skip) for found in own]
    for file in files:
        file.is_policy = any(map(is_policy_folder, file.folders))
    policies = find_files(named, apart_from=[*paths, *apart])
    return files + [ShelvedFile.of(found, reference, is_policy=True) for found in policies]


def _read(
    found: list[ShelvedFile], options: GatherOptions, children: Children, on_progress: OnProgress
) -> list[ShelvedFile]:
    """Reads the files, then their attachments, and so on. Returns them all, each after what holds it."""
    files: list[ShelvedFile] = []
    while found:
        files += found
        if len(files) > MAX_FILES:
            raise too_large("The folder", f"{MAX_FILES:,} files")
        for file in (file for name in options.include for file in files_called(_path(name), files)):
            file.is_included = True
        for file in (file for name in options.exclude for file in files_called(_path(name), files)):
            file.leave_out(Fate.EXCLUDED, "as you asked")
        for file in found:
            sort_by_name(file, include_private=options.include_private)
        attachments = read_files([file for file in found if file.is_kept], children, on_progress)
        found = [_attached(each, holder, options) for holder, held in attachments.items() for each in held]
    for option, names in (("--include", options.include), ("--exclude", options.exclude)):
        if unknown := next((name for name in names if not files_called(_path(name), files)), None):
            message = (
                f"{option} {unknown} is none of the documents. Give its path, or its name as it was listed."
            )
            raise InputError(ErrorCode.UNREADABLE_FILE, message)
    return files


def _attached(found: Found, holder: ShelvedFile, options: GatherOptions) -> ShelvedFile:
    file = ShelvedFile.of(found, options.reference, is_policy=holder.is_policy)
    file.holder, file.folders = holder, holder.folders
    if says_nothing(file.title) and may_be_named(holder.title, []):
        file.title = f"{holder.title}, {file.title}"
    return file


def _nothing_readable(paths: Sequence[Path], account: Account) -> InputError:
    problems = [
        f"{file.name}: {file.summary}" + " --include sends it." * (file.fate in _INCLUDABLE)
        for file in account.files
        if not file.is_policy
    ]
    message = f"No document in {', '.join(map(str, paths))} gave any text, so there is nothing to rate."
    return InputError(ErrorCode.NO_EVIDENCE, message, problems)


def _picture(plan: FoundPlan, title: str) -> dict[str, object]:
    return {
        "source_file": masked(plan.file.found.name),
        "source_sha256": plan.file.sha256,
        "page": plan.plan.page,
        "title": title,
        "data": plan.images[title],
    }


def _chunk(choice: Choice) -> dict[str, object]:
    file = choice.document
    metadata = {
        "source_file": masked(file.found.name),
        "source_sha256": file.sha256,
        "page_numbers": choice.pages,
        "read_by": "ocr" if choice.recognised else None,
    }
    if file.is_policy:
        metadata |= {"source_title": file.title, "section_ref": choice.section}
    source = "policy" if file.is_policy else "application"
    return {"source": source, "text": choice.text, "query": choice.aspect, "metadata": metadata}
