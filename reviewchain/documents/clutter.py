"""Files that come along with downloads and are no documents. They are passed over in silence."""

from collections.abc import Collection
from pathlib import PurePosixPath

from reviewchain.documents.lines import LAYOUT

_NAMES = set(LAYOUT["clutter"]["names"])
_BEGINNINGS, _ENDINGS = tuple(LAYOUT["clutter"]["beginnings"]), tuple(LAYOUT["clutter"]["endings"])


def without_clutter(names: Collection[str]) -> list[str]:
    """Of a folder's entries, or of all the paths in an archive."""
    paths = [PurePosixPath(name.lower()) for name in names]
    # A saved page's pictures and scripts, and the folder of a review
    folders = {path.with_name(f"{path.stem}_files") for path in paths if path.suffix in (".html", ".htm")}
    folders |= {path.parent for path in paths if path.name == "review.json" and path.parent.name}
    return [
        name
        for name, path in zip(names, paths, strict=True)
        if not any(map(_is_clutter, path.parts)) and folders.isdisjoint((path, *path.parents))
    ]


def _is_clutter(name: str) -> bool:
    return name in _NAMES or name.startswith(_BEGINNINGS) or name.endswith(_ENDINGS)
