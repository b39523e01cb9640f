"""A review as one accepted reply left it. It is saved beside that reply, for the later steps."""

from pydantic import BaseModel, field_validator

from reviewchain.schemas.assessment import with_distinct_ids
from reviewchain.schemas.evidence import EvidenceSent
from reviewchain.schemas.review import Review
from reviewchain.schemas.warning import JobWarning


class Draft(BaseModel):
    review: Review
    warnings: list[JobWarning]
    documents_analysed: int
    evidence_chunks_used: int
    # None in a draft that release 0.2 saved
    evidence_sent: EvidenceSent | None = None

    @field_validator("review")
    @classmethod
    def _workings_have_ids(cls, review: Review) -> Review:
        """Release 0.2 gave them none, and the report call names them."""
        return review.model_copy(update={"workings": with_distinct_ids(review.workings)})
