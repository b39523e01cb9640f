import os
import shutil

import pytest

from examples.downloads import write_pdf
from reviewchain import InputError, gather
from reviewchain.documents.titles import title_of
from tests.documents.reading_helpers import SAMPLES

STATEMENT = "The site will have 24 cycle spaces in a covered store by the main entrance."
NAME = "TRANSPORT_STATEMENT-4100230.pdf"
POLICY = "Policy T2: Cycling\nAll development must provide secure cycle parking and safe cycle routes."


@pytest.fixture
def folder(tmp_path):
    write_pdf(tmp_path / "in" / "TRANSPORT_STATEMENT-4100230.pdf", [["Cover"], [STATEMENT]])
    return tmp_path / "in"


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("26_00412_F-TRANSPORT_STATEMENT-4100230 (1).pdf", "Transport Statement"),
        ("DC_25_01234-DESIGN_AND_ACCESS_STATEMENT_PART_2-98765.pdf", "Design and Access Statement Part 2"),
        ("PLANNING-STATEMENT-4100230.pdf.md", "Planning Statement"),
        ("001_Travel%20Plan Rev B - Copy.PDF", "Travel Plan Rev B"),
        ("FrameworkTravelPlan.docx", "Framework Travel Plan"),
        ("LHA_COMMENTS-1234567.pdf", "LHA Comments"),
        ("Local Plan 2011-2031.pdf", "Local Plan 2011-2031"),
        ("2024-2040 Local Plan.pdf", "2024-2040 Local Plan"),
        ("1234567.pdf", "1234567"),
    ],
)
def test_a_title_is_the_name_without_the_portals_ids(name, title):
    assert title_of(name, "26/00412/F") == title


def test_passages_carry_their_file_page_and_policy(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("REVIEWCHAIN_POLICY_DIR", str(save(tmp_path / "p" / "Wexlow_Plan.txt", POLICY).parent))

    own, policy = gather(folder, reference="26/00412/f").evidence[-2:]

    assert (own.text, own.metadata.page_numbers) == (f"Cover\n[…]\n{STATEMENT}", "2")
    assert own.metadata.source_file == "TRANSPORT_STATEMENT-4100230.pdf"
    assert policy.source == "policy"
    assert (policy.metadata.source_title, policy.metadata.section_ref) == ("Wexlow Plan", "Policy T2")


def test_policies_and_positions_inside_the_folder_are_not_the_applicants(folder):
    save(folder / "rules" / "Plan.txt", POLICY)
    positions = save(
        folder / "ours.md", "We ask for one cycle space for each bedroom, and for protected tracks."
    )

    request = gather(folder, "R/1", policies=folder / "rules", positions=positions)

    assert [document.title for document in request.documents] == ["Transport Statement"]
    assert request.positions == positions.read_text()


def test_moving_the_folder_or_adding_copies_and_litter_changes_nothing(folder, tmp_path):
    before = gather(folder, "R/1")
    moved = shutil.copytree(folder, tmp_path / "elsewhere")
    shutil.copy(moved / "TRANSPORT_STATEMENT-4100230.pdf", moved / "TRANSPORT_STATEMENT-4100230 (1).pdf")
    shutil.copy(moved / "TRANSPORT_STATEMENT-4100230.pdf", moved / "a.pdf")
    for name in (".DS_Store", "Thumbs.db", "~$draft.docx", "out/rev_1/review.json", "out/rev_1/review.md"):
        save(moved / name, STATEMENT * 2)
    for name in (f"{NAME}:Zone.Identifier", "Plan.pdf.Zone.Identifier", "Portal.url", "Plans.lnk"):
        save(moved / name, "[ZoneTransfer]")
    shutil.copy(SAMPLES / "review-0.2.docx", moved / "Our transport assessment.docx")
    save(moved / "request.json", before.model_dump_json())
    (moved / "loop").symlink_to(moved)

    assert gather(moved, "R/1") == before


def test_the_report_gets_one_sentence_on_what_was_not_read_and_the_model_gets_the_reasons(folder):
    for name in (
        "ELEVATIONS-4100224.pdf",
        "SITE_PLAN-4100225.pdf",
        "SITE_PLAN-4100225 (1).pdf",
        "A Quill.pdf",
    ):
        write_pdf(folder / name, [["Scale 1:500"]])
    os.mkfifo(folder / "Quill statement.txt")
    save(folder / "policies" / "Standards.pdf", "%PDF-1.4")

    request = gather(folder, "R/1")

    shown, told = request.context
    assert (shown.show, told.show) == (True, False)
    assert shown.text == (
        "This review did not consider the following: Elevations; Site Plan; Standards (policy); "
        "one or more unidentified files."
    )
    assert "- Standards (policy): not read (cut off or damaged)" in told.text
    assert "Quill" not in request.model_dump_json()


def test_private_files_are_known_by_their_names_too_and_are_sent_if_asked_for(folder):
    private = [
        "NEIGHBOUR_COMMENT-1234567.txt",
        "ApplicationFormRedacted.txt",
        "Weekly list 12 May.txt",
        "MRS_QUILL-1234567.txt",
        "12_HIGH_STREET-1234567.txt",
        "Objection - parking.txt",
        "Public comments/Traffic.txt",
        "Mr Quill/Traffic survey.txt",
    ]
    public = [
        "HIGHWAYS_COMMENTS-1234567.txt",
        "Application forms and reports/Travel Plan.txt",
        "Consultee comments/Trees.txt",
        "Sixth Form Travel Plan.txt",
        "Neighbourhood Plan note.txt",
    ]
    for number, name in enumerate(private + public):
        save(folder / name, f"The cycle track on Kiln Road is only {number}.5 m wide at the bridge.")

    def sent(**options):
        return {each.file_path for each in gather(folder, "R/1", **options).documents} - {NAME}

    assert sent() == set(public)
    assert sent(include_private=True) == {*private, *public}
    assert sent(include=[folder / private[0], "Traffic.txt"], exclude=public[0]) == {
        private[0],
        private[6],
        *public[1:],
    }


def test_a_subfolder_of_policies_is_known_in_any_usual_wording(folder):
    names = ["POLICIES", "a/Planning Policy", "Wexlow policy_documents", "LocalPlan", "Policy team comments"]
    names += ["Proposed Development Plans"]
    for number, name in enumerate(names):
        save(folder / name / f"Plan {number}.txt", f"{POLICY} This is part {number}.")

    chunks = gather(folder, "R/1").evidence

    assert {
        each.metadata.source_file.rpartition("/")[0] for each in chunks if each.source == "policy"
    } == set(names[:4])


def test_a_title_that_says_nothing_gives_way_to_the_first_pages(folder):
    write_pdf(
        folder / "Attachment (2).pdf", [["Kiln Road", "TRAVEL PLAN", "May 2026"], [f"{STATEMENT} More."]]
    )
    write_pdf(
        folder / "ADDENDUM_PART_1.pdf", [["Planning Statement", "Addendum"], [f"{STATEMENT} Yet more."]]
    )
    save(folder / "SKM_C30826041510.txt", f"D E S I G N & A C C E S S\n\n{STATEMENT} And more.")

    titles = {each.title for each in gather(folder, "R/1").documents}

    assert titles - {"Transport Statement"} == {
        "Travel Plan",
        "Planning Statement Addendum Part 1",
        "Design & Access",
    }


def test_nothing_readable_is_no_evidence(tmp_path):
    write_pdf(tmp_path / "Plan.pdf", [[]])
    save(tmp_path / "policies" / "Plan.txt", POLICY)

    with pytest.raises(InputError, match=r"Plan\.pdf: little or no text") as raised:
        gather(tmp_path, "R/1")

    assert raised.value.code == "no_evidence"


def test_empty_notes_are_not_taken_for_a_failed_download(folder, tmp_path):
    with pytest.raises(InputError, match="Write them there, or leave out --notes"):
        gather(folder, "R/1", notes=save(tmp_path / "notes.txt", "\n"))


def test_a_file_past_its_limit_is_named_and_a_folder_past_its_limit_is_refused(folder):
    def sparse(name, megabytes):
        with (folder / name).open("wb") as file:
            file.truncate(megabytes * 1024**2)

    sparse("Site Plan.pdf", 501)
    assert "Site Plan: not read (too large)" in gather(folder, "R/1").context[1].text

    for number in range(42):
        sparse(f"{number}.pdf", 499)
    with pytest.raises(InputError, match="20 GB") as raised:
        gather(folder, "R/1")
    assert raised.value.code == "request_too_large"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reference": " "}, "The reference is blank"),
        ({"policies": "nowhere"}, "nowhere does not exist"),
        ({"positions": "nowhere"}, "nowhere is not a file"),
        ({"max_characters": 10}, "from 2000"),
        ({"max_scanned_pages": -1}, "0 or more"),
        ({"exclude": ["Typo.pdf"]}, "--exclude Typo.pdf is none of the documents"),
    ],
)
def test_a_bad_option_is_named(folder, options, message):
    with pytest.raises(InputError, match=message):
        gather(folder, **{"reference": "R/1"} | options)
