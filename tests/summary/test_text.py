"""Sentences, cuts, chunks, keywords and readability."""

import unicodedata

import pytest

from reviewchain.summary.analysis import analyse
from reviewchain.summary.readability import english_syllables, measure_readability
from reviewchain.text.sentences import shorten, split_sentences
from tests.summary.samples import example_article


def sentences_of(text, language="en"):
    return [text[start:end] for start, end, _ in split_sentences(text, language)]


def sentence(words):
    return "Start " + "word " * (words - 2) + "done."


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. Watson met Mr. Holmes at 5 p.m. on Jan. 3.", "It cost approx. 3.4 million.", "Why?"]),
        (
            "en",
            ['He said "it works."', "It is **bold.**", "So 😀 they say.[1]", "It is wrapped\nover lines."],
        ),
        ("en", ["all in small letters.", "and still two sentences."]),
        ("ru", ["Поэт А. С. Пушкин жил на наб. Мойки, т.е. в центре.", "См. рис. 2 ниже.", "Это всё."]),
        ("ru", ["Он вошёл.", "— Да! — ответил он.", "Это был я.", "Конец."]),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(language, sentences):
    assert sentences_of(" ".join(sentences), language) == sentences


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_headings_and_list_items_are_sentences(newline):
    lines = ["# Title", "Some text", "- one", "- two", "1. Three"]
    assert sentences_of(newline.join(lines)) == lines


@pytest.mark.parametrize("frame", ["{}", '"{}"'])
def test_a_long_paragraph_or_quotation_is_split_throughout(frame):
    assert len(sentences_of(frame.format(" ".join([sentence(9)] * 300)))) == 300


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("It fits in the limit, exactly.", "It fits in the limit, exactly."),
        ("It opened. It works. It is well used.", "It opened. It works."),
        ("The first sentence ends there. More.", "The first sentence ends there."),
        ("The new lane cost them about 3.4 million", "The new lane cost them about…"),
        ("They all went to see Dr. Watson today.", "They all went to see Dr…"),
        ("Xyz. Unknown abbreviations say nothing", "Xyz. Unknown abbreviations…"),
        ("Internationalisation, localisation", "Internationalisation…"),
        ("x" * 40, "x" * 29 + "…"),
    ],
)
def test_text_is_cut_at_a_sentence_else_at_a_word(text, short):
    assert shorten(text, 30, "en") == short


@pytest.mark.parametrize("language", ["en", "ru"])
def test_chunks_are_whole_sentences_of_100_to_200_words(language):
    text = example_article(language) * 3
    for chunk in analyse(text, language).chunks:
        assert 100 <= len(chunk.text.split()) <= 200
        assert chunk.text.endswith(".") or text[chunk.end] == "\n"
        assert len(chunk.keywords) == 5


@pytest.mark.parametrize(
    ("lengths", "chunks"),
    [([30], [30]), ([50, 50, 50, 60], [100, 110]), ([90, 150], [90, 150]), ([450], [150, 150, 150])],
)
def test_a_chunk_is_short_or_splits_a_sentence_only_when_it_must(lengths, chunks):
    text = " ".join(map(sentence, lengths))
    assert [len(chunk.text.split()) for chunk in analyse(text, "en").chunks] == chunks


def test_keywords_join_inflections_and_skip_stop_words_and_code():
    english = "The cycle lane is open. Cycle lanes are for them.\n\n```\nprint(print(print))\n```\n"
    assert analyse(english, "en").keywords == ["cycle lane", "open"]
    assert analyse("Это мост. Автобус и автобусы, для автобуса.", "ru").keywords == ["автобус", "мост"]


@pytest.mark.parametrize(
    "words",
    [
        "прежде поскольку вследствие несмотря благодаря спустя вокруг словно причём лишь",
        "своему своими нашим вашего котором какому такую этими всякий любых некоторых остальной прочее",
        "кто-то какой-либо где-нибудь кое-что всё-таки по-прежнему во-первых",
        "будем являлся могло нею чьих ничем обеих нескольких",
        "НЕ ИЗ ПО ОТ которыи\u0306 потому\u0301 еще\u0308",
    ],
)
def test_russian_function_words_are_never_keywords(words):
    analysis = analyse(f"Мост {words}. " * 3, "ru")
    assert analysis.keywords == analysis.chunks[0].keywords == ["мост"]


def test_accents_that_are_saved_apart_from_their_letters_change_nothing():
    whole, apart = (
        analyse(unicodedata.normalize(form, example_article("ru")), "ru") for form in ("NFC", "NFD")
    )
    assert (apart.readability, apart.keywords) == (whole.readability, whole.keywords)


def test_the_formulas_give_their_published_values():
    # 206.835 - 1.015 * 5 - 84.6 * 8 / 5, and 206.835 - 1.3 * 4 - 60.1 * 10 / 4
    english = measure_readability(["The council opened a crossing."], "en")
    russian = measure_readability(["Город открыл новую дорогу."], "ru")
    assert (english.score, english.level) == (66.4, "Standard")
    assert (russian.score, russian.level) == (51.4, "Fairly Difficult")


def test_text_in_another_script_has_no_readability_level():
    assert measure_readability(["自行车道很好"], "en").level == "Unknown"


def test_english_syllables():
    words = {"the": 1, "make": 1, "liked": 1, "table": 2, "wanted": 2, "places": 2, "lately": 2, "radio": 3}
    assert {word: english_syllables(word) for word in words} == words


def test_reading_time_rounds_up():
    assert [analyse("word " * count, "en").reading_minutes for count in (1, 200, 201)] == [1, 1, 2]
