"""Whether a cited number, and the name given for it, are those that an extract holds."""

import re

from reviewchain.review.checks.citations.holdings import Held, Holdings
from reviewchain.review.checks.citations.locators import Locator
from reviewchain.review.checks.titles import (
    difference,
    key_of,
)

_LOCAL_PLAN = re.compile(r"Local Plan|Core Strategy")


def is_peer(cited: Locator, seen: Locator) -> bool:
    is_same_sort = seen.kind == cited.kind or (
        seen.kind is None and "." in seen.number and "." in cited.number
    )
    return is_same_sort and seen.letters == cited.letters and bool(seen.number and cited.number)


def size_of(locator: Locator) -> float:
    return sum(int(part) / 100**depth for depth, part in enumerate(locator.number.split(".")))


def are_alike(one: str, other: str) -> bool:
    return difference(key_of(one), key_of(other)) is not None


def names_a_rival(text: Holdings, name: str) -> bool:
    """Whether the text says that it is of another council's plan, or of another edition."""
    names = [each.text for each in text.names]
    if key_of(name).edition:
        rivals = [each for each in names if key_of(each).edition]
    else:
        rivals = [each for each in names if _LOCAL_PLAN.search(each) and _LOCAL_PLAN.search(name)]
    if text.opening_name:
        rivals.append(text.opening_name)
    return bool(rivals) and not any(are_alike(each, name) for each in rivals)


def is_same(cited: Locator, held: Held, text: Holdings) -> bool:
    seen = held.locator
    is_whole = "." not in cited.number
    # "11.2.3" shows that 11.2 was supplied, and "11.2" that chapter 11 was; but not paragraph 11.
    has_parts = not is_whole or cited.kind == "section" or bool(cited.letters)
    is_part = has_parts and seen.number.startswith(f"{cited.number}.")
    if cited.letters != seen.letters or not (is_part or seen.number == cited.number):
        return False
    # Table C3 is not the use class C3, nor Policy C3.
    if cited.letters and held.end and cited.kind in ("table", "figure"):
        return cited.kind == seen.kind
    if cited.letters or cited.kind == seen.kind or cited.kind is None:
        return True
    if seen.kind is None and held.is_cited:
        return True  # A bare `section_ref`
    if is_whole and not is_part:
        # A line "3." in an application is an item of its own list, and no paragraph of policy.
        return seen.kind is None and cited.kind in ("paragraph", "section") and text.extract.is_policy
    # Paragraph 11.2 is often called section 11.2, but neither is Table 11.2.
    return not {cited.kind, seen.kind} & {"table", "figure", "appendix"}
