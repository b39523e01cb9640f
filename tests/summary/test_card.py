from reviewchain.schemas.warning import JobWarning
from reviewchain.summary.card import summary_card
from tests.summary.samples import REQUIRED, build, example_article, example_reply, source_of

STAND_IN = JobWarning(code="stand_in", message="The stand-in server wrote this.")


def card_of(language):
    source = source_of(example_article(language), url="https://example.org/a")
    return summary_card(build(example_reply(language), source))


def test_a_card_holds_the_summary_and_its_link():
    card, reply = card_of("en"), example_reply("en")
    assert card.startswith(reply["title"])
    for part in (
        reply["summary_1000"],
        *reply["key_ideas"],
        "3,400,000 GBP",
        "https://example.org/a",
        "#cycling",
    ):
        assert part in card


def test_a_russian_card_has_russian_headings_and_numbers():
    card = card_of("ru")
    assert "\nГлавное\n" in card
    assert "6,4 км" in card
    assert "Key ideas" not in card


def test_notices_come_first():
    source = source_of(example_article("en"), token_budget=100)
    card = summary_card(build(REQUIRED | {"hallucination_risk": "high"}, source, warnings=[STAND_IN]))
    stand_in, trimmed, risk = card.split("\n\n")[0].splitlines()
    assert STAND_IN.message in stand_in
    assert "first part" in trimmed
    assert "inaccurate" in risk


def test_the_limit_is_counted_in_utf16_units_and_items_stay_whole():
    ideas = [f"{number} {'😀' * 200}" for number in range(10)]
    reply = REQUIRED | {"summary_1000": "😀" * 1000, "key_ideas": ideas}
    source = source_of(title="😀" * 1000, url="https://example.org/" + "a" * 3000)
    card = summary_card(build(reply, source, warnings=[STAND_IN]))
    assert len(card.encode("utf-16-le")) // 2 <= 4096
    assert STAND_IN.message in card
    assert [line[2:] for line in card.splitlines() if line.startswith("•")] == ideas[:3]
