"""How large a picture is sent, and how a large sheet is cut into parts."""

import math

from reviewchain.documents.layout.geometry import Box
from reviewchain.documents.plans.plan import Plan
from reviewchain.schemas.image_files import PATCH_PIXELS, SEEN_SIDE, SEEN_TOKENS

# Of the sheet's side, so that a label on a cut is whole in one part
_OVERLAP = 0.04
# A sheet is worth cutting if it would be sent at less than this share of the scale that its lettering needs.
_TOO_SMALL = 0.7
# The longer side of A3, and a little more
A3_POINTS = 1_250


def scale_for(plan: Plan, box: Box) -> float:
    """No larger than its lettering needs, nor than the API would leave it."""
    for side in range(SEEN_SIDE - 1, 0, -1):
        scale = side / max(box.width, box.height)
        patches = (math.ceil((each * scale + 1) / PATCH_PIXELS) for each in (box.width, box.height))
        if math.prod(patches) <= SEEN_TOKENS:
            break
    return min(scale, plan.scale)


def needs_parts(plan: Plan) -> bool:
    is_large = plan.is_sheet and max(plan.box.width, plan.box.height) > A3_POINTS
    return is_large and scale_for(plan, plan.box) < _TOO_SMALL * plan.scale


def parts_of(box: Box, count: int) -> dict[str, Box]:
    """Two halves or four quarters, by name."""
    across, up = (0.5 + _OVERLAP) * box.width, (0.5 + _OVERLAP) * box.height
    rows = {"top": box._replace(bottom=box.top - up), "bottom": box._replace(top=box.bottom + up)}
    columns = {"left": box._replace(right=box.left + across), "right": box._replace(left=box.right - across)}
    if count == 2:
        return {f"{name} half": part for name, part in (columns if box.width > box.height else rows).items()}
    return {
        f"{row} {column} quarter": rows[row].within(columns[column]) for row in rows for column in columns
    }
