"""Picture files: TIFF, with any number of pages, JPEG and PNG."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageOps

from reviewchain.documents.limits import MAX_FILE_PAGES
from reviewchain.documents.pages import Page, PageState, Reading
from reviewchain.documents.scans.looks import look_of
from reviewchain.documents.unread import Reason, Unreadable

_FORMATS = ("TIFF", "JPEG", "PNG")


def read_picture(path: Path, on_page: Callable[[int, int], None]) -> Reading:
    count = picture_count(path)
    if count > MAX_FILE_PAGES:
        raise Unreadable(Reason.TOO_LARGE)
    reading = Reading([])
    for number in range(1, count + 1):
        on_page(number, count)
        reading.pages.append(Page(number, [], _state(picture_page(path, number)), has_artwork=True))
    return reading


def picture_count(path: Path) -> int:
    with _opened(path) as file:
        # Any other format's frames are an animation or a preview.
        return getattr(file, "n_frames", 1) if file.format == "TIFF" else 1


def picture_page(path: Path | io.BytesIO, number: int, mode: str = "L") -> Image.Image:
    """As a viewer shows it, but by default in grey."""
    with _opened(path) as file:
        file.seek(number - 1)
        return _shown(file, mode)


def _state(picture: Image.Image) -> PageState:
    look = look_of(picture)
    if look.is_blank:
        return PageState.BLANK
    return PageState.NEEDS_RECOGNITION if look.is_text else PageState.PICTURE


def _shown(frame: Image.Image, mode: str) -> Image.Image:
    across, down = map(float, frame.info.get("dpi", (1, 1)))
    if frame.mode.startswith("I"):
        frame = frame.convert("I").point(lambda value: value / 256)
    if frame.has_transparency_data:
        frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
    frame = frame.convert(mode)
    # A fax has half as many dots down as across.
    if down and 1.5 < across / down < 2.5:
        frame = frame.resize((frame.width, round(frame.height * across / down)))
    return ImageOps.exif_transpose(frame)


@contextmanager
def _opened(path: Path | io.BytesIO) -> Iterator[Image.Image]:
    with path.open("rb") if isinstance(path, Path) else path as data:
        try:
            with Image.open(data, formats=_FORMATS) as file:
                yield file
        except Image.DecompressionBombError:
            raise Unreadable(Reason.TOO_LARGE) from None
        except (OSError, SyntaxError, ValueError, EOFError, TypeError):
            raise Unreadable(Reason.DAMAGED) from None
