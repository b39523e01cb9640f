"""Numbers and multipliers that English and Russian write as words."""

from decimal import Decimal

_ENGLISH_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_ENGLISH_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_RUSSIAN_5_TO_20 = (
    "пят шест сем восем девят десят одиннадцат двенадцат тринадцат четырнадцат пятнадцат шестнадцат "
    "семнадцат восемнадцат девятнадцат двадцат"
)
_OTHER_FORMS = {
    "0": "ноль нуля",
    "1": "один одна одно одного одной одну одном одним",
    "1.5": "полтора полторы полутора",
    "2": "два две двух двум двумя двое вдвое twice",
    "3": "три трех трем тремя трое втрое",
    "4": "четыре четырех четырем четырьмя четверо",
    "8": "восьми",
    "12": "dozen",
    "30": "тридцать тридцати",
    "40": "сорок сорока",
    "50": "пятьдесят пятидесяти",
    "60": "шестьдесят шестидесяти",
    "70": "семьдесят семидесяти",
    "80": "восемьдесят восьмидесяти",
    "90": "девяносто девяноста",
    "100": "сто ста",
    "200": "двести двухсот",
    "300": "триста трехсот",
    "400": "четыреста четырехсот",
    "500": "пятьсот пятисот",
    "600": "шестьсот шестисот",
    "700": "семьсот семисот",
    "800": "восемьсот восьмисот",
    "900": "девятьсот девятисот",
}

# In lower case, with "е" for "ё".
NUMBER_WORDS: dict[str, Decimal] = {
    **{word: Decimal(value) for value, word in enumerate(_ENGLISH_SMALL.split())},
    **{word: Decimal(10 * tens) for tens, word in enumerate(_ENGLISH_TENS.split(), 2)},
    **{stem + end: Decimal(value) for value, stem in enumerate(_RUSSIAN_5_TO_20.split(), 5) for end in "ьи"},
    **{word: Decimal(value) for value, words in _OTHER_FORMS.items() for word in words.split()},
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
