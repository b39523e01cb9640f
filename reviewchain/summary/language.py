"""Whether a reply is in the language that was asked for. A text too short to tell passes."""

from itertools import pairwise

from reviewchain.schemas.summary_reply import InsightsReply, SummaryReply
from reviewchain.schemas.summary_request import Language
from reviewchain.text.prose import WORD, WORD_IN, prose_of
from reviewchain.text.word_lists import word_list

WRONG_LANGUAGE = "wrong_language"
LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "ru": "Russian"}

_PROSE_FIELDS = {"tldr", "summary_250", "summary_1000", "key_ideas", *InsightsReply.model_fields}
_FEWEST_LETTERS = 8
# No English or Russian runs to this many different words without one of its commonest.
_LONG_ENOUGH_FOR_OWN_WORD = 30


def in_another_language(reply: SummaryReply | InsightsReply, language: Language) -> list[str]:
    """The names of the prose fields that are plainly not in `language`."""
    texts = {name: value for name, value in reply if name in _PROSE_FIELDS}
    return [
        name
        for name, value in texts.items()
        if _is_foreign(value if isinstance(value, str) else " ".join(value), language)
    ]


def _is_foreign(text: str, language: Language) -> bool:
    text = prose_of(text)
    words = WORD.findall(text)
    # Names and acronyms, such as "Kubernetes" in Russian, are at home in any language.
    common = [word for word in words if word.isalpha() and not word[0].isupper()]
    own_letters = sum(map(len, WORD_IN[language].findall(text)))
    other_letters = len(WORD_IN[language].sub("", "".join(common)))
    if other_letters >= _FEWEST_LETTERS and other_letters > 2 * own_letters:
        return True

    own = {word.lower() for word in words}.intersection(word_list(f"commonest_{language}"))
    # Not those that lead into a name, as in "Tour de France".
    leading = {word.lower() for word, following in pairwise(words) if following.islower()}
    foreign = leading.intersection(word_list(f"foreign_to_{language}"))
    return len(foreign) > max(len(own), 1) or (not own and len(set(common)) >= _LONG_ENOUGH_FOR_OWN_WORD)
