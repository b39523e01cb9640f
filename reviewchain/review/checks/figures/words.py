"""The words that tell what a figure is about, brought to one form: "dwellings" and "homes" are one term."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import Stemmer

# What a word is read as when it only divides a sentence, as a comma or "whereas" does
BREAK = "|"
# And one that divides it less, as "at" or "which" does
PAUSE = "/"
# Terms for what a policy asks and for what an applicant offers, to tell the two sides of a comparison apart
REQUIRED, PROPOSED = "#required", "#proposed"
NO_SUBJECT = ("", BREAK, PAUSE, REQUIRED, PROPOSED)

_WORD = re.compile(r"(?:short|long)-stay|[^\W\d_]{2,}|[,;:()—–]|(?<!no)\.\Z")
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 20_000, 30
_INITIALS = re.compile(r"[b-df-hj-np-tv-xz]{2,}s|evs")
_BREAKS = ", ; . ( ) — – and but or with against where whereas while although though so because versus not"
_PAUSES = ": to in on at by for from as which that when than if until after before within"
_EMPTY = """
a an the of is are was were be been being it its this these those there who whose what then has have had do
does did will would can could may might no nor any all both each every per some such only also into onto up
out about around approximately roughly nearly almost over under above below more less fewer least most very
just between their they them we our he she his her one two other own same here however therefore since through
upon yet still already well now even rather instead either too how without provide provides provided
"""
# Reviews and applications name the same thing differently. The first word of a line stands for the rest.
_SYNONYMS = f"""
{REQUIRED} require requirement standard minimum maximum guidance guide policy must expect need seek allow
{REQUIRED} should shall advise recommend threshold code spd ltn desirable calls
{PROPOSED} propose proposal offer applicant scheme
home dwelling household residential
flat apartment
bus buses
cycle bicycle bike cyclist rider
footway pavement
pedestrian walk walker foot
wide width across narrow widen wider
high height tall
long length
deep depth thick
radius radii
vehicle veh traffic car flow vpd aadt motor movement trip
carry generate
hgv lorry truck heavy
staff employ employee worker job
collision accident crash casualty injury injure hurt pic pia
space place
store storage shed
road street carriageway
track lane cycleway
path link footpath
contribution fund pay payment sum
distance away
apart gap
stand hoop
entrance door
refuge island
day daily weekday daytime
night dark dusk
hour hourly
year annual annum yearly
area floorspace footprint gia gea gfa nia
gradient slope steep steeper steepest
child children pupil schoolchildren
people person
morning am
evening pm afternoon
visibility splay sight sightline
total overall altogether
remove removal lose loss
shortfall short deficit
speed mph
percentile ile
"""


def _stem(word: str) -> str:
    # A stemmer must not be shared between threads, and is cheap to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


_TERMS = {_stem(word): line.split()[0] for line in _SYNONYMS.splitlines() for word in line.split()}
_UNSTEMMED = {
    **dict.fromkeys(_BREAKS.split(), BREAK),
    **dict.fromkeys(_PAUSES.split(), PAUSE),
    **dict.fromkeys(_EMPTY.split(), ""),
    # Their stems are those of "space" and "centre", which mean something else.
    **dict.fromkeys(("spacing", "spaced", "centres"), "apart"),
    "short-stay": "visitor",
    # Not a bus service
    "servicing": "deliveri",
}


@lru_cache(maxsize=_MOST_REMEMBERED)
def term_of(word: str) -> str:
    """Blank for a word that says nothing of the subject."""
    if word in _UNSTEMMED:
        return _UNSTEMMED[word]
    # The stemmer leaves the plural of an abbreviation: "HGVs".
    stem = _stem(word[:-1] if _INITIALS.fullmatch(word) else word)
    return _TERMS.get(stem, stem)


class _Vocabulary(dict[str, tuple[str, ...]]):
    """The terms of what stands between two spaces, such as "(cycles),". Twice as quick as `lru_cache`."""

    def __missing__(self, written: str) -> tuple[str, ...]:
        terms = tuple(filter(None, map(term_of, _WORD.findall(written))))
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        if len(written) <= _LONGEST_REMEMBERED:
            self[written] = terms
        return terms


_terms_of = _Vocabulary().__getitem__


def terms_in(lower_case: str) -> Iterator[str]:
    return chain.from_iterable(map(_terms_of, lower_case.replace(" stay", "-stay").split()))


def topic_of(text: str | None, weight: float) -> dict[str, float]:
    topic = dict.fromkeys(terms_in((text or "").lower()), weight)
    topic.pop(BREAK, None)
    topic.pop(PAUSE, None)
    return topic
