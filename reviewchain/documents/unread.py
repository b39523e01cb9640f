"""Why a file gave no text, as the report says it and with what the user can do."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from reviewchain.schemas.request import ContextBlock


class Reason(Enum):
    NO_TEXT = "little or no text, as in a drawing or a scan", "Look at it yourself."
    PARTLY_SCANNED = "most pages have no text, and only the others were read", "Look at it yourself."
    DAMAGED = "cut off or damaged", "Download it again."
    EMPTY = "an empty file", "Download it again."
    WEB_PAGE = "a web page was saved in place of the document", "Download it again."
    PASSWORD = "locked with a password", "Ask the council for an open copy."
    OLD_WORD = "an old Word file that cannot be read truly", "Save it as .docx or PDF."
    ARCHIVE = "an archive that was not unpacked", "Unpack it into the folder."
    UNKNOWN_TYPE = "an unknown type of file", "Save it as PDF, Word or text."
    NOT_TEXT = "not text, or in an unknown encoding", "Save it as UTF-8."
    TOO_LARGE = "too large", "Split it."
    NO_ACCESS = "could not be opened", "Check its permissions, or where its link leads."

    def __init__(self, words: str, remedy: str) -> None:
        self.words = words
        self.remedy = remedy


class Unreadable(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


@dataclass(frozen=True)
class Unread:
    file: str
    title: str
    reason: Reason
    is_policy: bool

    def __str__(self) -> str:
        return f"{self.file}: {self.reason.words}. {self.reason.remedy}"


def unread_block(unread: Sequence[Unread]) -> ContextBlock:
    """Tells the model and the report's reader that these exist, so that neither takes them for missing."""
    lines = ["These documents could not be read for this review, so it does not describe what they show.", ""]
    for reason in Reason:
        if titles := [each.title + " (policy)" * each.is_policy for each in unread if each.reason is reason]:
            lines.append(f"- {reason.words[0].upper()}{reason.words[1:]}: {'; '.join(titles)}")
    return ContextBlock(title="Documents that could not be read", text="\n".join(lines), show=True)
