"""What merging a reviewer's verdict into a draft gives."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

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


class _Record(BaseModel):
    """Read as `record.status` or `record["status"]`, and made from a dict or any object with its fields."""

    model_config = ConfigDict(from_attributes=True)

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]


class Resolution(_Record):
    """An answer, before it is matched to a draft. `question` is in the verdict's words, and may be blank."""

    question: str = ""
    resolution: str
    number: int | None = None
    # The fields below say how the verdict wrote the answer, which decides how it may be matched.
    source: str = ""
    # Its place in a numbered list, which may or may not be its question's number
    place: int | None = None
    # Whether it may be matched by its position among other such answers
    in_order: bool = False
    # Whether it may hold the answers to several questions
    may_be_packed: bool = False
    # Whether it may be about something other than a question
    may_be_unrelated: bool = False
    # Whether it stays a suggestion unless it is its question's only answer
    may_be_remark: bool = False


class ParsedSuggestion(_Record):
    """`section` is a heading's number or name, where the verdict gives one apart from the text."""

    content: str
    section: str | None = None
    tier: int = 3


class ParsedVerdict(_Record):
    """`suggestions` are those of Tier 3."""

    status: VerdictStatus
    resolutions: list[Resolution] = []
    suggestions: list[ParsedSuggestion] = []
    raw_text: str = ""
