# The public names. `__init__.py` reads this list too.

from reviewchain.client import AsyncClient as AsyncClient
from reviewchain.client import Client as Client
from reviewchain.gathering import gather as gather
from reviewchain.schemas.errors import InputError as InputError
from reviewchain.schemas.errors import JobError as JobError
from reviewchain.schemas.errors import ReplyError as ReplyError
from reviewchain.schemas.errors import ReviewchainError as ReviewchainError
from reviewchain.schemas.errors import SetupError as SetupError
from reviewchain.schemas.errors import WaitTimeout as WaitTimeout
from reviewchain.schemas.request import ReviewRequest as ReviewRequest
from reviewchain.schemas.review import ReviewResult as ReviewResult
from reviewchain.schemas.status import JobStatus as JobStatus
from reviewchain.schemas.summary import Summary as Summary
from reviewchain.schemas.verdict import MergeResult as MergeResult
from reviewchain.summary.pages import article_text as article_text
from reviewchain.summary.shaping import shape_summary as shape_summary
from reviewchain.summary.shaping import (
    validate_and_shape_summary as validate_and_shape_summary,
)
from reviewchain.verdict import merge_verdict as merge_verdict
from reviewchain.verdict.steps import extract_resolutions as extract_resolutions
from reviewchain.verdict.steps import extract_suggestions as extract_suggestions
from reviewchain.verdict.steps import finalize_draft_after_approval as finalize_draft_after_approval
from reviewchain.verdict.steps import incorporate_suggestions as incorporate_suggestions
from reviewchain.verdict.steps import parse_verdict as parse_verdict
from reviewchain.verdict.steps import update_draft_with_resolutions as update_draft_with_resolutions
