"""Reads back what only ocubench's own exports have, and notices what a spreadsheet or an editor has changed."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from ocubench.definitions import RunTest, definition_of
from ocubench.errors import UsageError, one_of
from ocubench.model import values
from ocubench.model.event import READING, WITHDRAWN, Event
from ocubench.model.facts import EYE_FACTS
from ocubench.model.result import Result
from ocubench.model.run import Parent
from ocubench.model.values import Json
from ocubench.store.exchange import columns
from ocubench.store.exchange.origins import Origin
from ocubench.store.rows.placing import older_warnings
from ocubench.store.rows.projection import RUN_LABELS
from ocubench.tables import FLAGS, Row

# What spreadsheets make of IDs such as 12E345, 1-2 and 1.10.
_CONVERTED = re.compile(r"[\d.,]+E[+-]\d+|\d+([-/.,]\d+)+|\d+[-. ]+[a-z]{3}|[a-z]{3}[-. ]\d+", re.IGNORECASE)
_DAMAGED = "its details are damaged. Export the file again, and leave that column as it is."
_ROUNDING = 0.0051  # A spreadsheet may save the two decimals that it shows.


@dataclass(frozen=True)
class Details:
    """What the column of that name holds."""

    settings: dict[str, Json] = field(default_factory=dict)
    result: dict[str, Json] = field(default_factory=dict)
    amendments: tuple[Event, ...] = ()
    parent: Parent | None = None
    origin: Origin | None = None  # Since format 3.
    warnings: Sequence[Event] = ()  # Of format 2: epilepsy and withdrawal.
    issued: tuple[Json, ...] = ()  # A copy of the columns that `columns.issued_figures` names. Not in format 1.
    imported_at: str | None = None  # What an undated run has for its start. Since format 3.


def details_of(row: Row) -> Details:
    text = row.optional_text("details")
    if text is None:
        return Details()
    try:
        found = json.loads(text)
        amendments = _changes(found["amendments"], ("subject", READING, *RUN_LABELS, "age_years", *EYE_FACTS))
        warnings = older_warnings(found.get("epilepsy", ()), _changes(found.get("withdrawal", ()), [WITHDRAWN]))
        for warning in warnings:
            values.elapsed(warning.at)
        origin = Origin.model_validate(found["origin"]) if "origin" in found else None
        parent = _parent(**found["measurement"]) if "measurement" in found else None
        issued = tuple(map(float, found.get("issued", ())))
        imported_at = values.timestamp(datetime.fromisoformat(found["imported_at"])) if "imported_at" in found else None
        settings, result = dict(found["settings"]), dict(found["result"])
        return Details(settings, result, amendments, parent, origin, warnings, issued, imported_at)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UsageError(_DAMAGED) from error


def _changes(listed: Iterable[dict[str, Json]], fields: Sequence[str]) -> tuple[Event, ...]:
    changes = tuple(Event(**each) for each in listed)
    for change in changes:
        one_of(change.field, "field", fields)
        values.elapsed(change.at)
    return changes


def _parent(id: str, test: str, result: dict[str, Json] | None) -> Parent:
    issued = None if result is None else definition_of(test).result_type(result)
    if issued and issued.verdict.usable:
        issued.as_shown()  # Fails on a missing figure.
    return Parent(values.required_text(id, "measurement ID"), definition_of(test).name, issued)


def subject_of(row: Row, run_id: str) -> tuple[str, bool]:
    """The ID, with any zeros that a spreadsheet dropped, and whether its checksum holds."""
    subject = row.text("subject")
    if "subject_check" not in row.positions:
        return subject, False
    # The last cell of every exported row, so it also shows where a file was cut short.
    check = row.text("subject_check").lower()
    for zeros in range(values.MAX_SUBJECT_CHARACTERS if subject.isdecimal() else 1):
        if columns.subject_check(run_id, "0" * zeros + subject) == check:
            return "0" * zeros + subject, True
    if _CONVERTED.fullmatch(subject):
        raise UsageError(
            f"a spreadsheet seems to have turned the subject's ID into {subject!r}. "
            "Type the ID again as text; or, if it is right, remove the column subject_check."
        )
    return subject, False


def result_of(row: Row, definition: RunTest, details: Details) -> Result | None:
    """None for a run that is to be scored from its trials."""
    main, rest = definition.measure.field, details.result
    if main not in rest and row.optional_number(main) is None and row.optional_text("trial"):
        return None
    fields = {**rest, "reliable": row.choice("reliable", FLAGS), "reason": row.optional_text("reason")}
    for name, its_columns in definition.result_columns.items():
        if name in rest:
            continue
        if isinstance(its_columns, str):
            fields[name] = row.number(its_columns)
        elif isinstance(its_columns, tuple):
            fields[name] = [row.number(column) for column in its_columns]
        else:
            fields[name] = {key: row.number(column) for key, column in its_columns.items()}
    try:
        result = definition.result_type(fields)
    except (ValueError, TypeError) as error:
        raise UsageError(_DAMAGED) from error
    if _is_edited(result, details):
        raise UsageError(
            f"its result has been edited: {row.heading(main)}, its interval and {row.heading('reliable')} are not as "
            "issued. Export the file again. To leave a run out, use `ocubench exclude`."
        )
    return result


def _is_edited(result: Result, details: Details) -> bool:
    figures = columns.issued_figures(result)
    if details.issued:
        pairs = zip(figures, details.issued, strict=False)
        return len(figures) != len(details.issued) or not all(math.isclose(*x, abs_tol=_ROUNDING) for x in pairs)
    if len(figures) < 4 or not result.verdict.usable:
        return False
    _, value, low, high = figures
    return not low - _ROUNDING <= value <= high + _ROUNDING
