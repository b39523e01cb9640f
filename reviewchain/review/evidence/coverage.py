"""What the sender is told of how much of a request reached the model."""

import re
from collections.abc import Mapping, Sequence

from pydantic import NonNegativeInt, TypeAdapter, ValidationError

from reviewchain.schemas.evidence import EVIDENCE_TRIMMED, Extract
from reviewchain.schemas.warning import PICTURES_NOT_SEEN, JobWarning
from reviewchain.text.tokens import shorten

POLICY_UNNAMED = "policy_unnamed"

# In tokens
LONGEST_LABEL = 100
_COUNT = TypeAdapter(NonNegativeInt)


def documents_analysed(metadata: Mapping[str, object], sent: int) -> int:
    """The request's own count stands, if it is a count: a host's API fails on any other value."""
    own = metadata.get("documents_analysed")
    try:
        return sent if isinstance(own, bool) else _COUNT.validate_python(own)
    except ValidationError:
        return sent


def trimmed_warning(
    texts: Sequence[str], kept: Sequence[str], dropped: Sequence[str], token_budget: int
) -> JobWarning:
    """`dropped` has the titles of the documents, policies and context blocks that lost all their text."""
    shortened = len(set(kept) - set(texts))
    message = (
        f"The evidence was trimmed to fit the input budget of {token_budget:,} tokens: "
        f"of {len(texts):,} passages, {len(texts) - len(kept):,} were left out and {shortened:,} shortened."
    )
    if dropped:
        titles = ", ".join(f'"{shorten(" ".join(title.split()), LONGEST_LABEL)}"' for title in dropped)
        message += f" Left out whole: {titles}."
    return JobWarning(code=EVIDENCE_TRIMMED, message=message)


def unseen_pictures_warning(titles: Sequence[str], total: int, token_budget: int) -> JobWarning:
    named = ", ".join(f'"{title}"' for title in titles)
    message = (
        f"Of {total} pictures, {len(titles)} did not fit the input budget of {token_budget:,} tokens, "
        f"so the model did not see: {named}."
    )
    return JobWarning(code=PICTURES_NOT_SEEN, message=message)


def budget_stated(warning: JobWarning) -> int | None:
    """Release 0.2 recorded a trimmed review's budget only in the words of this warning."""
    found = re.search(r"input budget of (\d[\d,]*) tokens", warning.message)
    return int(found[1].replace(",", "")) if found else None


def unnamed_policy_warnings(extracts: Sequence[Extract]) -> list[JobWarning]:
    policy = [extract for extract in extracts if extract.is_policy]
    if not (unnamed := sum(not extract.document for extract in policy)):
        return []
    message = (
        f"Policy extracts with no name: {unnamed:,} of {len(policy):,}. The model cannot tell what to "
        "cite for them. Pass each hit of the policy search whole, or give the policy's name as "
        "`metadata.source` and its section as `metadata.section_ref`."
    )
    return [JobWarning(code=POLICY_UNNAMED, message=message)]
