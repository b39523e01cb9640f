"""A drawing that the model is shown, as a request holds it."""

import base64
import operator
import re
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from reviewchain.schemas.image_files import MEDIA_TYPES, Size, media_type_of, size_of
from reviewchain.schemas.request_limits import MAX_PICTURE_SIDE, picture_name
from reviewchain.schemas.request_values import Digest, OptionalPath, Text, as_mapping, file_name, kind_of

_DATA_URL = re.compile(r"\s*data:[^,]{0,100};base64,")
_LONGEST_TITLE = 300
_TYPES = "give a JPEG, PNG, GIF or WebP"


def _page(value: object) -> int | None:
    if value is None or value == "":
        return None
    if isinstance(value, str | int | float) and (whole := re.fullmatch(r"([1-9]\d{0,5})(\.0)?", str(value))):
        return int(whole[1])
    raise ValueError("is not a page number; give a whole number from 1, or omit it")


def _base64(value: object) -> str:
    if isinstance(value, bytes | bytearray):
        # Python's b64encode gives bytes too. No image file is all ASCII.
        return value.decode() if value.isascii() else base64.b64encode(value).decode()
    if value is None or isinstance(value, str):
        return value or ""
    raise ValueError(f"is {kind_of(value)}; give the image file in base64")


class Picture(BaseModel):
    """A plan, or a part of one. The first is `[p1]` in the prompt, and `picture` 1 in `review.sources`."""

    model_config = ConfigDict(revalidate_instances="always", hide_input_in_errors=True)

    source_file: OptionalPath = None
    page: Annotated[int | None, BeforeValidator(_page, json_schema_input_type=int | str | None)] = None
    title: Text = Field(default="", description="When absent, the file's name serves.")
    media_type: Text = Field(default="", description=f"One of {', '.join(MEDIA_TYPES)}. Found when absent.")
    data: Annotated[str, BeforeValidator(_base64)] = Field(repr=False, description="The file, in base64.")
    source_sha256: Digest = Field(
        default=None, exclude_if=operator.not_, description="The digest of `source_file`, in hexadecimal."
    )

    @property
    def content(self) -> bytes:
        """The image file."""
        return base64.b64decode(self.data)

    @property
    def size(self) -> Size:
        """In pixels. `size.tokens` is what the API counts for it."""
        return size_of(self.content) or Size(1, 1)

    @model_validator(mode="before")
    @classmethod
    def _take_dataclass(cls, value: object) -> object:
        value = as_mapping(value)
        # Missing data is refused below, with the picture's name.
        return {"data": None, **value} if isinstance(value, Mapping) else value

    @model_validator(mode="after")
    def _check_image(self) -> Self:
        try:
            content = _decoded(self.data)
            self.media_type = _checked_type(content, self.media_type)
        except ValueError as error:
            raise ValueError(f"{picture_name(vars(self))} {error}") from None
        self.data = base64.b64encode(content).decode()
        title = self.title or file_name(self.source_file or "") or "Untitled drawing"
        self.title = " ".join(title.split())[:_LONGEST_TITLE].rstrip()
        return self


def _decoded(data: str) -> bytes:
    start = prefix.end() if (prefix := _DATA_URL.match(data)) else 0
    letters = "".join(data[start:].split()).rstrip("=")
    if not letters:
        raise ValueError('has no image; put the file under the key "data", in base64')
    try:
        return base64.b64decode(letters + "=" * (-len(letters) % 4), altchars="-_", validate=True)
    except ValueError:
        raise ValueError("is damaged: its data is not base64; encode the file again") from None


def _checked_type(content: bytes, declared: str) -> str:
    declared = declared.lower().partition(";")[0].strip().replace("image/jpg", "image/jpeg")
    found = media_type_of(content)
    if found is None:
        advice = "draw its page as a JPEG or PNG" if content.startswith(b"%PDF") else _TYPES
        raise ValueError(f"is damaged, or of a type that the model cannot be shown; {advice}")
    if declared not in ("", found):
        raise ValueError(f'is of another type than its media_type says; give "{found}"')
    if (size := size_of(content)) is None:
        raise ValueError("is damaged or cut off; save it again")
    if max(size) > MAX_PICTURE_SIDE:
        raise ValueError(
            f"is too large: {size.width:,} by {size.height:,} pixels; "
            f"scale it down to {MAX_PICTURE_SIDE:,} on each side at most"
        )
    return found
