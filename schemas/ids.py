"""How an id is spelt. The prompt and the reading of replies share this, so evidence cannot forge one."""

import re
from collections.abc import Iterator

# The letter of each kind of id: sentence, working and picture. `origins_by_id` says what each stands for.
_LETTER = "[swp]"
# White space and invisible characters, which a model reads straight through
_UNSEEN = r"[\u00ad\u200b-\u200f\u2060\ufeff]*+"
_GAP = r"[\s\u00ad\u200b-\u200f\u2060\ufeff]*+"
# There are at most 20 pictures, so "p35" is a page, and "P01" a drawing's revision.
_ID = rf"(?!p(?:0|2[1-9]|[3-9]\d|\d{{3}})){_LETTER}{_UNSEEN}\d{{1,6}}"
_RANGE = r"(?:[-‐‑–—]|to|\.\.)"
_LIST_OF = rf"ID(?:{_GAP}(?:(?:[,;/&+]|,? ?and|{_RANGE}){_GAP}(?:ID|\d{{1,6}}+(?!\.\d))|ID))*+"
_LIST = _LIST_OF.replace("ID", _ID)
# "[s 12]" is an id, though "(s 12)" is a section of an Act and "[p 12]" a page.
_SPACED_LIST = _LIST_OF.replace("ID", rf"(?:{_ID}|[sw] \d{{1,6}})")
# Closed with the wrong bracket or with none. In "[s12, 48 spaces", the 48 is no id.
_UNCLOSED = rf"\[(?i:{_ID}(?:(?:[,;] ?|{_RANGE}){_ID})*+)\b(?![^\[\]\n]{{0,60}}\])[)}}]?"
_LEAD = r"(?:(?i:see|sources?|refs?):? )?"
# As in "[Travel Plan, s12]" or "[s12, p. 21]". Before "(", such words are a link's.
_NOTE = r"[^\[\]\n]{1,60}"
_WITH_A_NOTE = rf"\[(?:{_NOTE}[,;:] {_LIST}|{_LIST}(?:[,;:] {_NOTE}|[a-z]))\](?!\()"
# Between round brackets, "s106" is a section of an Act, and "S1" with a capital is a policy.
_SECTIONS = "s(?:38|50|62|70|73|78|96|104|106|111|171|184|247|257|278)"
_ONLY_SECTIONS = rf"{_LEAD}{_SECTIONS}(?:(?:[\s,;/&+–-]|and)+(?:{_SECTIONS}|38|106|278))*\)"
_IN_ROUND_BRACKETS = (
    rf"(?<!Act )(?<!Act \d{{4}} )\({_GAP}(?!{_ONLY_SECTIONS}){_LEAD}{_LIST}{_GAP}\)"
    r"(?! of the (?:[A-Z]\w* |and )*Act\b)"
)
_GROUP = re.compile(
    rf"(?=[\\\[［【({{])(?:\\?[\[［【{{]\^?{_GAP}{_LEAD}(?i:{_SPACED_LIST})[,;.]?{_GAP}\\?[\]］】}}]"
    rf"|{_WITH_A_NOTE}|{_IN_ROUND_BRACKETS}|{_UNCLOSED})"
)
_RUN = re.compile(rf"(?:{_GROUP.pattern})(?:[ \t]*+(?:[,;/–-]|and|or)?[ \t]*+(?:{_GROUP.pattern}))*+")
_MEMBER = re.compile(rf"(?:(?P<range>{_RANGE})[\s\[\\(]*)?(?:(?P<letter>{_LETTER}){_GAP})?(?P<number>\d+)")
_LIST_IN_A_RUN = re.compile(
    rf"(?<![^\W\d_]){_SPACED_LIST}(?:\\?[\])]\s*{_RANGE}\s*\\?[\[(]{_SPACED_LIST})*", re.IGNORECASE
)
_ID_LETTER = re.compile(rf"{_LETTER}(?={_GAP}\d)")
_WRAPPERS = (("(", ")"), ("(see ", ")"), ("[", "]"), ("*", "*"), ("`", "`"), ("<sup>", "</sup>"))
_ROUND_BRACKETS = str.maketrans("[［【{]］】}", "(((())))")
# Of a longer range only the ends count, or one citation could bear out any figure.
_LONGEST_RANGE = 30


def sentence_id(number: int) -> str:
    return f"s{number}"


def picture_id(number: int) -> str:
    return f"p{number}"


def without_forged_ids(text: str) -> str:
    """`[s12]` becomes `(S12)`, which is never read as an id. The length does not change."""

    def disarmed(group: re.Match[str]) -> str:
        return _ID_LETTER.sub(lambda letter: letter[0].upper(), group[0]).translate(_ROUND_BRACKETS)

    return _GROUP.sub(disarmed, text)


def bracketed(entry: str) -> str:
    """Brackets an entry that is only bare ids, such as a quote's "s12"."""
    return f"[{entry}]" if re.fullmatch(_LIST, entry.strip(), re.IGNORECASE) else entry


def find_ids(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """The span of each run of ids, such as `([s3][S7-s8])`, and what it names: s3, s7 and s8."""
    last_end = 0
    for run in _RUN.finditer(text):
        start, end = run.span()
        while pair := next(
            ((a, b) for a, b in _WRAPPERS if text.endswith(a, last_end, start) and text.startswith(b, end)),
            None,
        ):
            start, end = start - len(pair[0]), end + len(pair[1])
        yield start, end, _members(run[0])
        last_end = end


def without_ids(text: str) -> str:
    """For a label or a message. Prose needs more care over its spacing."""
    return re.sub(rf" ?(?:{_RUN.pattern})", "", text).strip() if _GROUP.search(text) else text


def _members(run: str) -> list[str]:
    ids = []
    letter, number = "", 0
    for member in _MEMBER.finditer(" ".join(_LIST_IN_A_RUN.findall(run)).lower()):
        previous = letter, number
        letter, number = member["letter"] or letter, int(member["number"])
        is_range = member["range"] and letter == previous[0] and 0 < number - previous[1] <= _LONGEST_RANGE
        ids += [f"{letter}{each}" for each in range(previous[1] + 1 if is_range else number, number + 1)]
    return list(dict.fromkeys(ids))
