import json

import pytest

from reviewchain.documents.gathering import gather_files
from reviewchain.documents.options import GatherOptions
from reviewchain.schemas.errors import InputError
from tests import rounds
from tests.documents.pdf.drawing import pdf
from tests.documents.plans.test_choosing import sheet


def gathered(folder, files, **options):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return gather_files([folder], GatherOptions(rounds.REFERENCE, **options))


def saved(folder, first, *, with_digests=True, reference=rounds.REFERENCE):
    """Without digests, it is as release 0.2 left a review's folder."""
    folder.mkdir()
    record = {"application_ref": reference, "application": {"address": "Tannery Road"}, "review": {}}
    (folder / "review.json").write_text(json.dumps(record))
    left_out = None if with_digests else {"evidence": {"__all__": {"metadata": {"source_sha256"}}}}
    (folder / "request.json").write_text(first.request.model_dump_json(exclude=left_out))
    if with_digests:
        (folder / "files.json").write_text(first.account.model_dump_json())
    return folder


@pytest.mark.parametrize("with_digests", [True, False])
def test_documents_are_told_apart_as_new_changed_or_gone(tmp_path, with_digests):
    same = {"Travel Plan.md": "Residents of the flats will be given a map of local cycle routes."}
    before = {
        "Transport Statement.md": rounds.STATEMENT.format(48),
        "Parking Note Rev A.md": "Visitors to the flats have 4 cycle stands by the door.",
        "Lighting Report.md": "The cycle path through the site will be lit at night.",
    }
    after = {
        "Transport Statement.md": rounds.STATEMENT.format(96),
        "Parking Note Rev B.md": "Visitors to the flats have 8 cycle stands by the door.",
        "Safety Audit.md": "The junction on Tannery Road needs a crossing for cycling.",
    }
    earlier = saved(tmp_path / "rev", gathered(tmp_path / "1", same | before), with_digests=with_digests)

    request = gathered(tmp_path / "2", same | after, earlier=earlier).request

    assert request.earlier.changes() == [
        "New: Safety Audit",
        "Changed: Parking Note Rev B",
        "Changed: Transport Statement",
        "Gone: Lighting Report",
    ]
    assert request.evidence[-1].metadata.source_file == "Travel Plan.md"
    assert request.application.address == "Tannery Road"


def test_a_changed_document_has_most_of_a_short_budget(tmp_path):
    def text(first):
        return "\n\n".join(
            f"# Block {n}\n\nBlock {n} has {n} cycle parking spaces in a secure, covered store."
            for n in range(first, first + 90)
        )

    old = {"Transport Assessment.md": text(100)}
    earlier = saved(tmp_path / "rev", gathered(tmp_path / "1", old))

    def share(folder, **options):
        files = old | {"Design and Access Statement.md": text(300)}
        evidence = gathered(tmp_path / folder, files, max_characters=2_000, **options).request.evidence
        return sum("Design" in chunk.metadata.source_file for chunk in evidence) / len(evidence)

    assert share("2") < 0.5 < share("3", earlier=earlier)


def test_a_new_plan_takes_the_place_of_a_better_one_that_was_seen_before(tmp_path):
    old = {"Transport Statement.md": rounds.STATEMENT, "Site Layout.pdf": pdf(sheet("Proposed Site Layout"))}
    new = old | {"Ground Floor Plan.pdf": pdf(sheet("Proposed Ground Floor Plan"))}
    earlier = saved(tmp_path / "rev", gathered(tmp_path / "1", old, max_pictures=0))

    def shown(folder, **options):
        [picture] = gathered(tmp_path / folder, new, max_pictures=1, **options).request.pictures
        return picture.source_file

    assert (shown("2"), shown("3", earlier=earlier)) == ("Site Layout.pdf", "Ground Floor Plan.pdf")


def test_notes_pass_from_round_to_round(tmp_path):
    files = {"Transport Statement.md": rounds.STATEMENT.format(48), "seen.txt": rounds.NOTES}
    first = gathered(tmp_path / "1", files, notes=tmp_path / "1" / "seen.txt")
    (tmp_path / "later.txt").write_text("The towpath floods each winter.")
    second = gathered(
        tmp_path / "2", files, notes=tmp_path / "later.txt", earlier=saved(tmp_path / "a", first)
    )

    third = gathered(tmp_path / "3", files, earlier=saved(tmp_path / "b", second)).request

    assert third.earlier.notes == f"{rounds.NOTES}The towpath floods each winter."
    assert [each.title for each in third.documents] == ["Transport Statement"]


def test_the_wrong_folder_is_refused(tmp_path):
    files = {"Transport Statement.md": rounds.STATEMENT.format(48)}
    other = saved(tmp_path / "rev", gathered(tmp_path / "1", files), reference="25/00001/F")

    with pytest.raises(InputError, match="is a review of 25/00001/F"):
        gathered(tmp_path / "2", files, earlier=other)
    with pytest.raises(InputError, match=r"holds no review\.json") as refusal:
        gathered(tmp_path / "3", files, earlier=tmp_path)
    assert refusal.value.problems == [str(other)]
