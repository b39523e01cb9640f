"""The kinds of repair, each with the warning that records it."""

from enum import Enum

from reviewchain.schemas.warning import JobWarning


class Repair(Enum):
    THINKING = "Thinking outside the answer was ignored."
    SURROUNDING_TEXT = "A code fence or prose around the JSON was ignored."
    EXTRA_OBJECT = "Other JSON in the reply, which does not contradict the answer, was ignored."
    WRAPPER = "The answer was taken out of a wrapper."
    ENCODED_JSON = "JSON sent inside a string was decoded."
    COMMENT = "Comments in the JSON were ignored."
    TRAILING_COMMA = "Trailing commas were ignored."
    MISSING_COMMA = "Missing commas were supplied."
    DIALECT = "Quotes, keys or constants in a spelling other than JSON's were read."
    RAW_CONTROL = "Unescaped line breaks or control characters in strings were kept."
    STRAY_ESCAPE = "Backslashes that are not JSON escapes were read."
    INNER_QUOTE = "Unescaped quotes inside strings were kept as text."
    REPEATED_KEY = "A key that was repeated with the same value was read once."
    KEY_SPELLING = "Keys in another case or spelling were matched to their fields."
    UNKNOWN_KEY = "Keys that the contract does not have were ignored."
    ENUM_SPELLING = "Fixed values in another case or spelling were matched."
    BOOLEAN_WORD = "Words such as yes and no were read as booleans."
    NUMBER_STRING = "Numbers sent as strings were read as numbers."
    LIST_FORM = "An object in place of a list was read as the list's items."

    @property
    def warning(self) -> JobWarning:
        return JobWarning(code=f"reply_{self.name.lower()}", message=self.value)
