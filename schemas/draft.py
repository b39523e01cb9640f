"""A review as one accepted reply left it. It is saved beside that reply, for the later steps."""

from pydantic import BaseModel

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
    # `review.findings` holds what the checks made of it.
    is_checked: bool = False
