"""Running Tesseract, on this machine."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from reviewchain.documents.layout.geometry import Box

# Its page segmentation modes
PAGE, LIST, SCATTERED = 3, 6, 11
_LONGEST_SECONDS = 600


class Word(NamedTuple):
    text: str
    # In pixels, with y negative, so that it runs upwards
    box: Box
    # From 0 to 100
    confidence: float
    # The box of the line that it is on
    line: Box


class RecognitionFailed(Exception):
    """Its message says why, and what to do."""


class TesseractMissing(RecognitionFailed):
    def __init__(self) -> None:
        super().__init__(
            f"Scans need Tesseract, which is not installed. To install it: `{install_command()}`"
        )


def install_command() -> str:
    if sys.platform == "darwin":
        return "brew install tesseract"
    return "sudo dnf install tesseract" if shutil.which("dnf") else "sudo apt install tesseract-ocr"


def find_tesseract() -> str | None:
    """`make` may have linked it beside Python, in a folder that is not on PATH."""
    return shutil.which("tesseract") or shutil.which("tesseract", path=Path(sys.executable).parent)


def words_in(picture: Image.Image, mode: int, dpi: float) -> list[Word]:
    if not (program := find_tesseract()):
        raise TesseractMissing
    data = io.BytesIO()
    picture.save(data, "PPM")
    command = [program, "stdin", "stdout", "-l", "eng", "--psm", str(mode), "--dpi", str(max(round(dpi), 70))]
    try:
        done = subprocess.run(
            [*command, "-c", "tessedit_create_tsv=1"],
            input=data.getvalue(),
            capture_output=True,
            check=True,
            timeout=_LONGEST_SECONDS,
            # Pages are recognised side by side, and its own threads would only compete with them.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        )
    except (OSError, subprocess.SubprocessError) as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
        raise RecognitionFailed(f"Tesseract failed: {' '.join(said.split())[:300] or error}") from None
    words, line = [], Box(0, 0, 0, 0)
    for row in done.stdout.decode(errors="replace").split("\n")[1:]:
        if len(fields := row.split("\t")) == 12:
            left, top, width, height = map(int, fields[6:10])
            box = Box(left, -top - height, left + width, -top)
            if fields[0] == "4":
                line = box
            elif text := fields[11].strip():
                words.append(Word(text, box, float(fields[10]), line))
    return words
