"""What merging a reviewer's verdict into a draft gives."""

from typing import Literal

from pydantic import BaseModel

from reviewchain.schemas.warning import JobWarning

VerdictStatus = Literal["APPROVED", "REJECTED", "FEEDBACK"]


class ResolvedQuestion(BaseModel):
    """`question` is in the draft's wording."""

    question: str
    resolution: str


class Suggestion(BaseModel):
    """`section` is the heading of the section that it names, or null under Reviewer Suggestions."""

    content: str
    section: str | None = None


class MergeResult(BaseModel):
    """`still_open` holds the draft's open questions, and `unmatched` the answers that were not merged."""

    status: VerdictStatus
    draft: str
    resolved: list[ResolvedQuestion] = []
    suggestions: list[Suggestion] = []
    still_open: list[str] = []
    unmatched: list[str] = []
    warnings: list[JobWarning] = []

    @property
    def valid(self) -> bool:
        """Mechanical validation: Open Questions has no open question left."""
        return not self.still_open
