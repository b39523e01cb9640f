from pathlib import Path

import pytest

from benchmarks.gather import decisive_found
from benchmarks.gather_folders import write_buried
from reviewchain import gather
from reviewchain.documents.choosing import choose
from reviewchain.documents.folder import Found
from reviewchain.documents.kinds import kind_of
from reviewchain.documents.passages import Passage
from reviewchain.documents.shelf import ShelvedFile

DULL = [f"Elevation {n} is faced in brick, and its windows are set in deep reveals. " * 4 for n in range(12)]


def chosen(folder, files, **options):
    for name, paragraphs in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("\n\n".join(paragraphs))
    return "\n".join(chunk.text for chunk in gather(folder, "R/1", **options).evidence)


SENTENCES = [
    "Residents can keep bikes in a secure room in the basement.",
    "Staff will have 40 bicycle spaces.",
    "Twelve Sheffield hoops stand by the door.",
    "There are showers and lockers on each floor.",
    "The school will have covered scooter racks.",
    "A 3m footway/cycleway runs along the frontage.",
    "NCN 51 passes the site.",
    "The road carries 9,000 AADT.",
    "The unit generates 240 HGV movements.",
    "A toucan is proposed to the north.",
    "The bellmouth is 18 m across.",
    "Two PICs involved cyclists, one of them serious.",
    "The PRoW will be diverted.",
    "A kissing gate stays at the end of the path.",
    "The Travel Plan has no target.",
    "Permission is sought for 9,000 sq m of offices.",
    "The scheme is car-free.",
    "Parents will drop off in the lay-by.",
]


def test_applicants_words_are_found_and_other_kinds_of_cycle_are_not(tmp_path):
    other = "The life cycle storage of carbon in permeable paving is assessed in several ways."
    parts = [part for n, each in enumerate([*SENTENCES, other]) for part in (f"## Item {n}", each)]

    text = chosen(tmp_path, {"Report.txt": [*DULL, *parts]}, max_characters=3_500)

    assert [sentence for sentence in SENTENCES if sentence not in text] == []
    assert DULL[5].strip() not in text
    assert other not in text


def test_a_folder_that_fits_is_sent_whole_with_its_policy(tmp_path):
    policy = "Policy H1: Homes\nA third of all new homes shall be affordable, in every part of the district."
    files = {"Noise Report.txt": DULL, "policies/Plan.txt": [policy]}

    text = chosen(tmp_path, files, max_characters=4_000)

    assert all(paragraph.strip() in text for paragraph in [*DULL, policy])


CYCLING = [
    f"Block {n} will have {n}4 cycle spaces in a store, beside a cycle track {n}.5 m wide. " * 4
    for n in range(40)
]


@pytest.mark.parametrize(
    "stage",
    [
        ["On 4 June the Committee resolved to refuse the application, for its height."],
        ["## RECOMMENDATION", "Grant, subject to the legal agreement and the conditions below."],
        ["The application has been referred to the Secretary of State, who has yet to reply."],
        ["That the Head of Planning be authorised to grant permission, once the agreement is signed."],
        ["The Council REFUSES planning permission for the development that is described above."],
    ],
)
def test_the_stage_is_sent_however_little_room_there_is(tmp_path, stage):
    files = {
        "Transport Statement.txt": CYCLING,
        "Report.md": [*DULL[:6], "## Other", *stage, "## More", *DULL[6:]],
    }

    assert stage[-1] in chosen(tmp_path, files, max_characters=2_000)


def test_an_addendum_is_sent_with_what_it_amends(tmp_path):
    files = {
        "Transport Statement.txt": CYCLING,
        "Noise Report.txt": DULL[:2],
        "Noise Report Addendum.txt": DULL[2:4],
    }

    text = chosen(tmp_path, files, max_characters=2_000)

    assert DULL[0].strip() in text
    assert DULL[2].strip() in text


def test_a_drawings_labels_cannot_crowd_out_the_text():
    def document(title, texts, **marks):
        file = ShelvedFile(Found(Path(title), title, 0), title, [], is_policy=False, kind=kind_of(title))
        file.passages = [Passage(text, [n], has_body=True, **marks) for n, text in enumerate(texts)]
        return file

    labels = [f"CYCLE STORE {n} 24 spaces Sheffield stands 3.0m cycle track toucan " * 4 for n in range(40)]
    documents = [document("Cycle Plan", labels, is_labels=True), document("Statement", CYCLING)]

    choices = choose(documents, [], 6_000, None)

    assert 0 < sum(len(each.text) for each in choices if each.document is documents[0]) <= 600


def test_a_table_row_beats_long_recitals_of_policy(tmp_path):
    recitals = [
        f"Policy {name} states that development should have cycle parking, {name} storage, cycle "
        f"stands for {name} visitors and safe cycle routes, so that {name} cycling is encouraged. " * 3
        for name in ("Alpha", "Beta", "Gamma", "Delta", "Epsilon", "Zeta", "Eta", "Theta")
    ]
    table = ["## Schedule", "| Item | Number |\n| Bicycle spaces | 14 |"]

    assert "Bicycle spaces | 14" in chosen(tmp_path, {"TA.md": recitals + table}, max_characters=2_000)


def test_a_repeat_gives_way_but_a_different_figure_does_not(tmp_path):
    store = "The cycle store is in the basement of the eastern block, is reached by a ramp and has {} spaces."
    files = {
        "Transport Statement.txt": [f"4.1 {store.format(120)}"],
        "Travel Plan.txt": [f"2.7 {store.format(120)}"],
        "Planning Statement.txt": [f"6.2 {store.format(96)}"],
    }

    text = chosen(tmp_path, files)

    assert (text.count("120 spaces"), text.count("96 spaces")) == (1, 1)


def test_neighbouring_passages_are_sent_as_one(tmp_path):
    paragraphs = [
        f"5.{n} " + f"The cycle track of phase {n} is {n}.5 m wide and is lit. " * 6 for n in (1, 2)
    ]
    (tmp_path / "TA.txt").write_text("\n\n".join(paragraphs))

    assert [chunk.text for chunk in gather(tmp_path, "R/1").evidence] == [
        "\n".join(map(str.strip, paragraphs))
    ]


def test_the_standard_for_the_proposals_own_use_is_chosen_from_a_long_table(tmp_path):
    rows = [f"| Kind of building numbered {n} | 1 space per {n}0 sq m |" for n in range(1, 90)]
    rows.insert(60, "| Warehouses | 1 space per 250 sq m |")
    files = {
        "TA.txt": ["Permission is sought for a warehouse of 9,000 sq m on the edge of the town."],
        "policies/Standards.md": ["Table 2: Cycle parking\n| Use | Staff |\n" + "\n".join(rows)],
    }

    assert "Warehouses | 1 space per 250 sq m" in chosen(tmp_path, files, max_characters=4_000)


def test_an_examples_decisive_passages_are_found_in_other_text(tmp_path):
    write_buried(tmp_path, "red", pages=60)

    request = gather(tmp_path / "downloads", "R/1", policies=tmp_path / "policies", max_characters=25_000)

    found = decisive_found("red", request)
    assert sum(found.values()) >= 0.9 * len(found), found
    assert 24_000 < sum(len(chunk.text) for chunk in request.evidence) <= 25_000


def test_a_chapter_of_junction_modelling_gives_way_to_the_layout(tmp_path):
    modelling = [
        f"Committed development at site {n} adds {n}1 vehicles in the peak hour, and the priority junction "
        f"would have a queue of {n} PCUs on each arm of the roundabout. " * 2
        for n in range(30)
    ]
    layout = "The roundabout will be flared, with no change for non-motorised users."

    assert layout in chosen(tmp_path, {"Transport Assessment.txt": [*modelling, layout]}, max_characters=2000)
