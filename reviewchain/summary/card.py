"""A summary as one plain-text chat message."""

from dataclasses import dataclass

from reviewchain.schemas.summary import KeyStat, Summary
from reviewchain.schemas.summary_request import Language
from reviewchain.summary.language import WRONG_LANGUAGE
from reviewchain.summary.source import SOURCE_TRIMMED

# Telegram's limit. It counts UTF-16 units, so an emoji takes two.
MAX_CARD_UNITS = 4096
_MAX_LINE_CHARACTERS = 300


@dataclass(frozen=True)
class _Wording:
    in_brief: str
    key_ideas: str
    figures: str
    quotes: str
    open_questions: str
    notice: str
    trimmed: str
    wrong_language: str
    high_risk: str
    reading_time: str
    quotation: str
    thousands_mark: str
    decimal_mark: str


_WORDING: dict[Language, _Wording] = {
    "en": _Wording(
        in_brief="In brief",
        key_ideas="Key ideas",
        figures="Figures",
        quotes="Quotes",
        open_questions="Open questions",
        notice="Note",
        trimmed="Only the first part of the article was summarised.",
        wrong_language="Some or all of this summary is not in English.",
        high_risk="This summary may be inaccurate; check it against the article.",
        reading_time="Reading time: {} min",
        quotation="“{}”",
        thousands_mark=",",
        decimal_mark=".",
    ),
    "ru": _Wording(
        in_brief="Коротко",
        key_ideas="Главное",
        figures="Цифры",
        quotes="Цитаты",
        open_questions="Открытые вопросы",
        notice="Внимание",
        trimmed="Пересказано только начало статьи.",
        wrong_language="Пересказ или его часть не на русском языке.",
        high_risk="В пересказе возможны неточности; сверьтесь со статьёй.",
        reading_time="Время чтения: {} мин",
        quotation="«{}»",
        thousands_mark="\u00a0",
        decimal_mark=",",
    ),
}


def summary_card(summary: Summary) -> str:
    """Notices, the title and the summary always fit; the link comes next, then whole list items."""
    words = _WORDING[summary.language]
    notices = "\n".join(f"{words.notice}: {_line(notice)}" for notice in _notices(summary, words))
    heading = f"{_line(summary.title)}\n{words.in_brief}: {_line(summary.tldr)}"
    blocks = [block for block in (notices, heading, summary.summary_1000) if block]
    footer = words.reading_time.format(summary.estimated_reading_time_min)
    for extra in (summary.url, " ".join(summary.topic_tags)):
        if extra and _fits(*blocks, footer, extra):
            footer += f"\n{extra}"

    sections = {
        words.key_ideas: summary.key_ideas,
        words.figures: [_stat(stat, words) for stat in summary.key_stats],
        words.quotes: [_quoted(quote.plain, words) for quote in summary.extractive_quotes],
        words.open_questions: summary.insights.open_questions,
    }
    for title, items in sections.items():
        section = title
        for item in items:
            longer = f"{section}\n• {' '.join(item.split())}"
            if _fits(*blocks, longer, footer):
                section = longer
        if section != title:
            blocks.append(section)
    return "\n\n".join([*blocks, footer])


def _line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _MAX_LINE_CHARACTERS else line[:_MAX_LINE_CHARACTERS].rsplit(" ", 1)[0] + "…"


def _fits(*blocks: str) -> bool:
    # One unit is left for the line break that printing adds.
    return len("\n\n".join(blocks).encode("utf-16-le")) // 2 < MAX_CARD_UNITS


def _notices(summary: Summary, words: _Wording) -> list[str]:
    messages = {warning.code: warning.message for warning in summary.warnings}
    notices = [messages["stand_in"]] if "stand_in" in messages else []
    if SOURCE_TRIMMED in messages:
        notices.append(words.trimmed)
    if WRONG_LANGUAGE in messages:
        notices.append(words.wrong_language)
    if summary.hallucination_risk == "high":
        notices.append(words.high_risk)
    return notices


def _quoted(sentence: str, words: _Wording) -> str:
    """In quotation marks, unless it has its own."""
    return sentence if sentence.startswith(('"', "“", "«")) else words.quotation.format(sentence)


def _stat(stat: KeyStat, words: _Wording) -> str:
    may_be_a_year = not stat.unit and 1800 <= stat.value <= 2100
    number = str(stat.value) if may_be_a_year else f"{stat.value:,}"
    number = number.translate({ord(","): words.thousands_mark, ord("."): words.decimal_mark})
    unit = stat.unit or ""
    if unit in ("$", "£", "€") and words.decimal_mark == ".":
        figure = unit + number
    else:
        figure = number + unit if unit in ("%", "") else f"{number} {unit}"
    return f"{stat.label}: {figure}" if stat.label else figure
