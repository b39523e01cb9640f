from pathlib import Path

from reviewchain.documents.reading import read_document

# Model-written. LibreOffice saved the .doc, .rtf and .xlsx files, and version 0.2 wrote the review.
SAMPLES = Path(__file__).parents[1] / "data" / "formats"


def texts(path):
    return [line.text for line in read_document(path).lines if line.text]
