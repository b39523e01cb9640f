"""Finds where prose states a rating that the JSON does not hold.

A statement is a colour in a rating phrase ("Rating: GREEN", "rated green", "a green rating"). It is
about the subject that it names, else about the prose's own. Colours of things ("red line boundary"),
ratings denied or hoped for, and other people's scores are not statements.
"""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import get_args

from reviewchain.schemas.assessment import ASPECT_NAMES, Rating
from reviewchain.schemas.review import Review
from reviewchain.text.sentences import sentence_around

OVERALL = "overall"
# How far from a colour its phrase is looked for, which keeps the time linear
_REACH = 160

_COLOURS = get_args(Rating)
_COLOUR = re.compile(r"red\b|amber\b|green\b")
_CLAUSE_END = re.compile(r";(?:\s|$)")
_DECORATION = re.compile('[*_`\\\\"“”‘\u00ad\u200b-\u200f\u2060\ufe0f\u2600-\u27bf\U0001f300-\U0001faff]')

_ASPECT = "|".join(name.lower() for name in ASPECT_NAMES)
_WHOLE = "overall|(?:application|scheme|proposal|development)s?(?: as a whole| overall)?"
_SELF = "(?:this|the) (?:aspect|section|topic|area)|this|it"
_SUBJECT = rf"\b(?P<subject>{_ASPECT}|{_WHOLE}|{_SELF})\b"
_FILLER = (
    r"(?:['’]s|[ ,](?:is|are|was|has|have|been|be|must|should|remains?|stays?|now|also|still|here|thus"
    r"|therefore|itself|which|aspect|section|provision|given|gets|receives|earns?|merits?|warrants?|an?|the"
    r"|as|at|rag|\w+ly)\b|,)*"
)
_RATING = r"(?:rating|rag(?: status| score)?)"
_LINKS = r"[ :=|(\[–—-]*+'?"

# What comes just before the colour. An unnamed group holds words that may name the subject.
_PHRASES = re.compile(
    rf"\b(?:{_RATING}(?: (?:for|of|on) ([\w '’]{{1,40}}?)| \(([\w ]{{1,30}})\))??{_FILLER}(?: of)?"
    rf"|rating is not \w+,? but|rating\b.*\bit (?:is|remains)|our (?:assessment|verdict){_FILLER}"
    r"|(?:rating (?:is|was|has been) (?:raised|lowered|changed)|(?:up|down)graded)(?: from \w+)? to"
    r"|(?:rated|graded|scored|scores|(?:assessed|judged|classed|classified|marked)(?= as))"
    r"(?: (?:as|an?|overall|\w+ly))*"
    rf"|(?P<verb>rate[sd]?|graded?|assess|rating) ({_ASPECT}|it|them|this|(?:this|the)(?: [\w'’]+){{1,3}}?)"
    r"(?: overall)?(?: as)?(?<! than)(?<! not)(?<! to)"
    rf"|(?P<label>assessment|verdict|status|score|grade|conclusion) ?[:=–—-]){_LINKS}$"
)
# "Junctions (too wide) and Permeability are red", as in the summary that is built when there is none
_LISTED = rf"({_ASPECT})(?: \((?:[^()]|\([^()]*+\))*+\))?"
_ROLL_CALL = re.compile(
    rf"(?:^|(?<=\. )|(?<=\n))((?:{_LISTED}(?:, and |, | and )?){{1,5}}+) (?:is|are) (?:rated )?(\w+)\."
)
_NAMED_LABEL = re.compile(
    rf"\b(?P<subject>{_ASPECT}|overall|th(?:is|e) aspect)"
    r"(?:(?<=overall),? the (?:application|scheme|proposal))?"
    rf"(?: (?:is|are|remains)(?: therefore)?|(?<=aspect)(?: in)?{_FILLER}| ?[:=|(\[–—-]){_LINKS}$"
)
_PLACED = re.compile(rf"\b(?:leaves|puts|places|keeps) (?P<subject>{_ASPECT}|{_SELF}) (?:at|in the) $")
_NOUN_AFTER = re.compile(
    rf"'?[ -](?:{_RATING}|rated|verdict|assessment|grading)\b(?: (?:for|on|of|given to) ([\w ]{{1,40}}))?"
)
# A colour that ends its phrase, unlike that of "green space"
_PHRASE_ENDS = re.compile(
    r" *+(?:$|[^\w\s-]|-(?!\w))| (?:overall|because|as|since|for|due|owing|given|on|in|at|by|with|and|but|or"
    r"|while|whereas|although|though|despite|until|pending|subject|rather|not|so|which|here|only|to|under"
    r"|against|based|category|reflect\w*|is|was|the|this|therefore|\w+ly)\b"
)
# After these phrases, a colour is a rating whatever follows it.
_EMPHATIC = re.compile(r"(?:rating ?[:=]|\b(?:is|are|be|been)(?: therefore| \w+ly)? rated) $")
_SUBJECT_BEFORE = re.compile(rf"{_SUBJECT}{_FILLER}[ :|(–—-]*$")
_SUBJECT_AFTER = re.compile(r"'? (?:(overall)\b|(?:for|on) ([\w ]{1,40}))")
_ANY_SUBJECT = re.compile(_SUBJECT)
_CLAUSE_START = re.compile(r"[,:(–—]|\b(?:and|but|so|hence|therefore|thus|why)\b")
_ASIDE = re.compile(r" \([^()]*+\)")
_HEDGE = re.compile(
    r"\b(?:(?<!we )(?<!i )would|could|might|may|if|unless|not|never|cannot|no longer|than|instead of|short of"
    r"|prevents?|precludes?|rules? out|avoids?|to (?:be|achieve|reach|earn|merit|justify|secure|warrant|get)"
    r"|(?:needed|required|enough) for)\b|n['’]t\b|^ ?for an? $"
)
_CONDITION_AFTER = re.compile(r"(?: rating)?,? (?:only )?(?:if|once|when|would|could|cannot|is not)\b")
# LTN 1/20's tools score single movements red, amber or green, and applicants score their own schemes.
_TOOL = re.compile(r"\b(?:jat|junction assessment|clos|level of service|tool|breeam)\b")
_NOT_OURS = re.compile(
    r"\b(?:movements?|turns?|arms?|audit|applicant|developer|consultants?|transport (?:assessment|statement)"
    r"|active travel england|ta|das|travel plan|authority|council|national highways|officers?|lcwip|segments?"
    r"|route assessments?|route to)\b"
)
_US = r"\b(?:we|us|our|i|(?:this|the) (?:group|campaign|review))\b"
_OURS = re.compile(rf"{_US}|\baspect (?:is|has been) $")
_BY_OTHERS = re.compile(rf" by (?!{_US}|virtue|reason)")
# After these words the rating is the review's own, even if the sentence began with someone else.
_JUDGED = re.compile(r"\b(?:justif(?:y|ies)|warrants?|merits?|results? in|leads? to|means?) (?:an?|the) $")
# A document that does the rating: "the study rates the link amber"
_RATER = re.compile(r"\b(?:assessment|statement|study|report|survey|note|plan|guidance) $")
_TOPICS = {
    "parking": "Cycle Parking",
    "route": "Cycle Routes",
    "junction": "Junctions",
    "permeab": "Permeability",
    "polic": "Policy Compliance",
    "overall ": OVERALL,
    "the application": OVERALL,
    "the scheme": OVERALL,
}


@dataclass(frozen=True)
class _Statement:
    colour: str
    # Words that name what is rated; empty if none do
    subject: str
    # The sentence up to the rating phrase
    lead: str


def ratings_of(review: Review) -> dict[str, str]:
    """The ratings that are known, by aspect name and under `OVERALL`."""
    ratings: dict[str, str] = {aspect.name: aspect.rating for aspect in review.aspects or []}
    return ratings | ({OVERALL: review.overall_rating} if review.overall_rating else {})


def contradictions(text: str, about: str, ratings: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each subject to which `text` gives another rating than `ratings` does, with the colour it states.

    `about` is the subject of the text itself: an aspect's name, or `OVERALL`.
    """
    for statement in _statements(text):
        subjects = _subjects(statement, about)
        if all(ratings.get(subject, statement.colour) != statement.colour for subject in subjects):
            yield subjects[0], statement.colour


def _subjects(statement: _Statement, about: str) -> list[str]:
    """What the statement may be about, likeliest first."""
    named = statement.subject
    for name in ASPECT_NAMES:
        if name.lower() == named:
            return [name]
    if named:
        return [OVERALL if re.fullmatch(_WHOLE, named) else about]
    if "aspects" in statement.lead or (about == OVERALL and statement.lead.strip()):
        return [about, *ASPECT_NAMES]
    return [about, *(name for word, name in _TOPICS.items() if word in statement.lead)]


def _statements(text: str) -> Iterator[_Statement]:
    # "İ" is the one letter that grows in lower case, which would shift the offsets.
    cased = _DECORATION.sub("", html.unescape(text) if "&" in text else text).replace("İ", "I")
    plain = cased.lower()
    if any(f"{colour}." in plain for colour in _COLOURS):
        for found in _ROLL_CALL.finditer(plain):
            if found[3] in _COLOURS:
                yield from (_Statement(found[3], name, "") for name in re.findall(_LISTED, found[1]))
    for found in _COLOUR.finditer(plain):
        start, end = found.span()
        if start and plain[start - 1].isalnum():
            continue
        # A label's value may stand on a later line.
        lead = re.sub(r"(?i)(:|rating) *+\n\s*+$", r"\1 ", cased[max(start - _REACH, 0) : start])
        window = lead + cased[start : end + _REACH]
        before, after = sentence_around(window, len(lead), len(lead) + end - start, whole_row=True)
        before = re.sub(r"\s\s+|\xa0", " ", _CLAUSE_END.split(before)[-1]).lower()
        after = _CLAUSE_END.split(after, maxsplit=1)[0].lower()
        earlier = plain[max(start - 3 * _REACH, 0) : start].rpartition("\n")[2]
        if statement := _statement(before, found[0], after, earlier):
            yield statement


def _statement(before: str, colour: str, after: str, earlier: str) -> _Statement | None:
    """`before` and `after` are the rest of the colour's sentence; `earlier` reaches into its paragraph."""
    phrase = _rating_phrase(before, after)
    if phrase is None:
        return None
    lead, inner = phrase
    clause = _CLAUSE_START.split(_ASIDE.sub("", lead))[-1]
    if _HEDGE.search(clause[-45:]) or _CONDITION_AFTER.match(after):
        return None
    subject = _named_subject(lead, inner, after)
    if lead.strip() and not _OURS.search(clause):
        credit = after if re.match("(?: rating)? (?:by|from|in|under) ", after) else ""
        scope = clause + credit if subject else before + after
        # A place is scored by a tool, which an earlier sentence may name.
        if not subject and re.search(r"\bscore[sd] $", before):
            scope += earlier
        rater = credit if _JUDGED.search(clause) else clause + inner + credit
        if _NOT_OURS.search(rater) or _TOOL.search(scope) or _BY_OTHERS.match(after):
            return None
    return _Statement(colour, subject, f"{lead} {inner}")


def _rating_phrase(before: str, after: str) -> tuple[str, str] | None:
    """If the colour between these is a rating: the words before its phrase, and any subject inside it."""
    if noun := _NOUN_AFTER.match(after):
        return before, noun[1] or ""
    if not _PHRASE_ENDS.match(after) and not _EMPHATIC.search(before):
        return None
    if phrase := _PHRASES.search(before):
        lead = before[: phrase.start()]
        if phrase["verb"] and _RATER.search(lead) and not _OURS.search(lead):
            return None
        if phrase["label"] and lead.endswith(("transport ", "junction ")):
            return None
        return lead, phrase[1] or phrase[2] or phrase[4] or ""
    if label := _NAMED_LABEL.search(before) or _PLACED.search(before):
        # "Cycle routes (green) and footpaths (red)" is the key to a drawing.
        is_a_key = (
            before.endswith("(") and re.match(r"\),? (?:and|are|is)\b", after) and "aspect" not in before
        )
        return None if is_a_key else (before[: label.end("subject")], "")
    stands_alone = before.strip("#:, ") in ("", "hence", "therefore") and re.match(r" *(?:$|[(–—]|- )", after)
    return (before, "") if stands_alone else None


def _named_subject(lead: str, inner: str, after: str) -> str:
    if named := _ANY_SUBJECT.search(inner):
        return named["subject"]
    leading = _SUBJECT_BEFORE.search(lead.rstrip())
    # "Overall, ..." and "... is rated green overall" only sum up.
    first = leading["subject"] if leading and not leading[0].startswith("overall,") else ""
    trailing = _SUBJECT_AFTER.match(after)
    named = _ANY_SUBJECT.match((trailing[1] or trailing[2]).removeprefix("the ")) if trailing else None
    last = "" if not named or (named["subject"] == OVERALL and lead.strip()) else named["subject"]
    # "The scheme is rated amber for junctions" is about the junctions.
    return last if last and re.fullmatch(_WHOLE, first) else first or last
