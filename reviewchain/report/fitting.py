"""Fits a response to a portal's box, by leaving out whole items."""

from collections.abc import Callable
from itertools import chain

from reviewchain.report.response import Item, Response
from reviewchain.report.view import ResponseView
from reviewchain.schemas.errors import ErrorCode, SetupError

# Numbered lists, which lose their last items and not some from the middle
_LISTS = ("requests", "conditions")


def fitted(response: Response, as_text: Callable[[ResponseView], str], limit: int) -> ResponseView:
    """Raises SetupError if what every response must say is over the limit."""

    def fits(items: list[Item]) -> bool:
        return portal_length(as_text(response.view(items))) <= limit

    tiers = response.tiers()
    if fits(everything := list(chain.from_iterable(tiers))):
        return response.view(everything)
    if (least := portal_length(as_text(response.view([])))) > limit:
        message = (
            f"The response's position, notices and declaration alone take {least:,} characters, "
            f"and the limit is {limit:,}. Raise --max-characters or REVIEWCHAIN_RESPONSE_CHARACTERS."
        )
        raise SetupError(ErrorCode.MISCONFIGURED, message)
    kept: list[Item] = []
    short: set[str] = set()
    for tier in tiers:
        for item in tier:
            if item[0] in short and item[0] in _LISTS:
                continue
            if fits([*kept, item]):
                kept.append(item)
            # An item that is too long even by itself does not keep the others out.
            elif fits([item]):
                short.add(item[0])
        if short:
            break
    return response.view(kept)


def portal_length(text: str) -> int:
    """As the strictest form counts: in UTF-16 units, with two for a line break."""
    return len(text.encode("utf-16-le", "replace")) // 2 + text.count("\n")
