"""What counts as a subject ID, an eye, an age and so on. Each check returns the value as it is stored."""

import getpass
import hashlib
import json
import math
import re
import secrets
import unicodedata
from base64 import b32encode
from datetime import UTC, date, datetime, timedelta, timezone
from functools import lru_cache
from typing import Any

from ocubench.errors import UsageError

EYES = ("left", "right", "both")
LENSES = ("natural", "cataract", "implant")
EPILEPSY_ANSWERS = ("no", "yes", "unsure")
MAX_SUBJECT_CHARACTERS = 64
MAX_TEXT_CHARACTERS = 500
MAX_AGE_YEARS = 120
RUN_ID = re.compile("[rs][a-z2-7]{15}")

Json = Any  # One value of a stored JSON object.
# Its spelling must never change, because IDs and protocols are hashed from it. `default` takes NumPy's values.
to_json = json.JSONEncoder(allow_nan=False, separators=(",", ":"), default=lambda value: value.tolist()).encode
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2019\u2018\u02bc\u00b4`", "'") | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
)


def subject_id(value: str) -> str:
    """IDs are text: zeros and letter case count, surrounding spaces and the encoding of accents do not."""
    if not isinstance(value, str):
        raise UsageError(f"The subject ID {value!r} is not text. Give it as a string, so that 007 stays 007.")
    return required_text(value, "subject ID", MAX_SUBJECT_CHARACTERS)


@lru_cache(maxsize=256)
def folded(name: str) -> str:
    """The same for names that differ only in letter case, accents, width, spacing or the kind of apostrophe or dash."""
    letters = unicodedata.normalize("NFKD", name.translate(_LOOKALIKES)).casefold()
    return "".join(letter for letter in letters if not (unicodedata.combining(letter) or letter.isspace()))


def required_text(value: str, name: str, limit: int = MAX_TEXT_CHARACTERS) -> str:
    kept = optional_text(value, name, limit)
    if kept is None:
        raise UsageError(f"The {name} is empty. Give one of 1 to {limit} characters.")
    return kept


def optional_text(value: str | None, name: str, limit: int = MAX_TEXT_CHARACTERS) -> str | None:
    if value is None:
        return None
    value = unicodedata.normalize("NFC", value).replace("\u00a0", " ").strip()
    if len(value) > limit:
        raise UsageError(f"The {name} has {len(value)} characters. Shorten it to {limit}.")
    # Joiners and wide spaces are part of ordinary writing; escapes and direction overrides can disguise a line.
    if not value.isprintable() and not re.sub("[\u200c\u200d\u202f\u3000]", "", value).isprintable():
        raise UsageError(f"The {name} {value!r} holds a line break or a control character. Remove it.")
    return value or None


def age(years: float) -> float:
    if not (math.isfinite(years) and 0 <= years <= MAX_AGE_YEARS):
        raise UsageError(f"An age of {years:g} is not possible. Give it in years, from 0 to {MAX_AGE_YEARS}.")
    return float(years)


def correction(typed: str | None) -> str | None:
    """The lenses worn. Words are taken as they are, but a power needs its sign."""
    text = optional_text(typed, "correction")
    if text and (power := re.match(r"\d*[.,]?\d+", text)) and float(power[0].replace(",", ".")):
        raise UsageError(f"Is the correction +{power[0]} or −{power[0]}? Type its sign first.")
    if text and len(text) == 1 and text.isascii() and text.isalpha():
        raise UsageError(f"The correction {text!r} looks like a stray key. Type a power such as -1.25, or nothing.")
    return text


def operator_name(given: str | None) -> str:
    """Who makes a correction: the name given, or else the computer's login."""
    try:
        return optional_text(given, "operator's name", MAX_SUBJECT_CHARACTERS) or getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def timestamp(moment: datetime | None = None) -> str:
    """Now, or the given moment, in UTC. One spelling throughout, so that text order is time order."""
    return (moment.astimezone(UTC) if moment else datetime.now(UTC)).isoformat(timespec="milliseconds")


def timestamp_after(latest: str | None) -> str:
    """Now, or just after `latest` if the clock is behind that. So what is stored next sorts last."""
    now = timestamp()
    return now if now > (latest or "") else timestamp(datetime.fromisoformat(str(latest)) + timedelta(milliseconds=1))


def local_time(timestamp: str) -> str:
    """To the minute, as people read it."""
    return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M}"


def utc_offset_min(timestamp: str) -> int:
    """Of this computer's time zone at that moment."""
    return round((datetime.fromisoformat(timestamp).astimezone().utcoffset() or timedelta()) / timedelta(minutes=1))


def at_offset(timestamp: str, offset_min: int | None) -> datetime:
    """What a clock at that offset showed. A plain date has no offset, and is stored as midnight UTC."""
    return datetime.fromisoformat(timestamp).astimezone(timezone(timedelta(minutes=offset_min or 0)))


def day_of(timestamp: str) -> date:
    """On this computer's calendar. A run or a visit has a `day` of its own, which holds everywhere."""
    return datetime.fromisoformat(timestamp).astimezone().date()


def today() -> date:
    return day_of(timestamp())


def elapsed(since: str, until: str | None = None) -> timedelta:
    """Between two timestamps, or from one until now."""
    return datetime.fromisoformat(until or timestamp()) - datetime.fromisoformat(since)


def run_id(random_bytes: bytes, simulated: bool) -> str:
    """The first letter marks a simulated run wherever its ID goes, and keeps spreadsheets from seeing a number."""
    return ("s" if simulated else "r") + b32encode(random_bytes).decode().lower()[:15]


def derived_id(letter: str, *identity: Json) -> str:
    """The same in every store. `letter` is r or s for a run, v for a visit and p for a person."""
    return letter + run_id(hashlib.sha256(to_json(identity).encode()).digest(), False)[1:]


def new_id(letter: str) -> str:
    return letter + new_run_id(False)[1:]


def is_virtual_unit(unit_id: str) -> bool:
    return unit_id.startswith(b"virt".hex())


def new_run_id(simulated: bool) -> str:
    return run_id(secrets.token_bytes(10), simulated)


def agree(one: Json, other: Json) -> bool:
    """Whether two JSON values are equal, but for the last digits that a spreadsheet or another processor changes."""
    if one == other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(agree(value, other[key]) for key, value in one.items())
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(agree, one, other))
    if isinstance(one, float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-8)
    return False
