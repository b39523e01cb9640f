import pytest

from reviewchain.text.sentences import sentence_around, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["The link to St. Mary's School is approx. 40 m long; see Fig. 2.", "12 stands are shown."],
        ["See para. 4.2 and Dwg. A101 Rev. C2 on p. 7.", "They show 12 no. 2-bed flats."],
        ["The path is c. 2.5 m.", "Cllr. Example objects, e.g. Mill Lane is unlit."],
        ["It is set out in Table 5.2.", "40 spaces are needed."],
        ["Is it safe?", "No.", "The limit is 30 mph.", "It was built in 2019.", "Nothing has changed."],
        ["It joins the A41.", "3 crossings are planned."],
        ["The store (see Figs. 3 and 4) has max. 20 spaces.", "It is unlit."],
        ["It leads to Route A.", "Junctions are poor."],
        ["It leads to High St.", "The crossing is unlit."],
        ["1. Widen the path.", "Light it."],
    ],
)
def test_abbreviations_and_numbers(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end, _ in split_sentences(text, "en")] == sentences


def test_a_heading_an_item_and_a_table_row_are_each_one_sentence():
    lines = ["## Parking", "| Flats | 12. All covered. |", "| Houses | 4 |", "Both are lit.", "- a store"]
    text = "\n".join(lines)
    assert [text[start:end] for start, end, _ in split_sentences(text, "en")] == lines


@pytest.mark.parametrize(
    ("text", "around"),
    [
        ("It is old. St. Mary's is 40 m off; see Fig. 2. 12 fit.", ("St. Mary's is ", " off; see Fig. 2")),
        ("| Link | Only 40 m long | NO |", (" Only ", " long ")),
    ],
)
def test_the_rest_of_a_sentence_or_cell(text, around):
    start = text.index("40 m")
    assert sentence_around(text, start, start + 4) == around
