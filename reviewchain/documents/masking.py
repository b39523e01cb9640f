"""Taking email addresses and telephone numbers out of text, and leaving figures and references alone."""

import re

_EMAIL = re.compile(
    r"(?<![\w.%+'-])[\w.%+'-]{1,64}"
    # Text recognition may put a space beside the sign, but "24 stands @ 1.2m" is no address.
    r"(?:@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}"
    r"|(?: ?@\s?| ?[(\[]at[)\]] ?)[a-z][\w-]*(?:\. ?[\w-]+)*?\. ?(?:com|org|net|uk))\b",
    re.IGNORECASE,
)


def _grouped(*sizes: int) -> str:
    """Digits in these groups, where the first may have been in brackets: "(01632) 960 123"."""
    return rf"\d{{{sizes[0]}}}\)?" + "".join(rf"[ .–-]?\d{{{size}}}" for size in sizes[1:])


# What follows the first 0, as people group it
_NATIONAL = (
    rf"(?:(?=2){_grouped(2, 4, 4)}|(?=[1237]){_grouped(4, 3, 3)}|(?=[1238]){_grouped(3, 3, 4)}"
    rf"|(?=7){_grouped(3, 4, 3)}|(?=[17]){_grouped(4, 2, 2, 2)}|(?=1){_grouped(4, 5)})"
)
_PHONE = re.compile(
    # Not inside a longer figure, reference or drawing number
    r"(?<![\w/£-])(?<!\d[.,])"
    rf"(?:(?:\(?\+ ?|00)44\)?[ -]?(?:\(0\) ?|0)?\(?\d(?:\)?[ .-]?\d){{8,9}}"
    rf"|\(?0{_NATIONAL}|\+[1-9]\d{{0,2}}(?: ?\d){{9,11}})"
    r"(?![\w%]|[/.,-]\d|-[A-Z])"
)
_LABELLED_PHONE = re.compile(
    r"(\b(?:tel|telephone|phone|mobile|mob|fax|direct (?:line|dial))\b(?: no| number)?[.:]* ?)"
    r"\(?\d(?:\)?[ -]?\d){5,10}\b",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"\b(?:ref|reference|drawing|dwg|job|project|uprn|usrn|title)\b(?: no| number)?[.:]* ?$", re.I
)
# A row of a traffic count: "0700 120 1450 36"
_TIME_AND_COUNTS = re.compile(r"0\d(?:00|15|30|45) \d+ \d+")
_NUMBER_BESIDE = re.compile(r"\d $|^ \d")


def masked(text: str) -> str:
    text = _EMAIL.sub("[email]", text) if "@" in text or "at" in text else text
    return _LABELLED_PHONE.sub(r"\1[phone]", _PHONE.sub(_masked_number, text))


def _masked_number(found: re.Match[str]) -> str:
    before, after = found.string[max(found.start() - 30, 0) : found.start()], found.string[found.end() :][:2]
    opens_row = not before or before.endswith("\n")
    in_row = opens_row or _NUMBER_BESIDE.search(before[-2:]) or _NUMBER_BESIDE.match(after)
    is_figure = _REFERENCE.search(before) or (_TIME_AND_COUNTS.fullmatch(found[0]) and in_row)
    if is_figure:
        return found[0]
    # The bracket of "(01632 960123)" is the sentence's own.
    return "([phone]" if found[0].count("(") > found[0].count(")") else "[phone]"
