import pytest

from reviewchain import gather

# Each folder is gathered once, and each family of files in it has a subject of its own.
REPLACED = {
    "Superseded/Transport Statement": "Transport Statement",
    "Old plans/Parking Survey": "Parking Survey",
    "SUPERSEDED_-_TRAVEL_PLAN-4100230": "TRAVEL_PLAN-4100999",
    "Design and Access Statement Rev A": "Design and Access Statement Rev C",
    "Planning Statement v9": "Planning Statement v10",
    "Transport Assessment": "Revised Transport Assessment",
    "Cycle Strategy March 2026": "Cycle Strategy 2026-06-02",
    "Site Layout P03": "Site Layout C01",
    "Draft Heritage Statement": "Heritage Statement",
    "Lighting Strategy": "Lighting Strategy Rev B",
    "Noise Assessment (superseded by rev B)": "Noise Assessment Rev B",
    "PL-210A Unit 1 Elevations": "PL-210B Unit 1 Elevations",
    "2281-SK04 B Access Layout": "2281-SK04 C Access Layout",
    "260203 Energy Strategy": "260611 Energy Strategy",
    "Waste Strategy Feb 26": "Waste Strategy Jun 26 (low res)",
    "FireStrategyV1": "FireStrategyV2",
    "Bus Strategy 1st issue": "Bus Strategy 2nd issue",
    "SS - Roof Plan": "Roof Plan",
}
BOTH = {
    "Plot 1A Elevations": "Plot 1B Elevations",
    "Route R1 Audit": "Route R2 Audit",
    "Drainage Strategy Part 1": "Drainage Strategy Part 2",
    "Highways Comments 3 March 2026": "Highways Comments 9 June 2026",
    "Flood Risk Assessment": "Flood Risk Assessment Addendum",
    "Heads of Terms May 2025": "Draft Heads of Terms May 2026",
    "Block A Elevations Rev B": "Block B Elevations Rev C",
    "Stage 1 Road Safety Audit": "Stage 2 Road Safety Audit",
    "Old Kent Road/Tree Survey": "Old Mill Ecological Appraisal",
}


def write(folder, name, text):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / f"{name}.txt").write_text(text)


def sent(request):
    return {each.metadata.source_file.removesuffix(".txt") for each in request.evidence}


@pytest.fixture(scope="module")
def gathered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("revisions")
    for number, name in enumerate(name for pair in (REPLACED | BOTH).items() for name in pair):
        write(folder, name, f"The site will have {number} cycle spaces in a covered store by the entrance.")
    return gather(folder, "R/1")


@pytest.mark.parametrize(("earlier", "later"), REPLACED.items())
def test_only_the_latest_revision_is_evidence(gathered, earlier, later):
    assert sent(gathered) & {earlier, later} == {later}


@pytest.mark.parametrize("pair", BOTH.items())
def test_parts_addenda_and_successive_responses_are_all_evidence(gathered, pair):
    assert sent(gathered) >= set(pair)


def test_the_model_is_told_which_is_later(gathered):
    assert gathered.context[-1].text.splitlines() == [
        '- "Flood Risk Assessment Addendum" is later than "Flood Risk Assessment", and amends it: '
        "where they differ, the later holds.",
        '- "Draft Heads of Terms May 2026" is later than "Heads of Terms May 2025".',
        '- "Highways Comments 9 June 2026" is later than "Highways Comments 3 March 2026".',
    ]


@pytest.mark.parametrize("covers", [("Revision B", "Revision D"), ("12 January 2026", "May 2026")])
def test_the_first_page_settles_two_files_of_one_name_and_the_earlier_can_be_asked_for(tmp_path, covers):
    text = "Transport Statement\n{}\n\nThe site will have {} cycle spaces in a covered store by the entrance."
    write(tmp_path, "TRANSPORT_STATEMENT-4100999", text.format(covers[0], 96))
    write(tmp_path, "TRANSPORT_STATEMENT-4100111", text.format(covers[1], 48))

    assert sent(gather(tmp_path, "R/1")) == {"TRANSPORT_STATEMENT-4100111"}
    assert len(sent(gather(tmp_path, "R/1", include="TRANSPORT_STATEMENT-4100999.txt"))) == 2


@pytest.mark.parametrize(
    ("earlier", "later"),
    [("TA Vol1 Main Text", "Transport Assessment Addendum"), ("Committee Report", "Committee Update Sheet")],
)
def test_an_addendum_need_not_repeat_the_title_of_what_it_amends(tmp_path, earlier, later):
    for number, name in enumerate((earlier, later)):
        write(tmp_path, name, f"The site will have {number} cycle spaces in a covered store by the entrance.")

    assert f'"{later}" is later than "{earlier}", and amends it' in gather(tmp_path, "R/1").context[-1].text
