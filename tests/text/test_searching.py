import re
from random import Random

from reviewchain.text.searching import any_of, matches_at, starts_of


def test_trying_a_pattern_at_its_starts_finds_what_a_search_does():
    pattern, first = re.compile(r"(?<!b)a+b?a|\bb a"), re.compile("[ab]")
    random = Random(0)
    texts = ["".join(random.choices("ab c", k=40)) for _ in range(200)]

    found = [[match.span() for match in matches_at(starts_of(first, text), pattern, text)] for text in texts]

    assert found == [[match.span() for match in pattern.finditer(text)] for text in texts]
    assert any(found)


def test_any_of_matches_its_words_and_no_others():
    pattern = re.compile(any_of(["six", "sixty", "sixteen", "ten"]))

    assert list(filter(pattern.fullmatch, ["si", "six", "sixt", "sixty", "sixteen", "ten", "teen", ""])) == [
        "six",
        "sixty",
        "sixteen",
        "ten",
    ]
