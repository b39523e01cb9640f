"""From a folder of downloads to a request, with no model call and no Redis."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from reviewchain.documents.choosing import Choice, choose
from reviewchain.documents.folder import Found, find_files
from reviewchain.documents.limits import MAX_POSITIONS_CHARACTERS
from reviewchain.documents.options import (
    FEWEST_CHARACTERS,
    MOST_CHARACTERS,
    GatherOptions,
    PathName,
)
from reviewchain.documents.paragraphs import paragraphs_of
from reviewchain.documents.reading import read_document
from reviewchain.documents.shelf import Shelf
from reviewchain.documents.unread import Reason, Unread, Unreadable, unread_block
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.request import ContextBlock, ReviewRequest, parse_request
from reviewchain.schemas.request_values import clean_reference

# Told the file that is being read, and how many of how many files are done
OnProgress = Callable[[str, float, int], None]

# It gives no number, so that one more neighbour's comment does not make a new request to pay for.
_PRIVATE_BLOCK = ContextBlock(
    title="Left out on purpose",
    text="The file also holds neighbours' comments, forms or weekly lists. They were left out unread, "
    "since they name private people. Do not call them missing.",
)


@dataclass(frozen=True)
class Gathered:
    request: ReviewRequest
    application: Shelf
    policies: Shelf

    @property
    def unread(self) -> list[Unread]:
        return _unread(self.application, self.policies)


def gather_files(
    names: Sequence[PathName], options: GatherOptions, on_progress: OnProgress = lambda *_: None
) -> Gathered:
    """The request, and what became of each file. Bad input is refused before the slow reading."""
    reference = _checked_reference(options)
    positions = None if options.positions is None else _read_positions(_path(options.positions))
    paths = [_path(name) for name in names]
    policy_paths = _policy_paths(paths, options.policies)
    apart = [_path(options.positions)] if options.positions else []
    files = find_files(paths, apart_from=[*policy_paths, *apart])
    policy_files = find_files(policy_paths, apart_from=[*paths, *apart])
    begun: dict[Path, None] = {}

    def on_page(file: Found, page: int, pages: int) -> None:
        begun[file.path] = None
        on_progress(file.name, len(begun) - 1 + page / pages, len(files) + len(policy_files))

    application = Shelf(reference, is_policy=False, include_private=options.include_private)
    application.fill(files, on_page)
    if not any(each.passages for each in application.documents):
        raise _nothing_readable(paths, application)
    policies = Shelf(reference, is_policy=True, include_private=True)
    policies.fill(policy_files, on_page)

    own, policy = choose(application.documents, policies.documents, options.max_characters, options.proposal)
    unread = _unread(application, policies)
    titles = {each.file: each.title for each in application.documents}
    titles |= {each.file: each.title for each in application.unread}
    request = {
        "application": {"reference": reference, "address": options.address, "proposal": options.proposal},
        "evidence": [*map(_application_chunk, own), *map(_policy_chunk, policy)],
        "documents": [{"title": title, "file_path": file} for file, title in titles.items()],
        "context": [unread_block(unread)] * bool(unread) + [_PRIVATE_BLOCK] * bool(application.private),
        "positions": positions,
    }
    return Gathered(parse_request(request), application, policies)


def _path(name: PathName) -> Path:
    if not os.fspath(name):
        raise InputError(ErrorCode.UNREADABLE_FILE, "A path is blank. Name a folder or a file.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's would raise for Word's "~$draft.docx")


def _checked_reference(options: GatherOptions) -> str:
    if not FEWEST_CHARACTERS <= options.max_characters <= MOST_CHARACTERS:
        message = f"--max-characters must be from {FEWEST_CHARACTERS} to {MOST_CHARACTERS}."
        raise InputError(ErrorCode.INVALID_REQUEST, message)
    try:
        return clean_reference(options.reference)
    except ValueError as error:
        raise InputError(ErrorCode.INVALID_REQUEST, f"The reference {error}.") from None


def _policy_paths(paths: Sequence[Path], named: PathName | None) -> list[Path]:
    """A subfolder called `policies` is never the applicant's evidence, whatever other folder is named."""
    within = [each for path in paths for each in sorted(path.glob("[Pp]olicies")) if each.is_dir()]
    found = [*([] if named is None else [_path(named)]), *within]
    return list({os.path.realpath(path): path for path in found}.values())


def _read_positions(path: Path) -> str:
    if not path.is_file():
        raise InputError(ErrorCode.UNREADABLE_FILE, f"{path} is not a file. Check the path of the positions.")
    try:
        text = "\n".join(each.text for each in paragraphs_of(read_document(path).lines))
        if not text:
            raise Unreadable(Reason.NO_TEXT)
    except Unreadable as error:
        message = f"The positions in {path} cannot be read: {error.reason.words}. {error.reason.remedy}"
        raise InputError(ErrorCode.UNREADABLE_FILE, message) from None
    if len(text) > MAX_POSITIONS_CHARACTERS:
        message = f"The positions in {path} are over {MAX_POSITIONS_CHARACTERS:,} characters. Shorten them."
        raise InputError(ErrorCode.REQUEST_TOO_LARGE, message)
    return text


def _unread(*shelves: Shelf) -> list[Unread]:
    return [each for shelf in shelves for each in sorted(shelf.unread, key=lambda each: each.file)]


def _nothing_readable(paths: Sequence[Path], shelf: Shelf) -> InputError:
    problems = list(map(str, _unread(shelf)))
    problems += [f"{file}: left out as private. --include-private reads it." for file in shelf.private]
    message = f"No document in {', '.join(map(str, paths))} gave any text, so there is nothing to rate."
    return InputError(ErrorCode.NO_EVIDENCE, message, problems)


def _application_chunk(choice: Choice) -> dict[str, object]:
    metadata = {"source_file": choice.document.file, "page_numbers": choice.pages}
    return {"source": "application", "text": choice.text, "query": choice.aspect, "metadata": metadata}


def _policy_chunk(choice: Choice) -> dict[str, object]:
    metadata = {
        "source_file": choice.document.file,
        "page_numbers": choice.pages,
        "source_title": choice.document.title,
        "section_ref": choice.section,
    }
    return {"source": "policy", "text": choice.text, "query": choice.aspect, "metadata": metadata}
