import base64
import io
import random
import subprocess
import sys

import pytest
from PIL import Image

from reviewchain.schemas.errors import InputError
from reviewchain.schemas.image_files import Size
from reviewchain.schemas.job import content_hash
from reviewchain.schemas.request import parse_request

REQUEST = {"application": {"reference": "26/1/F"}, "evidence": [{"text": "There are 4 stands."}]}
FORMATS = [
    ("PNG", {}),
    ("JPEG", {}),
    ("JPEG", {"progressive": True}),
    ("GIF", {}),
    ("WEBP", {}),
    ("WEBP", {"lossless": True}),
    ("WEBP", {"exif": b"Exif\0\0odd"}),
]


def image(kind="PNG", size=(90, 60), **options):
    file = io.BytesIO()
    Image.frombytes("L", size, random.Random(1).randbytes(size[0] * size[1])).save(file, kind, **options)
    return file.getvalue()


def picture(content, **fields):
    data = base64.b64encode(content).decode()
    return {"source_file": "plans.pdf", "page": 2, "title": "Site plan", "data": data, **fields}


def parsed(*pictures):
    return parse_request({**REQUEST, "pictures": list(pictures)})


def refusal(*pictures):
    with pytest.raises(InputError) as caught:
        parsed(*pictures)
    (problem,) = caught.value.problems
    assert len(problem) < 250
    return caught.value.code, problem


@pytest.mark.parametrize(("kind", "options"), FORMATS)
def test_each_type_is_measured_and_refused_by_name_when_cut_off(kind, options):
    content = image(kind, **options)
    (taken,) = parsed(picture(content)).pictures
    assert (taken.media_type, taken.size, taken.content) == (f"image/{kind.lower()}", (90, 60), content)
    for length in [*range(1, 60), len(content) // 2, len(content) - 2]:
        assert refusal(picture(content[:length]))[1].startswith(
            'pictures[0]: "Site plan" (plans.pdf, page 2) is damaged'
        )


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (picture(image("TIFF"), media_type="image/tiff"), "give a JPEG, PNG, GIF or WebP"),
        (picture(b"%PDF-1.7 ..."), "draw its page"),
        (picture(image(), media_type="image/jpeg"), 'give "image/png"'),
        (picture(image()[:200] + b"flip" + image()[204:]), "damaged"),
        (picture(b"", data="plans/site.png!"), "not base64"),
        (picture(b""), "has no image"),
        (picture(image(size=(8001, 1))), "8,001 by 1 pixels"),
    ],
)
def test_a_bad_picture_is_named(bad, cause):
    code, problem = refusal(picture(image()), bad)
    assert code == "invalid_request"
    assert problem.startswith('pictures[1]: "Site plan"')
    assert cause in problem


def test_pictures_have_limits_of_their_own():
    large = picture(image(size=(2600, 2600), compress_level=0))
    assert len(parsed(large, large, large).pictures) == 3
    assert refusal(*[large] * 4) == (
        "request_too_large",
        'pictures[3]: "Site plan" (plans.pdf, page 2) takes the pictures over 20 MB; '
        "send fewer or smaller ones",
    )
    assert "is over 7.5 MB" in refusal(picture(bytes(8 * 1024**2)))[1]
    assert "has 21 items" in refusal(*[picture(image())] * 21)[1]


def test_every_spelling_of_a_picture_has_one_hash():
    content = image("JPEG")
    spellings = [
        {"data": content},
        {"data": base64.b64encode(content)},
        {"data": base64.encodebytes(content).decode()},
        {"data": base64.urlsafe_b64encode(content).decode().rstrip("=")},
        {"data": "data:image/jpeg;base64," + base64.b64encode(content).decode()},
        {"media_type": "image/JPG", "page": "2", "source_sha256": "a" * 64},
    ]
    hashes = {content_hash(parsed(picture(content, **fields))) for fields in [{}, *spellings]}
    assert len(hashes) == 1
    assert content_hash(parsed(picture(image()))) not in hashes


def test_a_request_without_pictures_is_stored_as_before():
    assert "pictures" not in parsed().model_dump_json()
    assert parse_request({**REQUEST, "pictures": None}) == parse_request(REQUEST)


def test_a_picture_is_checked_without_pillow():
    code = "import sys, reviewchain.schemas.request; sys.exit('PIL' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("size", "tokens"), [((28, 29), 2), ((2296, 1622), 4756), ((4592, 3244), 4756), ((8000, 1), 92)]
)
def test_tokens_are_counted_after_scaling_down(size, tokens):
    assert Size(*size).tokens == tokens
