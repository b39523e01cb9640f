"""Whether the reports on disk are what their review's JSON renders to."""

import difflib
import re

from reviewchain.files import MAX_REQUEST_FILE_BYTES, read_text
from reviewchain.report.declaration import TOOL
from reviewchain.workspace.saved_review import SavedReview

# A page's styles, and its lines about who sent it, are not made from the JSON. Earlier releases had others.
_STYLES_AND_SENDER = re.compile(
    r'^(?:<style>.*?</style>|<p class="sender">.*?</p>|<footer class="imprint">.*?</footer>)\r?\n',
    re.MULTILINE | re.DOTALL,
)


def differences(review: SavedReview) -> dict[str, list[str]]:
    """For `full_markdown`, and the .md and .html beside it, the lines that differ: - found, + wanted."""
    formats = review.formats
    diffs = {
        f"{review.path} (review.full_markdown)": _diff(review.result.review.full_markdown, formats.markdown)
    }
    wanted = {".md": formats.markdown, ".html": formats.renderer.render(review.result, "html")}
    for suffix in wanted if str(review.path) != "-" else ():
        if (path := review.path.with_suffix(suffix)).is_file():
            found = read_text(path, limit=MAX_REQUEST_FILE_BYTES) if path.stat().st_size else ""
            texts = [found, wanted[suffix]]
            if suffix == ".html" and TOOL not in found:
                texts = [_STYLES_AND_SENDER.sub("", text) for text in texts]
            diffs[str(path)] = _diff(*texts)
    return diffs


def _diff(found: str, wanted: str) -> list[str]:
    lines = difflib.unified_diff(found.rstrip().splitlines(), wanted.rstrip().splitlines(), n=0, lineterm="")
    return [line for line in list(lines)[2:] if not line.startswith("@@")]
