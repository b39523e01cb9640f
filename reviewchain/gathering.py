"""`reviewchain.gather`: the library's gathering, with the default that the settings give it."""

import os
from collections.abc import Sequence
from dataclasses import replace

from reviewchain.documents.gathering import gather_files
from reviewchain.documents.options import (
    DEFAULT_CHARACTERS,
    DEFAULT_PICTURES,
    DEFAULT_SCANNED_PAGES,
    GatherOptions,
    PathName,
    picture_named,
)
from reviewchain.schemas.request import ReviewRequest
from reviewchain.worker.settings import load_settings


def gather(
    folder: PathName | Sequence[PathName],
    reference: str,
    *,
    policies: PathName | None = None,
    positions: PathName | None = None,
    address: str | None = None,
    proposal: str | None = None,
    max_characters: int = DEFAULT_CHARACTERS,
    include_private: bool = False,
    include: PathName | Sequence[PathName] = (),
    exclude: PathName | Sequence[PathName] = (),
    max_scanned_pages: int = DEFAULT_SCANNED_PAGES,
    max_pictures: int = DEFAULT_PICTURES,
    exclude_pictures: PathName | Sequence[PathName] = (),
    notes: PathName | None = None,
    earlier: PathName | None = None,
) -> ReviewRequest:
    """The request for a folder, a file, or a list of either. The same files always give the same request.

    `policies` is a folder or a file, by default `REVIEWCHAIN_POLICY_DIR`; `positions` and `notes` are
    files, and `earlier` is the folder of the last round's review.
    Raises `InputError`, or `SetupError` if a file needs the `documents` extra and it is missing.
    """
    options = GatherOptions(
        reference,
        policies=policies,
        positions=positions,
        address=address,
        proposal=proposal,
        max_characters=max_characters,
        include_private=include_private,
        include=_listed(include),
        exclude=_listed(exclude),
        max_scanned_pages=max_scanned_pages,
        max_pictures=max_pictures,
        exclude_pictures=tuple(map(picture_named, _listed(exclude_pictures))),
        notes=notes,
        earlier=earlier,
    )
    return gather_files(_listed(folder), with_default_policies(options)).request


def with_default_policies(options: GatherOptions) -> GatherOptions:
    """`REVIEWCHAIN_POLICY_DIR` stands in where the user has named no policies."""
    if options.policies is not None:
        return options
    # Gathering uses no URL or key, so a malformed one in the environment must not stop it.
    unused = {"redis_url": "redis://unused", "broker_url": None, "result_backend": None, "api_key": None}
    return replace(options, policies=load_settings(**unused, base_url="http://unused").policy_dir)


def _listed(paths: PathName | Sequence[PathName] | None) -> tuple[PathName, ...]:
    return (paths,) if isinstance(paths, str | os.PathLike) else tuple(paths or ())
