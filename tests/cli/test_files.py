import io
import json
import random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from reviewchain.files import decode, read_json, read_request, read_text
from reviewchain.schemas.errors import InputError
from reviewchain.schemas.request import parse_request
from tests.schemas.samples import SAMPLE, chunk, request_of, sample

RUSSIAN = "Велодорожка шириной два метра.\nОна отделена бордюром."


@pytest.fixture
def saved(tmp_path):
    def save(data):
        path = tmp_path / "saved.json"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("text", ["The café is 3 m\nwide", RUSSIAN])
def test_unicode_files_read_alike(saved, encoding, mark, text):
    assert read_text(saved((mark + text.replace("\n", "\r\n")).encode(encoding)), limit=999) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=6).filter(str.strip))
@example("£5")
@example("\ufeff£5")
def test_utf_8_is_never_misread_however_short(text):
    assert decode("saved", text.encode()) == (text, "utf_8")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Café £5", "cp1252"),
        ("The store is 25 m², and it’s ½ full. " + "It holds twelve cycles. " * 200, "cp1252"),
        (RUSSIAN, "cp1251"),
        ("It holds twelve cycles. " * 150 + RUSSIAN + " It has a roof." * 900, "cp1251"),
    ],
    ids=range(4),
)
def test_windows_code_pages_are_read(saved, text, encoding):
    assert read_text(saved(text.encode(encoding)), limit=10**5) == text


@pytest.mark.parametrize(
    ("text", "encoding"), [("The café’s store is 25 m².", "cp1252"), (RUSSIAN, "cp1251")]
)
def test_a_request_in_a_windows_code_page(saved, text, encoding):
    data = sample(positions=text)
    assert read_request(saved(json.dumps(data, ensure_ascii=False).encode(encoding))) == parse_request(data)


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SAMPLE.read_text().encode("utf-16"))))
    assert read_request("-") == parse_request(sample())
    with pytest.raises(InputError, match="Standard input is empty"):
        read_request("-")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\0" * 64, "is binary"),
        (b"\x7fELF" + b"\x01\0\0\0" * 100 + b"\0\xd8\0\0", "is binary"),
        (random.Random(1).randbytes(500), "is binary"),
        (RUSSIAN.encode("utf-16")[:-1], "damaged"),
        (b"a" * 1000, "over 999 bytes"),
    ],
    ids=range(8),
)
def test_a_refusal_names_the_file_and_the_cause(saved, data, cause):
    with pytest.raises(InputError, match=rf"saved\.json .*{cause}"):
        read_text(saved(data), limit=999)


def test_a_path_that_is_no_file(tmp_path):
    for path, cause in ((tmp_path / "no", "does not exist"), (tmp_path, "directory"), ("a\0", "cannot be")):
        with pytest.raises(InputError, match=cause):
            read_text(path, limit=9)


def test_a_named_encoding(saved):
    assert read_text(saved(RUSSIAN.encode("koi8-r")), limit=999, encoding="koi8-r") == RUSSIAN
    assert read_text(saved(RUSSIAN.encode("utf-16")), limit=999, encoding="cp1251") == RUSSIAN
    assert read_text(saved(RUSSIAN), limit=999, encoding="cp1251") == RUSSIAN
    for name in ("klingon", "base64"):
        with pytest.raises(InputError, match=name):
            read_text(saved(b"caf\xe9"), limit=999, encoding=name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\r\n "a": 1\r\n "b": 2}', "line 3, column 2"),
        ('{"a": "cut', "cut off"),
        ('{"a": "C:\\data"}', "backslash"),
        ("```json\n{}\n```", "markdown fence"),
        ("// note\n{}", "Remove the comment"),
        ('{"a": 1,\n}', "comma after the last"),
        ("{}\n{}", "one JSON value"),
        ('{"x": {"a": 1, "a": true}}', "repeats the key 'a'"),
        ("[" * 100_000, "nested too deeply"),
        ("9" * 5_000, "thousands of digits"),
    ],
    ids=range(10),
)
def test_bad_json(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_json(saved(text), limit=10**6)


def test_a_repeated_key_that_agrees_is_read(saved):
    assert read_json(saved('{"a": {"x": 1, "y": 2}, "a": {"y": 2, "x": 1}}'), limit=99) == {
        "a": {"x": 1, "y": 2}
    }


def test_a_bad_request_names_its_file_and_field(saved):
    with pytest.raises(InputError, match=r"saved\.json: .*\n  application\.reference: is missing"):
        read_request(saved(json.dumps(sample(application={}))))


def test_a_legal_request_is_not_refused_for_the_size_of_its_file(saved):
    text = "я" * 2_400_000
    path = saved(json.dumps(request_of(chunk(text)), indent=8).encode("utf-16"))
    assert read_request(path).evidence[0].text == text
