"""Numbers and multipliers that English and Russian write as words."""

from decimal import Decimal

from reviewchain.text.word_lists import word_list

_OTHER_FORMS = dict(pair.split("=") for pair in word_list("other_numbers"))

# In lower case, with "е" for "ё".
NUMBER_WORDS: dict[str, Decimal] = {
    **{word: Decimal(value) for value, word in enumerate(word_list("numbers_from_0_en"))},
    **{word: Decimal(10 * tens) for tens, word in enumerate(word_list("tens_from_20_en"), 2)},
    **{
        stem + end: Decimal(value)
        for value, stem in enumerate(word_list("number_stems_from_5_ru"), 5)
        for end in "ьи"
    },
    **{word: Decimal(value) for word, value in _OTHER_FORMS.items()},
}

_NOUN_ENDINGS = ("", "а", "ов", "ам", "ах")
_MULTIPLIER_FORMS = {
    10**2: ["hundred"],
    10**3: ["thousand", "тыс", *(f"тысяч{end}" for end in ("", "а", "и", "у", "е"))],
    10**6: ["million", "mln", "mn", "млн", *(f"миллион{end}" for end in _NOUN_ENDINGS)],
    10**9: ["billion", "bln", "bn", "млрд", *(f"миллиард{end}" for end in _NOUN_ENDINGS)],
    10**12: ["trillion", "trn", "tn", "трлн", *(f"триллион{end}" for end in _NOUN_ENDINGS)],
}
MULTIPLIERS = {word: value for value, words in _MULTIPLIER_FORMS.items() for word in words}
# "5m" may be metres or millions, so these give a second reading and never replace the first.
MULTIPLIER_LETTERS = {"k": 10**3, "m": 10**6, "b": 10**9}
