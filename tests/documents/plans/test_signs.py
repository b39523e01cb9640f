import pytest

from reviewchain.documents.plans.signs import CAPTION, judge_title


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ("Figure 12: Access and Movement Parameter Plan", "access and movement"),
        ("Mountain View, Tree Lane: proposed site plan", "site layout"),
        ("S278 Highway Works Sheet 2", "junctions and highway works"),
        ("Typical street sections", "junctions and highway works"),
        ("Proposed ground and first floor plans", "ground floor"),
        ("Cycle store plan and elevations", "cycle stores"),
        ("Design and Access Statement", ""),
        ("Travel Plan", ""),
    ],
)
def test_a_title_gives_its_subject(title, subject):
    verdict = judge_title(title)
    assert (verdict.subject, verdict.refusal) == (subject, "")


@pytest.mark.parametrize(
    "title",
    [
        "Cycle store elevations",
        "Photo 3: the site access",
        "View from the junction",
        "Habitat plan and site layout",
        "Highway drainage layout",
        "Second floor layout",
        "Figure 4: Site access traffic flows",
    ],
)
def test_a_title_rules_a_picture_out(title):
    assert judge_title(title).refusal


def test_what_is_proposed_outranks_what_exists():
    assert judge_title("Existing site plan").worth < judge_title("Existing and proposed site plan").worth


def test_a_sentence_about_a_figure_is_no_caption():
    assert CAPTION.match("Figure 3.1 Site access")
    assert not CAPTION.match("Figure 3.1 shows the access")
