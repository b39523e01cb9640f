import pytest

from benchmarks.gather import decisive_found
from benchmarks.gather_folders import write_buried
from reviewchain import gather

DULL = [f"Elevation {n} is faced in brick, and its windows are set in deep reveals. " * 4 for n in range(12)]


def chosen(folder, files, **options):
    for name, paragraphs in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("\n\n".join(paragraphs))
    return "\n".join(chunk.text for chunk in gather(folder, "R/1", **options).evidence)


@pytest.mark.parametrize(
    "sentence",
    [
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
    ],
)
def test_applicants_words_are_found(tmp_path, sentence):
    text = chosen(tmp_path, {"Report.txt": [*DULL[:8], "## Other", sentence, "## More", *DULL[8:]]})

    assert sentence in text
    assert DULL[5].strip() not in text


def test_other_kinds_of_cycle_are_not(tmp_path):
    sentence = "The life cycle storage of carbon in permeable paving is assessed in several ways."

    assert sentence not in chosen(tmp_path, {"Report.txt": [*DULL, sentence]})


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
