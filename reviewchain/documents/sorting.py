"""Deciding which files are evidence: not letters, earlier revisions or copies."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from reviewchain.documents import letters, revisions
from reviewchain.documents.furniture import without_furniture
from reviewchain.documents.kinds import kind_of
from reviewchain.documents.lines import Line
from reviewchain.documents.masking import masked
from reviewchain.documents.pages import PageState
from reviewchain.documents.passages import passages_of
from reviewchain.documents.people import is_address, is_name, names_a_person
from reviewchain.documents.reading import has_text
from reviewchain.documents.shelf import ShelvedFile
from reviewchain.documents.titles import says_nothing, title_on_cover
from reviewchain.documents.unread import Reason
from reviewchain.schemas.account import Fate

# A file with fewer characters than this, beside a resident's letter, only passes that letter on.
_COVERING_NOTE = 1_000
# Documents that a resident may send with a letter
_MOST_ENCLOSURES = 3


def sort_by_name(file: ShelvedFile, *, include_private: bool) -> None:
    """Leaves out a file that need not be opened."""
    if file.is_included or not file.is_kept:
        return
    if not (file.is_policy or include_private) and letters.has_private_name(file.title, file.folders):
        file.leave_out(Fate.PRIVATE, "its name is that of a letter, a form or a list of people")
    elif revisions.is_marked_superseded(file):
        file.leave_out(Fate.SUPERSEDED, "marked as superseded")


def sort_by_text(files: Sequence[ShelvedFile], *, include_private: bool) -> None:
    """Settles each file's fate, and gives those that are read their title, kind and passages."""
    holders = {file.holder for file in files}
    for file in files:
        if file.fate is Fate.READ:
            _check_text(file)
        if file.is_kept and not (file.is_policy or file.is_included or include_private):
            _check_privacy(file, has_attachments=file in holders)
    if not include_private:
        _check_covering_notes(files)
        _check_folders([file for file in files if not file.is_policy])
    for file in files:
        if file.is_kept and says_nothing(file.title):
            file.title = title_on_cover(file.title, file.lines)
    _leave_out_revisions(files)
    _leave_out_copies([file for file in files if file.is_kept])
    for is_policy in (False, True):
        _tell_titles_apart([file for file in files if file.is_named and file.is_policy == is_policy])
    for file in files:
        if file.fate is Fate.READ:
            lines = without_furniture([page.lines for page in file.pages])
            file.kind = kind_of(file.title, lines)
            file.passages = [each for each in passages_of(lines, numbered=file.is_policy) if each.has_body]


def _check_text(file: ShelvedFile) -> None:
    # A council's stamp on a scan that was not recognised does not show who wrote the scan.
    is_all_scans = file.scans and not any(
        page.state in (PageState.TEXT, PageState.RECOGNISED) for page in file.pages
    )
    is_known = file.is_policy or file.is_included or letters.may_be_named(file.title, file.folders)
    if not has_text(file.lines) or (is_all_scans and not is_known):
        file.mark_unread(Reason.NO_TEXT)
        file.why, file.remedy = next(iter(file.scan_faults.values()), (file.why, file.remedy))


def _check_privacy(file: ShelvedFile, *, has_attachments: bool) -> None:
    is_known = letters.may_be_named(file.title, file.folders)
    if file.fate is Fate.UNREAD:
        # A letter of a few words is still a letter.
        file.is_named = is_known and not (file.lines and letters.is_private(file.title, [], file.lines))
        # Such as a Word file with a scanned letter pasted in: its name would be in that picture's path.
        if has_attachments and names_a_person(file.title):
            file.leave_out(Fate.PRIVATE, "it seems to be named after a private person")
        return
    lines = file.lines
    enclosed, subjects = letters.enclosed_lines(lines)
    taken = set(map(id, enclosed + subjects))
    rest = [line for line in lines if id(line) not in taken]
    is_cover = enclosed and not is_known and (subjects or _is_brief(rest))
    if is_cover or letters.is_private(file.title, file.folders, rest):
        file.leave_out(Fate.PRIVATE, "it reads as a private person's letter, a form or a list of people")
    # A covering note is judged by what it carries.
    elif not (has_attachments or letters.shows_its_source(file.title, rest)):
        if letters.is_about_planning(rest):
            file.leave_out(Fate.PRIVATE, "nothing shows that the applicant or a public body wrote it")
        else:
            file.leave_out(Fate.UNRELATED, "none of its words has to do with planning")
    else:
        file.letter_pages = {line.page for line in enclosed}
        for page in file.pages if enclosed else ():
            page.lines = [line for line in page.lines if id(line) not in taken]


def _check_covering_notes(files: Sequence[ShelvedFile]) -> None:
    """An email that says only "see attached" is as private as the letter that it carries."""
    for file in reversed(files):
        holder = file.holder
        may_be_letter = file.fate in (Fate.PRIVATE, Fate.UNRELATED, Fate.UNREAD) and not file.is_named
        if holder and may_be_letter and holder.is_kept and not (holder.is_included or holder.is_policy):
            # An agent's email may carry a form among its reports.
            has_more = any(each.holder is holder and each.is_named for each in files)
            is_own = has_more or file.fate is not Fate.PRIVATE or not _is_brief(holder.lines)
            is_known = letters.may_be_named(holder.title, holder.folders)
            if not (is_known or (is_own and letters.shows_its_source(holder.title, holder.lines))):
                holder.leave_out(Fate.PRIVATE, "it passes on what may be a private person's letter")


def _is_brief(lines: Sequence[Line]) -> bool:
    return sum(len(line.text) for line in lines) < _COVERING_NOTE


def _check_folders(files: Sequence[ShelvedFile]) -> None:
    """A resident's folder or archive is named after them, and its name is in the path of all it holds."""
    most = min(_MOST_ENCLOSURES, sum(file.fate is Fate.READ for file in files) / 2)
    for folder in dict.fromkeys(folder for file in files for folder in file.folders):
        name = folder.removesuffix(".zip").replace("_", " ")
        inside = [file for file in files if folder in file.folders]
        has_letter = any(
            file.fate is Fate.PRIVATE or letters.has_doubtful_name("", file.folders) for file in inside
        )
        kept = [file for file in inside if file.is_kept and not file.is_included]
        # A site may be named as a person or a home is, but its folder holds more.
        is_small = sum(file.fate is Fate.READ for file in kept) <= most
        if is_small and (names_a_person(name) or (has_letter and (is_name(name) or is_address(name)))):
            for file in kept:
                file.leave_out(Fate.PRIVATE, "its folder seems to be named after a private person")


def _leave_out_revisions(files: Sequence[ShelvedFile]) -> None:
    for file in files:
        if file.is_kept and not file.is_included and revisions.is_marked_superseded(file):
            file.leave_out(Fate.SUPERSEDED, "marked as superseded")
    _follow_holders(files)
    # Editions of a policy may both be in force, so only the application's documents replace each other.
    kept = [file for file in files if file.is_kept and not file.is_policy]
    # A drawing with no text may go as a picture, even if its name is only a number.
    current = [file for file in kept if file.is_named or file.is_drawing]
    for earlier, later in revisions.replaced(current).items():
        if not earlier.is_included:
            earlier.leave_out(Fate.SUPERSEDED, f"replaced by {later.found.name}")
    _follow_holders(files)


def _follow_holders(files: Sequence[ShelvedFile]) -> None:
    """An attachment's path holds its email's name, so it cannot be sent without naming that."""
    for file in files:
        holder = file.holder
        if (
            holder
            and file.is_kept
            and not file.is_included
            and holder.fate in (Fate.PRIVATE, Fate.SUPERSEDED)
        ):
            file.leave_out(holder.fate, f"attached to {holder.found.name}")


def _leave_out_copies(files: Sequence[ShelvedFile]) -> None:
    """Of copies, the one with the more telling and the shorter name is kept."""
    first: dict[object, ShelvedFile] = {}
    for file in sorted(
        files,
        key=lambda file: (
            not file.is_named,
            not file.is_included,
            -kind_of(file.title).weight,
            len(file.found.name),
        ),
    ):
        original = first.setdefault((file.is_policy, _identity(file)), file)
        if original is not file:
            file.leave_out(Fate.COPY, f"the same as {original.found.name}")


def _identity(file: ShelvedFile) -> object:
    # Two drawings or scans may have the same stamp or title block, and no other typed words.
    if file.is_drawing or file.scans:
        return file.sha256
    if file.fate is Fate.READ:
        return hashlib.sha256(" ".join(line.text for line in file.lines if line.text).encode()).digest()
    # Failed downloads of different documents may all be the same error page.
    return file.title, file.found.size


def _tell_titles_apart(files: Sequence[ShelvedFile]) -> None:
    """By their dates if they have them, since a mere number would look like a later revision."""
    counts = Counter(file.title.casefold() for file in files)
    seen: Counter[str] = Counter()
    for file in files:
        title = masked(file.title)
        if counts[file.title.casefold()] > 1 and (date := revisions.date_of(file)):
            title = f"{title} ({date})"
        seen[title.casefold()] += 1
        file.title = title if seen[title.casefold()] == 1 else f"{title} (file {seen[title.casefold()]})"
