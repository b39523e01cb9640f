"""Why a file or a page gave no text, and what the user can do."""

from enum import Enum


class Reason(Enum):
    NO_TEXT = "little or no text, as in a drawing", "Look at it yourself."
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
    CRASHED = "its reader failed on it", "Open it, and save or print it as a new PDF."
    STALLED = "its reader made no progress", "Open it, and save or print it as a new PDF."
    SWELLED = "reading it took too much memory", "Open it, and save or print it as a new PDF."
    NOT_RECOGNISED = "a scan that could not be recognised", "Look at it yourself."
    PAST_SCAN_LIMIT = "a scan that was not recognised", "Raise --max-scanned-pages."

    def __init__(self, words: str, remedy: str) -> None:
        self.words = words
        self.remedy = remedy


class Unreadable(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason
