"""Counts and dates, as the reports, the command line and the desk write them."""

from datetime import date


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def day_in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
