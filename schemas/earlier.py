"""A request's `earlier`: the last round's review, and what has changed since. A stored result is one."""

from collections.abc import Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from reviewchain.schemas.assessment import Outcome, as_corrected
from reviewchain.schemas.request_values import OptionalText, Text, as_mapping, kind_of

_Item = TypeVar("_Item")


def _list(value: object) -> object:
    if value is not None and not isinstance(value, list | tuple):
        raise ValueError(f"is {kind_of(value)}; give a list in square brackets")
    return value or []


_List = Annotated[list[_Item], BeforeValidator(_list)]


def _plain(value: object) -> Any:
    return value.model_dump() if isinstance(value, BaseModel) else as_mapping(value)


class _Part(BaseModel):
    model_config = ConfigDict(revalidate_instances="always", hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _take_model(cls, value: object) -> object:
        return _plain(value)


class EarlierAspect(_Part):
    name: Text
    rating: Text
    key_issue: Text = ""
    analysis: OptionalText = None
    detail: OptionalText = None


class EarlierRow(_Part):
    requirement: Text
    policy_source: Text = ""
    compliant: bool = False
    outcome: Outcome | None = None
    notes: OptionalText = None
    outcome_as_saved: Outcome | None = Field(default=None, exclude=True)

    @model_validator(mode="after")
    def _follow_the_correction(self) -> Self:
        self.compliant, self.outcome = as_corrected(self.compliant, self.outcome, self.outcome_as_saved)
        self.outcome_as_saved = None
        return self


class EarlierFollowUp(_Part):
    request_text: Text = ""
    outcome: OptionalText = None
    notes: Text = ""


class EarlierFinding(_Part):
    """It is not sent to the model."""

    kind: Text
    where: Text = ""
    text: Text
    message: Text = ""
    accepted: bool = False
    code: OptionalText = None
    context: OptionalText = Field(default=None, description="The sentence that holds the words.")
    sources: _List[Text] = Field(default=[], description="The sentences that were named for the words.")


class EarlierReview(_Part):
    """The `review` of a stored result, with any corrections. Its other keys are ignored."""

    overall_rating: OptionalText = None
    summary: OptionalText = None
    aspects: _List[EarlierAspect] = []
    policy_compliance: _List[EarlierRow] = []
    recommendations: _List[Text] = Field(default=[], description="Each one is followed up.")
    suggested_conditions: _List[Text] = []
    follow_up: _List[EarlierFollowUp] = []
    fallback_text: OptionalText = None
    findings: _List[EarlierFinding] = []

    @model_validator(mode="before")
    @classmethod
    def _give_findings_their_sources(cls, value: object) -> object:
        review = _plain(value)
        if not isinstance(review, Mapping):
            return review
        findings, sources = review.get("findings"), review.get("sources")
        if not (isinstance(findings, list) and isinstance(sources, list)):
            return review
        named: dict[str, list[Mapping[str, Any]]] = {}
        for source in sources:
            if isinstance(source, Mapping) and source.get("kind") != "unknown":
                named.setdefault(str(source.get("where")), []).append(source)
        return {**review, "findings": [_with_sources(each, named) for each in findings]}


def _with_sources(finding: object, named: Mapping[str, list[Mapping[str, Any]]]) -> object:
    if not isinstance(finding, Mapping):
        return finding
    # A caret marks the doubted words in their sentence.
    words, sentence = str(finding.get("text")), str(finding.get("context") or "").replace("‸", "")
    own = [
        source
        for source in named.get(str(finding.get("where")), ())
        if all(_overlap(each, str(source.get("statement"))) for each in (words, sentence))
    ]
    # A redrawn plan keeps its title, so only its file's digest shows that it is the one that was looked at.
    digests = [source.get("source_sha256") for source in own if source.get("kind") == "picture"]
    is_known = all(digests) and (digests or finding.get("kind") != "picture")
    sources = sorted({*(str(source.get("text")) for source in own), *map(str, digests)})
    return {**finding, "sources": sources} | ({} if is_known else {"accepted": False})


def _overlap(one: str, other: str) -> bool:
    return one in other or other in one


class Earlier(_Part):
    """The last round. A stored result can be given whole, with or without the other keys."""

    review_id: OptionalText = None
    review: EarlierReview
    notes: OptionalText = Field(default=None, description="The group's notes for that round.")
    new_documents: _List[Text] = Field(default=[], description="Titles, as in `documents`.")
    changed_documents: _List[Text] = []
    gone_documents: _List[Text] = []

    def changes(self) -> list[str]:
        """A line for each document that is not as it was."""
        groups = {"New": self.new_documents, "Changed": self.changed_documents, "Gone": self.gone_documents}
        return [f"{change}: {title}" for change, titles in groups.items() for title in titles]

    def notes_beside(self, later: str | None) -> str:
        """Its notes, without the lines that the later notes repeat."""
        repeated = set(map(str.strip, (later or "").splitlines())) - {""}
        kept = (line for line in (self.notes or "").splitlines() if line.strip() not in repeated)
        return "\n".join(kept).strip()
