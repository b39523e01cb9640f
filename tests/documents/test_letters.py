import tomllib
from email.message import EmailMessage
from pathlib import Path

import pytest

from reviewchain.documents.gathering import gather_files
from reviewchain.documents.options import GatherOptions

LETTERS = tomllib.loads((Path(__file__).parent / "data" / "letters.toml").read_text())
LONG = "\n".join(
    f"{number}.1 Route {number} has a cycle track, which is {number} m from the site."
    for number in range(200)
)


@pytest.fixture(scope="module")
def gathered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("letters")
    for name, text in {**LETTERS["private"], **LETTERS["public"]}.items():
        (folder / f"{name}.txt").write_text(text)
    return gather_files([folder], GatherOptions("26/00412/F"))


def entry(gathered, name):
    return next(file for file in gathered.account.files if file.name == f"{name}.txt")


@pytest.mark.parametrize("name", LETTERS["private"])
def test_a_residents_letter_is_left_out(gathered, name):
    assert entry(gathered, name).fate == "private"
    assert f'"{name}.txt' not in gathered.request.model_dump_json()


@pytest.mark.parametrize("name", LETTERS["public"])
def test_a_consultee_or_the_applicant_is_kept(gathered, name):
    assert entry(gathered, name).passages


def test_no_residents_name_is_sent(gathered):
    assert "Placeholder" not in gathered.request.model_dump_json()


@pytest.mark.parametrize(
    ("name", "text", "fate"),
    [
        ("Attachment (2)", f"Committee Report\n{LONG}\nOne neighbour wrote: I live opposite.", "read"),
        ("4100230", f"Write to us at\n2 Sample Street\n{LONG}\nIt should be refused.", "read"),
        ("Objection to Transport Assessment", f"2 Sample Street\nDear Sir,\nI object.\n{LONG}", "private"),
        ("4100231", f"Transport Assessment\nI have read it, and it is wrong.\n{LONG}", "private"),
        ("4100232", f"Comments on the Transport Assessment\n{LONG}\nOswin Placeholder", "private"),
    ],
    ids=["report", "guidance", "objection", "critique", "signed"],
)
def test_a_long_file_is_judged_by_how_it_opens(tmp_path, name, text, fate):
    (tmp_path / f"{name}.txt").write_text(text)
    (tmp_path / "Travel Plan.txt").write_text(LETTERS["public"]["Residents Travel Plan"])

    assert entry(gather_files([tmp_path], GatherOptions("R/1")), name).fate == fate


def test_a_letter_inside_a_report_is_taken_out_and_a_consultees_is_kept(tmp_path):
    pages = [f"Committee Report\n{LONG}", LETTERS["private"]["4471902"], LETTERS["public"]["County Comments"]]
    (tmp_path / "Committee Report.txt").write_text("\f".join(pages))

    gathered = gather_files([tmp_path], GatherOptions("R/1"))

    assert "Placeholder" not in gathered.request.model_dump_json()
    assert "the access is too wide" in gathered.request.model_dump_json()
    assert "not read: page 2 (a private person's letter" in entry(gathered, "Committee Report").summary


def test_an_emails_attachment_is_judged_too_and_a_letters_covering_note_goes_with_it(tmp_path):
    for name, text in (
        ("Kiln Road", LETTERS["public"]["Memo"]),
        ("Placeholder", LETTERS["private"]["Parking"]),
    ):
        email = EmailMessage()
        email.set_content(
            "Please find attached a note on the planning application for the site at Kiln Road."
        )
        email.add_attachment(text, filename="note.txt")
        (tmp_path / f"{name}.eml").write_bytes(email.as_bytes())

    request = gather_files([tmp_path], GatherOptions("R/1")).request

    assert "Kiln Road.eml/note.txt" in [each.metadata.source_file for each in request.evidence]
    assert "Placeholder" not in request.model_dump_json()


def test_no_name_is_sent_by_way_of_a_folder_an_unread_file_or_a_forwarded_email(tmp_path):
    letter, plan = LETTERS["private"]["Parking"], "The site will have {} cycle spaces in a store by the gate."
    email = EmailMessage()
    email["From"], email["Subject"] = "z.officer@wexlow.gov.uk", "FW: Oswin Placeholder"
    email.set_content("Please put this on the planning file for the application at Kiln Road.")
    email.add_attachment(letter, filename="letter.txt")
    kept = ["Sample Quay/Travel Plan.txt", "Sample Quay/Site Plan.txt", "Sample Quay/Cycle Strategy.txt"]
    in_folders = ["Oswin Placeholder/Block Plan.txt", "Susan Placeholder/Parking Survey.txt"]
    unread = [
        "Appendix - J Placeholder",
        "Placeholder parking survey",
        "Highway comments - Oswin Placeholder",
    ]
    files = {name: plan.format(number) for number, name in enumerate(kept + in_folders)}
    files |= {"Sample Quay/1.txt": letter, "Oswin Placeholder/1.txt": letter, "FW.eml": email.as_string()}
    for name, text in (files | {f"{name}.pdf": "" for name in unread}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    request = gather_files([tmp_path], GatherOptions("R/1")).request

    assert {each.metadata.source_file for each in request.evidence} == set(kept)
    assert "Placeholder" not in request.model_dump_json()
