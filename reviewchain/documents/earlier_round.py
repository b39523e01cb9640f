"""An earlier review's folder, which is only read, and which documents have changed since that review."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from pydantic import ValidationError

from reviewchain.documents.masking import masked
from reviewchain.documents.options import PathName
from reviewchain.documents.revisions import family_of
from reviewchain.documents.shelf import ShelvedFile
from reviewchain.documents.titles import says_nothing
from reviewchain.documents.vocabulary import words_of
from reviewchain.files import MAX_REQUEST_FILE_BYTES, read_json, read_request
from reviewchain.schemas.account import Account
from reviewchain.schemas.earlier import Earlier
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.request_limits import MAX_DOCUMENTS
from reviewchain.schemas.request_problems import list_problems
from reviewchain.schemas.request_values import file_name

_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")
# Each document is compared with each of the last round's.
_family = lru_cache(maxsize=2 * MAX_DOCUMENTS)(family_of)


@dataclass(frozen=True)
class _Known:
    """A document, as far as the earlier review's folder tells of it."""

    title: str
    name: str
    sha256: str | None
    # What was sent of it. Release 0.2 kept no digests, so only these can show a change.
    passages: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class EarlierRound:
    reference: str
    address: str | None
    # It does not yet say which documents have changed.
    earlier: Earlier
    # None if the folder has neither files.json nor request.json
    documents: list[_Known] | None

    def mark_changed(self, files: Sequence[ShelvedFile]) -> None:
        new, changed, _ = self._compare([file for file in files if file.is_kept and not file.is_policy])
        for file in new + changed:
            file.is_changed = True

    def with_changes(self, named: Sequence[ShelvedFile]) -> Earlier:
        """The request's `earlier`. `named` are the files that the request may name."""
        fields = ("new_documents", "changed_documents", "gone_documents")
        titles = (sorted(each.title for each in group) for group in self._compare(named))
        return self.earlier.model_copy(update=dict(zip(fields, titles, strict=True)))

    def _compare(
        self, files: Sequence[ShelvedFile]
    ) -> tuple[list[ShelvedFile], list[ShelvedFile], list[_Known]]:
        """The new, the changed and the gone."""
        if self.documents is None:
            return [], [], []
        new, gone, changed = list(files), list(self.documents), []
        # The surest test goes first. A file that was only renamed is the same document.
        for is_version in (_is_same_file, _has_same_name, _is_revision):
            for file in list(new):
                if known := next((each for each in gone if is_version(each, file)), None):
                    new.remove(file)
                    gone.remove(known)
                    changed += [file] * _differs(known, file)
        return new, changed, gone


def read_earlier(name: PathName) -> EarlierRound:
    """`name` is a review's folder or its review.json. Raises `InputError`."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for an unknown user)
    path = path / "review.json" if os.path.isdir(path) else path  # noqa: PTH112 (Path's raises if too long)
    if not os.path.isfile(path) or path.suffix.lower() != ".json":  # noqa: PTH113
        held = sorted(str(each.parent) for each in path.parent.glob("*/review.json"))
        message = f"--earlier {name} holds no review.json. Name a review's own folder, such as out/rev_1a2b."
        raise InputError(ErrorCode.UNREADABLE_FILE, message, held[:10])
    record = read_json(path, limit=MAX_REQUEST_FILE_BYTES)
    if (
        not isinstance(record, dict)
        or not isinstance(record.get("application"), dict)
        or "review" not in record
    ):
        raise InputError(ErrorCode.UNREADABLE_FILE, f"{path} is not a review. Give one that `run` wrote.")
    beside = path.with_name("request.json")
    request = read_request(beside) if beside.exists() else None
    try:
        earlier = Earlier.model_validate(record | {"notes": request and _all_notes(request)})
    except ValidationError as error:
        message = f"{path} is not a valid review. Correct these fields:"
        raise InputError(ErrorCode.UNREADABLE_FILE, message, list_problems(error, record)) from None
    reference, address = str(record.get("application_ref")), record["application"].get("address")
    return EarlierRound(reference, address, earlier, _documents(path.parent, request))


def _all_notes(request: ReviewRequest) -> str | None:
    """Notes pass from round to round."""
    before = request.earlier.notes_beside(request.notes) if request.earlier else None
    return "\n".join(filter(None, [before, request.notes])) or None


def _documents(folder: Path, request: ReviewRequest | None) -> list[_Known] | None:
    with suppress(OSError, ValueError):
        files = Account.model_validate_json((folder / "files.json").read_bytes()).files
        named = (file for file in files if file.is_named and not file.is_policy)
        return [_Known(file.title, _name(file.name), file.sha256) for file in named]
    if request is None:
        return None
    chunks = defaultdict(list)
    for chunk in request.evidence:
        if chunk.source != "policy" and chunk.metadata.source_file:
            chunks[file_name(chunk.metadata.source_file)].append(chunk)
    listed = [(each.title, each.file_name) for each in request.documents] or [(n, n) for n in chunks]
    return [
        _Known(
            title,
            name,
            next((chunk.metadata.source_sha256 for chunk in chunks[name]), None),
            [chunk.text for chunk in chunks[name]],
        )
        for title, name in listed
    ]


@lru_cache(maxsize=2 * MAX_DOCUMENTS)
def _name(path: str) -> str:
    """As a request has it, but without its folder, which may have been renamed."""
    return file_name(masked(path))


def _is_same_file(known: _Known, file: ShelvedFile) -> bool:
    return known.sha256 is not None and known.sha256 == file.sha256


def _has_same_name(known: _Known, file: ShelvedFile) -> bool:
    return known.name == _name(file.found.name)


def _is_revision(known: _Known, file: ShelvedFile) -> bool:
    """Such as "Site Plan Rev B" of "Site Plan"."""
    return _family(known.title) == _family(file.title) and not says_nothing(file.title)


def _differs(known: _Known, file: ShelvedFile) -> bool:
    if known.sha256:
        return known.sha256 != file.sha256
    if not _has_same_name(known, file):
        return True
    now = words_of(masked("\n".join(line.text for line in file.lines)))
    sentences = (each for passage in known.passages for each in _SENTENCE_END.split(passage))
    # That release read a PDF's tables and page breaks otherwise, so whole passages would always differ.
    sent = [words_of(each) for each in sentences if each.endswith(".") or "|" in each]
    figures = {pair for words in sent for pair in pairwise(words) if any(map(str.isdigit, pair))}
    return not (figures <= set(pairwise(now)) and set().union(*sent) <= set(now))
