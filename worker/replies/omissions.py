"""Signs that the model left something out: placeholders, and words that stand for missing rows."""

import re

from reviewchain.worker.replies.spelling import fold

_MAX_PLACEHOLDER_LENGTH = 160
_DOTS = r"(?:\.\s?\.\s?\.|…|⋯|⋮)"

_PLACEHOLDER = re.compile(
    rf"""
      [\[({{<\s,]* (?:{_DOTS}|\.\.) [.…\])}}>\s,]*
    | <(?!(?:script|style|br|hr|b|i|p|div|table|pre|h\d|think|thinking)\s?/?>|https?:|mailto:)\w[^<>=@]*>
    | \[(?:insert|your|add|enter|describe|fill|placeholder|todo)\b[^\[\]]*\]
    | str | string | string\s?(?:\||or)\s?null | todo | placeholder | lorem\ ipsum.*
    | (?:your|insert|add)\ [\w ]{{1,30}}\ goes\ here\.? | (?:your|insert)\ \w+(?:\ \w+)?\ here\.?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TERM = re.compile(r"#?[\w-]+(?: \w+)?|<\w+>|lorem ipsum[\w ]*", re.IGNORECASE)
_MARKED = re.compile(rf"^(?:[\[(<#]|//|/\*|\+\s?\d|{_DOTS})|{_DOTS}$")
_OMITTED = "omitted|elided|truncated|abridged|snip|snipped|brevity|etc"
_FURTHER = "more|remaining|remainder|rest|others?|further|additional|continued?|continues|similar|so on"
_FILLER = (
    r"\d+|two|three|four|five|six|seven|eight|nine|ten|several|many|few|a|and|plus|the|of|for|as|is|are|"
    r"to|in|here|above|below|before|same|follows?|go|not|shown|listed|list|items?|rows?|entries|entry"
)
_SAYS_OMITTED = re.compile(rf"\b(?:{_OMITTED})\b")
_SAYS_FURTHER = re.compile(rf"\b(?:{_FURTHER})\b")
_ELISION_WORDS = re.compile(rf"\b(?:{_OMITTED}|{_FURTHER}|{_FILLER})\b")

_ELIDING_COMMENT = re.compile(
    rf"""
      ^\W*{_DOTS} | ^\W*(?:or|more|rest|others|remaining|same|add|insert|fill|repeat)\b
    | \b(?:{_OMITTED}|omit\w*|skip\w*|todo|tbd|placeholder|shortened|incomplete|so\ on|so\ forth|ditto)\b
    | \b(?:left\ out|not\ (?:shown|listed|included)|as\ (?:above|before)|go(?:es)?\ here)\b
    | \b(?:\d+|two|three|four|five|six|several|many|and|plus)\ (?:more|others?|further|additional)\b
    | \b(?:the\ rest|remaining|continue[sd]?|to\ (?:save\ space|follow|come))\b
    | \b(?:more|other|further|additional)\ (?:\w+\ )?(?:items|rows|entries|fields|keys)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
# In a list, a comment more often stands for missing items, as does a commented-out item.
_ELIDING_LIST_COMMENT = re.compile(
    rf"""{_DOTS}|^\W*?["{{]|\b(?:{_FURTHER}|another|similarly|likewise|unchanged|removed|cut|examples?|
    sample|later|(?:first|top)\ (?:\d+|two|three|five|few)|\d+\ of\ \d+|\d+\s?[-–]\s?\d+$)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_SAYS_NONE = re.compile(
    r"\b(?:no|none|nothing|empty|n/a|not (?:needed|required|applicable))\b", re.IGNORECASE
)


def is_term(text: str) -> bool:
    """Whether a value could be a keyword or a tag, such as "string", "#rest" or "<canvas>"."""
    return bool(_TERM.fullmatch(text.strip()))


def is_placeholder(text: str, field: str = "", *, in_list: bool = False) -> bool:
    """Whether a whole value stands in for content. Text that merely holds dots or brackets does not."""
    text = text.strip().lower()
    if not text or len(text) > _MAX_PLACEHOLDER_LENGTH:
        return False
    if _PLACEHOLDER.fullmatch(text):
        return True
    if field and text[0] in "[{$" and fold(text.strip("[]{}$ 0123456789")) == fold(field):
        return True
    marked = _MARKED.search(text)
    if not (marked or in_list):
        return False
    if not (_SAYS_OMITTED.search(text) or (marked and _SAYS_FURTHER.search(text))):
        return False
    # "(3 more rows)" has no subject of its own; "... more stands are needed" has.
    subject = {fold(word) for word in re.findall(r"\w+", _ELISION_WORDS.sub(" ", text))}
    return "for brevity" in text or subject <= {fold(word) for word in field.split("_")}


def comment_elides(comment: str, *, in_list: bool, alone: bool = False) -> bool:
    """Whether a comment may stand for missing data. `alone`: it is all that its list holds."""
    comment = comment.strip("/*#<!-> \t\r\n")
    if _ELIDING_COMMENT.search(comment):
        return True
    if alone:
        return not _SAYS_NONE.search(comment)
    return in_list and bool(_ELIDING_LIST_COMMENT.search(comment))
