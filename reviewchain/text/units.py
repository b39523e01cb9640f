"""Units of measure and currencies, in the spellings that English and Russian texts use."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple


class Unit(NamedTuple):
    """Figures of one `kind` can be compared, once each is multiplied by its unit's `size`."""

    kind: str
    size: Decimal = Decimal(1)


PERCENT = Unit("percent")
CURRENCY_SIGNS = {"£": Unit("GBP"), "€": Unit("EUR"), "$": Unit("USD"), "₽": Unit("RUB")}

_METRES = "met(?:re|er)s?"
_SQUARE = r"(?:sq\.? ?|square[ -]|кв\. ?|квадратн\w+ )"
_SQUARED = r"(?:\^?2|²|<sup>2</sup>)"
_AN_HOUR = r"(?: per | an |/)h(?:ou)?r?"
# In lower case. A spelling stands before any that it begins with: "m2" and "miles per hour" before "m".
_SPELLINGS = [
    (r"%|per[ -]?cent(?:age points?)?|pct|pp|процент\w*|п\. ?п\.", "percent", "1"),
    (rf"mph|m\.p\.h\.?|miles?{_AN_HOUR}", "speed", "1.609344"),
    (rf"kph|kmh|(?:km|kilo{_METRES}){_AN_HOUR}|км/ч|(?:км|километр\w*) в час", "speed", "1"),
    (rf"km{_SQUARED}|{_SQUARE}(?:km|kilo{_METRES}|км|километр\w*)|км²", "area", "1e6"),
    (rf"m{_SQUARED}|{_SQUARE}(?:{_METRES}|m|метр\w*|м)|м[2²]", "area", "1"),
    (rf"ft{_SQUARED}|{_SQUARE}(?:ft|feet|foot)", "area", "0.09290304"),
    (r"ha|hectares?|га|гектар\w*", "area", "1e4"),
    (r"acres?", "area", "4046.856"),
    (rf"m[3³]|cubic {_METRES}", "volume", "1"),
    (r"lit(?:re|er)s?|литр\w*", "volume", "0.001"),
    (rf"mm|milli{_METRES}|мм|миллиметр\w*", "length", "0.001"),
    (rf"cm|centi{_METRES}|см|сантиметр\w*", "length", "0.01"),
    (rf"km|kilo{_METRES}|км|километр\w*", "length", "1000"),
    (rf"{_METRES}|m|метр(?:а|ов|ах|ам)?|м", "length", "1"),
    (r"miles?|мил[ьия]", "length", "1609.344"),
    (r"yards?|yds?", "length", "0.9144"),
    (r"feet|foot|ft", "length", "0.3048"),
    (r"inch(?:es)?|дюйм\w*", "length", "0.0254"),
    (r"seconds?|secs?|секунд\w*", "time", "1"),
    (r"minutes?|mins?|минут\w*", "time", "60"),
    (r"hours?|hrs?|час(?:а|ов)?", "time", "3600"),
    (r"days?|день|дн(?:я|ей)|сут(?:ки|ок)", "time", "86400"),
    (r"weeks?|недел\w+", "time", "604800"),
    (r"months?|месяц\w*", "time", "2629800"),
    (r"years?|yrs?|лет|года?", "time", "31557600"),
    (r"kg|kilo(?:gram)?s?|кг|килограмм\w*", "mass", "1"),
    (r"tonnes?|tons?|тонн\w*", "mass", "1000"),
    (rf"cd ?(?:/ ?(?:m{_SQUARED}|sq\.? ?m)|m-2)|candelas?(?: per square {_METRES})?|nits", "luminance", "1"),
    (r"lux|lx", "illuminance", "1"),
    (r"db ?\(a\)|dba?|decibels?|дб|децибел\w*", "sound", "1"),
    (r"°[cfс]?|degrees?|градус\w*", "degrees", "1"),
    (r"£|gbp|pounds?|фунт\w*", "GBP", "1"),
    (r"€|eur|euros?|евро", "EUR", "1"),
    (r"\$|usd|(?:us |canadian |australian )?dollars?|долл(?:ар\w*)?", "USD", "1"),
    (r"₽|rub|ro?ubles?|руб(?:л\w+)?", "RUB", "1"),
]
# The last alternative is for the "m" of "2.4mx43m".
UNIT = rf"(?:{'|'.join(spelling for spelling, _, _ in _SPELLINGS)})(?:(?![^\W_])|(?<!\w)|(?=x\d))"


@lru_cache(maxsize=512)
def unit_named(spelling: str) -> Unit:
    """The unit of a text that `UNIT` matched."""
    return next(
        Unit(kind, Decimal(size)) for known, kind, size in _SPELLINGS if re.fullmatch(known, spelling)
    )
