import pytest

from reviewchain import gather
from reviewchain.documents.masking import masked

# The numbers are from the ranges that are kept for drama.
PHONES = ["01632 960123", "(01632) 960 123", "020 7946 0123", "07700900123", "+44 (0)113 496 0123"]
PHONES += ["01632 96 01 23", "0770 090 0123", "01632 - 960123", "01632 960123/960124", "0808 1570 123"]
EMAILS = ["a.b@example.org", "o'hara+x@mail.example.co.uk", "a.b @example.com", "ab [at] example.org"]
FIGURES = [
    "Application 26/01873/F, drawing 0123-4567-890 Rev B",
    "0700 120 1450 36",
    "| 0800 | 0900 | 123 | 4567 |",
    "Peak hours are 0800-0900 and 1700-1800",
    "UPRN 01234567890, at grid reference 451234 212345",
    "The access is at SP 01234 56789, on sheets 02145-100-001 and 0312-001-0001",
    "From 0730 0830 120 cars, at rates of 0.132 0.371 0.50",
    "24 stands @ 1.2m, for £1,250,000",
]


@pytest.mark.parametrize("contact", PHONES + EMAILS)
def test_a_contact_is_masked(contact):
    assert masked(f"Ask on {contact}.") == f"Ask on [{'phone' if contact in PHONES else 'email'}]."


@pytest.mark.parametrize("text", FIGURES)
def test_figures_and_references_are_not(text):
    assert masked(text) == text


def test_evidence_policy_and_positions_are_all_masked(tmp_path):
    text = "Cycle parking is planned by the travel team, at team@example.org or on 01632 960123."
    (tmp_path / "Policies").mkdir()
    for name in ("Travel Plan.txt", "Policies/Local Plan.txt", "ours.txt"):
        (tmp_path / name).write_text(f"{text} See {name}.")

    request = gather(tmp_path, "R/1", positions=tmp_path / "ours.txt")

    assert request.model_dump_json().count("at [email] or on [phone].") == 3
