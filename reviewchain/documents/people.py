"""Whether a few words are a person's name or a home's address."""

import re

from reviewchain.documents.vocabulary import FIELD_WORDS, PRIVACY, words_of

_LONGEST_ADDRESS = 90
_SURNAME = r"[A-Z][a-z'’]+(?:-?[A-Z][a-z]+)?"
_INITIALS = r"(?:(?:Mrs?|Ms|Miss|Dr|[A-Z])\.? (?:and |& )?)+"
_FIRST_NAME = "|".join(PRIVACY["first_names"].phrases)
_NAME = re.compile(rf"(?:{_INITIALS}|{_SURNAME} (?:and |& )?){{1,3}}{_SURNAME}|The \w+ family")
# "Block B Warehouse" has an initial too, so one counts only where a name could start.
_WITHIN = re.compile(
    rf"(?:(?:^|- ?|[(:,] ?|\b(?i:from|by|to) ){_INITIALS}|\bfrom [A-Z][a-z]+ "
    rf"|\b(?i:{_FIRST_NAME})[ -])({_SURNAME})\b( \w+)?"
)
_NUMBERED_HOUSE = re.compile(
    r"(?:^|[,:|] ?)\d{1,3}[a-z]?,? ((?:[a-z'’.]+ ?){2,4})(?:$|[,.(|-]| ?\w+\d)", re.I
)
_POSTCODE = re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b")


def is_name(text: str) -> bool:
    """The whole text could be one: "Anita Okoro", and so also "Mordant Quay", but not "Cycle Parking"."""
    words = {word for word in words_of(text) if len(word) > 1} - {"and", "the", "family"}
    return bool(_NAME.fullmatch(text)) and (names_a_person(text) or not words & FIELD_WORDS)


def names_a_person(text: str) -> bool:
    """By initials, a common first name or "from". Not "George Street" or "David Wilson Homes"."""
    return any(
        surname.lower() not in FIELD_WORDS and not PRIVACY["named_after"].count_in(f"{surname}{after}")
        for surname, after in _WITHIN.findall(text)
    )


def is_address(line: str) -> bool:
    if len(line) > _LONGEST_ADDRESS or PRIVACY["not_home"].count_in(line):
        return False
    numbered = _NUMBERED_HOUSE.search(line)
    has_street = numbered and PRIVACY["streets"].count_in(numbered[1])
    return bool(has_street or ("," in line and _POSTCODE.search(line)) or PRIVACY["houses"].count_in(line))
