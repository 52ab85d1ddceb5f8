"""Dates and times in the spellings of spreadsheets. One written with no offset comes back naive: local time."""

import re
import warnings
from contextlib import suppress
from datetime import datetime, time

from dateutil import parser

from ocubench.errors import UsageError

DATE_ORDERS = ("dmy", "mdy")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?![\d:])")
# 2026-03-14_15h39.05.576, and from older versions 2026_Mar_14_1539.
_PSYCHOPY = re.compile(r"^(\d{4})[-_](\w+)[-_](\d\d)_(\d\d)h?(\d\d)(?:\.(\d\d(?:\.\d+)?))?$")
_ISO = re.compile(r"\d{4}-\d\d-\d\dT")
_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AP]M)?", re.IGNORECASE)
_YEARS = range(1900, 2200)


def readings(text: str) -> dict[str, datetime]:
    """What the text means under each order of day and month that fits it."""
    match = None
    if not _ISO.match(text):  # An export's dates are ISO, and searching each for other spellings would be slow.
        text = _PSYCHOPY.sub(lambda found: "{}-{}-{} {}:{}:{}".format(*found.groups("00")), text.strip())
        match = _YEAR_LAST.search(text)
    if match:
        first, mark, second, year = match.groups()
        year = year if len(year) == 4 else str(parser.parserinfo().convertyear(int(year)))
        spelt = {"dmy": f"{year}-{second:0>2}-{first:0>2}", "mdy": f"{year}-{first:0>2}-{second:0>2}"}
        if mark == ".":
            del spelt["mdy"]  # Wherever dates are dotted, the day comes first.
        found = {order: _parse(text.replace(match[0], day, 1)) for order, day in spelt.items()}
    else:
        found = dict.fromkeys(DATE_ORDERS, _parse(text))
    return {order: moment for order, moment in found.items() if moment and moment.year in _YEARS}


def parse_moment(text: str) -> datetime:
    """One typed date, with or without a time."""
    found = set(readings(text).values())
    if len(found) != 1:
        problem = "could be read day first or month first" if found else "is not a date"
        raise UsageError(f"{text[:40]!r} {problem}. Write it as year-month-day, such as 2026-03-14.")
    return found.pop()


def time_of_day(text: str) -> time | None:
    """Such as 14:05, 14:05:30 or 2:05 PM."""
    moment = _parse(f"2000-01-01 {text}") if _CLOCK.fullmatch(text) else None
    return moment.time() if moment else None


def _parse(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if text.isdigit() or re.search(r"\d{4}-(1[3-9]|[2-9]\d)-", text):
        return None  # dateutil would invent a date from a bare number, and swap an impossible month with the day.
    with suppress(ValueError, OverflowError, parser.UnknownTimezoneWarning), warnings.catch_warnings():
        warnings.simplefilter("error", parser.UnknownTimezoneWarning)
        # dateutil reads UTC+1 as an hour behind, and fills in missing parts: two different fillers show those up.
        text = re.sub(r"(?:UTC|GMT)(?=[+-])", "", text)
        one, other = (parser.parse(text, default=filler) for filler in (datetime(2000, 1, 1), datetime(2004, 3, 3)))
        return one if one == other else None
    return None
