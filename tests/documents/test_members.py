import io
import zipfile
from email.message import EmailMessage

import pytest

from reviewchain import InputError
from reviewchain.documents.folder import attached, find_files
from reviewchain.documents.limits import MAX_FILES
from reviewchain.documents.members import on_disk
from reviewchain.documents.reading import read_document
from reviewchain.documents.unread import Reason, Unreadable
from tests.documents.reading_helpers import SAMPLES, texts


def zipped(*members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members:
            archive.writestr(name, content)
    return data.getvalue()


def outcome(file):
    try:
        with on_disk(file.path, file.member) as path:
            return " ".join(texts(path))
    except Unreadable as error:
        return error.reason


def outcomes(folder):
    return {file.name: outcome(file) for file in find_files([folder])}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_archive_is_read_as_a_portal_gives_it(tmp_path):
    data = zipped(
        ("Docs/", ""),
        ("Docs\\Plan.txt", "one"),
        ("Docs/Plan.txt", "two"),
        ("CafXX.txt", "three"),
        ("FeeY.txt", "four"),
        ("../../out.txt", "five"),
        ("More.ZIP", zipped(("A/b.txt", "six"))),
        ("__MACOSX/Docs/._Plan.txt", "x"),
        ("Plan.txt:Zone.Identifier", "x"),
        ("out/review.json", "{}"),
        ("out/notes.txt", "x"),
    )
    (tmp_path / "all").write_bytes(data.replace(b"XX", "é".encode()).replace(b"FeeY", b"Fee\x9c"))

    assert outcomes(tmp_path) == {
        "all/Café.txt": "three",
        "all/Docs/Plan (2).txt": "two",
        "all/Docs/Plan.txt": "one",
        "all/Fee£.txt": "four",
        "all/More.ZIP/A/b.txt": "six",
        "all/out.txt": "five",
    }
    assert [path.name for path in tmp_path.iterdir()] == ["all"]


def test_a_bad_member_is_named_and_the_rest_are_read(tmp_path):
    deep = b"text"
    for _ in range(6):
        deep = zipped(("z.zip", deep))
    members = [("locked.txt", "x"), ("bad.txt", "spoilt"), ("cut.zip", deep[:50]), ("good.txt", "fine")]
    data = bytearray(zipped(*members).replace(b"spoilt", b"SPOILT"))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    (tmp_path / "a.zip").write_bytes(data)
    (tmp_path / "deep.zip").write_bytes(deep)

    assert list(outcomes(tmp_path).values()) == [
        Reason.DAMAGED,
        Reason.DAMAGED,
        "fine",
        Reason.PASSWORD,
        Reason.ARCHIVE,
    ]


def test_members_count_towards_the_folders_limit(tmp_path):
    inner = zipped(*((f"{n}.txt", "") for n in range(MAX_FILES // 2 + 1)))
    (tmp_path / "a.zip").write_bytes(zipped(("a.zip", inner), ("b.zip", inner)))

    with pytest.raises(InputError, match="holds over"):
        find_files([tmp_path])


def test_clutter_is_passed_over(tmp_path):
    for name in (
        "a.txt",
        "a.txt:Zone.Identifier",
        "a.txt\uf03aZone.Identifier",
        "Portal.url",
        "a - Shortcut.LNK",
    ):
        (tmp_path / name).write_text("x")

    assert list(outcomes(tmp_path)) == ["a.txt"]


def attachments_of(path):
    (file,) = find_files([path])
    return {each.name: outcome(each) for each in attached(file, read_document(path).attachments)}


def test_an_email_gives_its_words_and_its_attachments(tmp_path):
    earlier, message = EmailMessage(), EmailMessage()
    earlier.set_content("A crossing is needed.")
    earlier["Subject"], message["Subject"] = "Earlier", "Café stands"
    message.set_content("We ask for 96 48 stands.")
    message.add_alternative("<p>We ask for <s>96</s> 48 stands at £5.", subtype="html", charset="cp1252")
    message.add_attachment(b"logo", "image", "png", filename="image001.png", cid="<logo>")
    message.add_attachment(b"Lit.", "text", "plain", filename="26/001.txt")
    message.add_attachment(zipped(("b.txt", "Wide.")), "application", "zip", filename="Plans.zip")
    message.add_attachment(earlier, filename="Earlier")
    (tmp_path / "a.eml").write_bytes(bytes(message))

    assert texts(tmp_path / "a.eml") == ["Subject: Café stands", "We ask for 48 stands at £5."]
    assert attachments_of(tmp_path / "a.eml") == {
        "a.eml/26_001.txt": "Lit.",
        "a.eml/Plans.zip/b.txt": "Wide.",
        "a.eml/Earlier.eml": "Subject: Earlier A crossing is needed.",
    }


def test_an_outlook_message_gives_its_words_and_its_attachments():
    assert texts(SAMPLES / "response.msg") == [
        "From: Example Highways <highways@example.org>",
        "Subject: Highway response",
        "We ask for 48 stands at £5.",
    ]
    assert list(attachments_of(SAMPLES / "response.msg").values()) == [
        "The track shall be 3.0 m wide.",
        "Subject: Earlier advice A crossing is needed.",
    ]


@pytest.mark.parametrize("charset", ["us-ascii", "iso-8859-1"])
def test_a_reply_is_kept_apart_from_the_lines_that_it_quotes(tmp_path, charset):
    body = "> We will give\r\n> 10 stands.\r\nwe ask for 40, at £90 each.\r\n"
    head = f"Subject: Stands\r\nContent-Type: text/plain; charset={charset}\r\n\r\n"
    (tmp_path / "reply.eml").write_bytes((head + body).encode("cp1252"))

    assert texts(tmp_path / "reply.eml")[1:] == [
        "“We will give",
        "10 stands.”",
        "we ask for 40, at £90 each.",
    ]
