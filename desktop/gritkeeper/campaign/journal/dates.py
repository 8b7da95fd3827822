"""Dates in words. They are in English, like the rest of the window, whatever the system's language is."""

import re
from datetime import date, timedelta

from gritkeeper.domain.values import Refusal

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_FIRST_YEAR, _LAST_YEAR = 1970, 2999


def long_date(day: date) -> str:
    """Return the date as "Friday 4 December 2026"."""
    return f"{_WEEKDAYS[day.weekday()]} {day.day} {_MONTHS[day.month - 1]} {day.year}"


def short_date(day: date, today: date) -> str:
    """Return the date as "4 Dec", with its year if that is not this year."""
    text = f"{day.day} {_MONTHS[day.month - 1][:3]}"
    return text if day.year == today.year else f"{text} {day.year}"


def how_long_ago(day: date, today: date) -> str:
    """Return words such as "yesterday", "3 weeks ago" or "in 2 days"."""
    days = abs((today - day).days)
    if days < 2:
        return "today" if day == today else "yesterday" if day < today else "tomorrow"
    if days == 7:
        span = "a week"
    elif days < 14:
        span = f"{days} days"
    elif days < 70:
        span = f"{days // 7} weeks"
    else:
        span = f"{days // 30} months" if days < 730 else f"{days // 365} years"
    return f"{span} ago" if day < today else f"in {span}"


def parse_date(text: str, today: date) -> date:
    """Read "2026-12-04", "4 Dec 2026", "December 4" or "yesterday". A date with no year is the nearest such date."""
    words = re.findall(r"[0-9]+|[^\W\d]+", re.sub(r"(?<=[0-9])(st|nd|rd|th)\b", "", text.lower()))
    words = [word for word in words if len(word) < 3 or not any(day.lower().startswith(word) for day in _WEEKDAYS)]
    if len(words) == 1 and (offset := {"yesterday": -1, "today": 0, "tomorrow": 1}.get(words[0])) is not None:
        return today + timedelta(offset)
    numbers = [int(word) for word in words if word.isascii() and word.isdigit() and len(word) <= 4]
    months = [
        number
        for word in words
        for number, month in enumerate(_MONTHS, 1)
        if len(word) >= 3 and month.lower().startswith(word)
    ]
    if len(words) == len(numbers) == 3 and len(words[0]) == 4:
        years, month, day = numbers[:1], numbers[1], numbers[2]
    elif len(months) == 1 and len(numbers) == len(words) - 1 and len(numbers) in (1, 2):
        years, month, day = numbers[1:] or [today.year - 1, today.year, today.year + 1], months[0], numbers[0]
    else:
        raise Refusal(f"Write a date such as {today.day} {_MONTHS[today.month - 1]} {today.year}, or {today}.", "date")
    if not _FIRST_YEAR <= years[0] <= _LAST_YEAR:
        raise Refusal(f"The year must be from {_FIRST_YEAR} to {_LAST_YEAR}.", "date")
    dates = [found for year in years if (found := _date_or_none(year, month, day))]
    if not dates:
        raise Refusal("There is no such day in the calendar.", "date")
    return min(dates, key=lambda found: abs(found - today))


def _date_or_none(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
