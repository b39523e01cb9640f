"""Something that was repaired, dropped or shortened on the way to a result."""

from pydantic import BaseModel, ConfigDict

PROMPT_CUT = "prompt_cut"
PICTURES_NOT_SEEN = "pictures_not_seen"


class JobWarning(BaseModel):
    model_config = ConfigDict(frozen=True)

    code: str
    message: str
