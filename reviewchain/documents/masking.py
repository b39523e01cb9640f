"""Taking email addresses and telephone numbers out of text, and leaving figures and references alone."""

import re

_EMAIL = re.compile(
    r"(?<![\w.%+'-])[\w.%+'-]{1,64}"
    # Text recognition may put a space beside the sign, but "24 stands @ 1.2m" is no address.
    r"(?:@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}"
    r"|(?: ?@\s?| ?[(\[]at[)\]] ?)[a-z][\w-]*(?:\. ?[\w-]+)*?\. ?(?:com|org|net|uk))\b",
    re.IGNORECASE,
)


_FEWEST_DIGITS = 10
_GAP = r"(?:[ \xa0]{1,2}| ?[–-] ?|\.)"
_PHONE = re.compile(
    # Not inside a longer figure, reference or drawing number
    r"(?<![\w£])(?<![\dA-Z][/-])(?<!\d[.,])"
    rf"(?P<number>(?:(?:\(?\+ ?|00|(?=44 ?\(0))44\)?{_GAP}?(?:\(0\) ?|0)?|\(0\)|\(?0)"
    # Ten digits in any groups, or the nine of some old and free numbers
    rf"\(?(?:(?!70)[12378]\d(?:\)?{_GAP}?\d){{8}}|(?:1\d{{3,4}}|800)\)?{_GAP}?\d{{4,6}})"
    r"|\+[1-9]\d{0,2}(?: ?\d){9,11})"
    # Another number, or another ending for this one
    r"(?:[/,] ?0\d{2,4} ?\d{3,4} ?\d{3,4}|/\d{6}|/\d)?"
    r"(?=x\d|(?![\w%]|[/.,-]\d|-[A-Z]))"
)
_LABELLED_PHONE = re.compile(
    r"(\b(?:tel|telephone|phone|mobile|mob|fax|direct (?:line|dial))\b(?: no| number)?[.:]* ?)"
    r"\(?\d(?:\)?[ -]?\d){5,10}\b",
    re.IGNORECASE,
)
# A word, or the letters of a grid square, after which digits are no telephone number
_REFERENCE = re.compile(
    r"\b(?:(?i:ref|reference|drawing|dwg|job|project|uprn|usrn|title|ngr)\b(?: [Nn]o| [Nn]umber)?[.:]*"
    r"|S[A-Z]|N[A-NRSTUXYZ]|T[AFGLMQRV]) ?$"
)
_FIGURES = re.compile(
    # Two times, decimals, or a lone digit
    r"^0\d[0134][05]\D+[01]\d[0134][05]\D|\.\d+\s|\s\d+\.|\d\s\d\s"
    # A drawing's number
    r"|^0\d+[.-](?:\d+[.-])?00\d+(?:[.-]|$)|^\d{4}-\d{4}-\d{3}$"
)
# A row of a traffic count: "0700 120 1450 36"
_TIME_AND_COUNTS = re.compile(r"0\d(?:00|15|30|45)(?:\s+\d+)+")
_NUMBER_BESIDE = re.compile(r"\d $|^ \d")


def masked(text: str) -> str:
    text = _EMAIL.sub("[email]", text) if "@" in text or "at" in text else text
    return _LABELLED_PHONE.sub(r"\1[phone]", _PHONE.sub(_masked_number, text))


def _masked_number(found: re.Match[str]) -> str:
    before, after = found.string[max(found.start() - 30, 0) : found.start()], found.string[found.end() :][:2]
    opens_row = not before or before.endswith("\n")
    in_row = opens_row or _NUMBER_BESIDE.search(before[-2:]) or _NUMBER_BESIDE.match(after)
    is_count = in_row and _TIME_AND_COUNTS.fullmatch(found[0])
    digits = sum(map(str.isdigit, found["number"]))
    if is_count or digits < _FEWEST_DIGITS or _REFERENCE.search(before) or _FIGURES.search(found[0]):
        return found[0]
    # The bracket of "(01632 960123)" is the sentence's own.
    return "([phone]" if found[0].count("(") > found[0].count(")") else "[phone]"
