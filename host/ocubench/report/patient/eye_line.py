"""One eye's line for one measure: today, against the norm, and since the baseline and the last visit."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta

from ocubench.change import Change, DayToDay, SubjectHistory
from ocubench.change.comparable import date_text, why_not_comparable
from ocubench.change.comparison import LENS_REPLACED, difference_of, signed_range
from ocubench.definitions.formatter import ResultText, describe, further_remarks
from ocubench.errors import TooLittleData
from ocubench.model.names import EYE_NAMES
from ocubench.model.visit import Measurement
from ocubench.norms import Standing, standing_of

_MOST_UNCOMPARED = 2
_SHORTEST_TREND = timedelta(days=150)  # Over less, a slope a year says little.


@dataclass(frozen=True)
class Since:
    """Today against one earlier visit."""

    day: str
    condition: str | None
    was: str
    size: str
    interval: str
    verdict: str
    course: str | None  # "better" or "worse"; None without a clear change in the measure.
    shape_changed: bool


@dataclass(frozen=True)
class EyeLine:
    """`last_visit` is None where that is the baseline. `remarks` cover the changes too, and leave out the norm."""

    finding: ResultText
    remarks: Sequence[str]
    standing: Standing | None = None
    baseline: Since | None = None
    last_visit: Since | None = None


@dataclass(frozen=True)
class ResultRow:
    """One test under one setting and condition, by eye."""

    name: str
    test: str  # Its title.
    setting: str
    cells: dict[str, EyeLine]
    worse_eye: str | None
    between_eyes: str | None


def eye_line(history: SubjectHistory, now: Measurement, baseline_id: str | None) -> tuple[EyeLine, Measurement | None]:
    """With the baseline's result. Without a baseline visit, that is the first that may be compared."""
    finding = describe(now)
    if now.excluded:
        remarks = [f"It was measured, and left out by the operator: {exclusion_of(now)}."]
        return EyeLine(ResultText("excluded", "Excluded", None, remarks, finding.method), remarks), None
    if now.result is None or not now.reliable:
        return EyeLine(finding, finding.remarks), None

    earlier, chosen = history.earlier(now), baseline_id and history.in_visit(now, baseline_id)
    last, passed_over = history.first_compared(now, earlier)
    baseline, refused = history.first_compared(now, [chosen] if chosen else [])
    notes = list(dict.fromkeys(each.note for each in (*refused, *passed_over)))[:_MOST_UNCOMPARED]
    if baseline is None and (baseline := history.first_compared(now, earlier[::-1])[0]) and baseline_id:
        notes.append("The baseline visit has no such result to compare with, so this eye's first one serves.")
    if last and baseline and last.before.id == baseline.before.id:
        last = None
    changes = [change for change in (baseline, last) if change]
    remarks = [*further_remarks(now.result, now.main_run), *_notes_on(changes), *_trend(history, now), *notes]
    since = (_since(change) if change else None for change in (baseline, last))
    return EyeLine(finding, remarks, standing_of(now), *since), baseline.before if baseline else None


def exclusion_of(measurement: Measurement) -> str:
    return "; ".join(dict.fromkeys(str(run.exclusion) for run in measurement.runs if run.excluded)).rstrip(".")


def worse_eye(right: Measurement | None, left: Measurement | None) -> tuple[str, str] | None:
    """The eye that is clearly worse than its fellow, and a sentence that says so. The rule is that for a change."""
    if not (right and left and right.result and left.result):
        return None
    # The same checks as for two visits of one eye.
    fellow = replace(left, main_run=replace(left.main_run, header=replace(left.main_run.header, eye="right")))
    if why_not_comparable(right, fellow):
        return None
    measure, sd = right.result.measure, DayToDay.of(right.header).sd
    found = difference_of(measure.label, right.result.estimate, left.result.estimate, sd)
    if not found.changed:
        return None
    eye, other = ("left", "right") if measure.course(found.difference) == "worse" else ("right", "left")
    low, high = sorted(map(abs, found.interval))
    size = f"{abs(found.as_printed):.2f} log ({low:.2f} to {high:.2f})"
    return eye, f"The {EYE_NAMES[eye].lower()} is clearly worse than the {other}, by {size}."


def _since(change: Change) -> Since:
    found, shape_changed = change.overall, bool(change.curve_changed)
    unchanged = "the curve changed shape" if shape_changed else "no clear change"
    return Since(
        day=date_text(change.before) or "undated",
        condition=change.before.header.condition,
        was=f"{found.before:z.2f}",
        size=f"{found.as_printed:+z.2f}",
        interval=signed_range(found.interval),
        verdict=f"changed, {change.trend} now" if change.changed else unchanged,
        course=change.trend,
        shape_changed=shape_changed,
    )


def _notes_on(changes: Sequence[Change]) -> list[str]:
    notes: dict[str, str] = {}
    for change in changes:
        found = [LENS_REPLACED if change.lens_replaced else None]
        found += [change.shape.sentence if change.shape and change.shape.changed else None]
        found += [change.confound if change.changed or change.curve_changed else None]
        for note in filter(None, found):
            notes.setdefault(note, f"Against {date_text(change.before)}: {note[0].lower()}{note[1:]}")
    return list(notes.values())


def _trend(history: SubjectHistory, now: Measurement) -> list[str]:
    with suppress(TooLittleData):
        trend = history.trend(now)
        first, *_, last = (date.fromisoformat(visit.day) for visit in trend.visits)
        return [trend.sentence] * (last - first >= _SHORTEST_TREND)
    return []
