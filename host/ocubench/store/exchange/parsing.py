"""Turns a table's row into a run and a trial. Rows come from an export, or from another instrument."""

import math
import re
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from ocubench.definitions import RunTest, run_test, run_tests
from ocubench.definitions.trial_format import SIDES
from ocubench.errors import UsageError
from ocubench.model import values
from ocubench.model.facts import logmar, logmar_of_decimal, parse_acuity
from ocubench.model.run import (
    BENCH,
    IMPORTED,
    OTHER_APPARATUS,
    OTHER_INSTRUMENT,
    PHOTOMETER,
    SOURCE_ROW,
    UNDATED,
    RunHeader,
    StoredRun,
    TrialRecord,
)
from ocubench.model.subject import YEAR
from ocubench.model.values import Json
from ocubench.store.exchange import exported_rows
from ocubench.store.exchange.exported_rows import Details
from ocubench.tables import FLAGS, Row, Table

OTHER_SPELLINGS = {
    "run_id": ("run",),
    "subject": ("subject_id", "participant", "participant_id", "patient", "patient_id", "observer"),
    "started_at": ("date", "test_date", "exam_date", "visit_date"),
    "age_years": ("age",),
    "acuity_logmar": ("logmar", "va_logmar", "bcva_logmar"),
    "acuity_decimal": ("decimal_acuity", "va_decimal", "visus"),
    "acuity_snellen": ("snellen", "va_snellen"),
    "birth_date": ("date_of_birth", "dob"),
    "luminance_cd_m2": ("luminance",),
    "trial": ("trial_number",),
    "response": ("answer",),
}
EYE_SPELLINGS = {**SIDES, "both": "both", "os": "left", "od": "right", "ou": "both", "le": "left", "re": "right"}
# What is taken from another instrument's file, whether it has results or trials.
LABELS = (
    *("run_id", "subject", "eye", "test", "condition", "correction", "simulated", "excluded", "exclusion"),
    *("started_at", "ended_at", "utc_offset_min", "age_years", "birth_date", "lens", "diagnosis"),
    *("acuity_logmar", "acuity_decimal", "acuity_snellen", "luminance_cd_m2", "glare_lux", "seed", "planned_trials"),
    *("unit_id", "calibration_id", "calibration_kind", "firmware_version"),
)
_LENSES = {**{lens: lens for lens in values.LENSES}, "phakic": "natural", "pseudophakic": "implant", "iol": "implant"}
_FINISHED = {"finished": True, "unfinished": False}
_VISIT_ID = re.compile("v[a-z2-7]{15}")
_EXPONENT = re.compile(r"\d([.,]\d+)?e[+-]\d+", re.IGNORECASE)
_TIME_ZONES = timedelta(days=1)


class ParsedRun(NamedTuple):
    run: StoredRun  # Without its trials.
    unscored: bool  # Whether it must still be scored from them.
    details: Details
    same_id: bool  # Whether an export's checksum vouches for the subject's ID.


def is_exported(row: Row) -> bool:
    return bool(values.RUN_ID.fullmatch(row.cell("run_id")))


def parse_run(
    row: Row, now: str, instrument: str | None = None, test: RunTest | None = None, birth_row: Row | None = None
) -> ParsedRun:
    """`instrument` names the maker of a row that is not from an export. `birth_row` has the subject's date of birth."""
    label, exported, visit_id = row.cell("run_id"), is_exported(row), row.cell("visit_id")
    details = exported_rows.details_of(row) if exported else Details({OTHER_INSTRUMENT: True})
    definition = test or _test_of(row)
    started, ended = row.optional_moment("started_at"), row.optional_moment("ended_at")
    if started and not exported and values.elapsed(now, values.timestamp(started)) > _TIME_ZONES:
        raise UsageError(f"{row.heading('started_at')} {row.cell('started_at')!r} is in the future. Correct it.")
    header = _header(row, definition, details.settings | ({} if started else {UNDATED: True}), instrument)
    exclusion = values.optional_text(row.optional_text("exclusion"), "exclusion")
    finished = row.optional_choice("status", _FINISHED) is not False
    result = exported_rows.result_of(row, definition, details) if exported and finished else None
    start = _start(row, started, exported and OTHER_INSTRUMENT not in header.settings)
    started_at, offset_min = start or (details.imported_at or now, None)
    if UNDATED in header.settings:
        offset_min = None
    run = StoredRun(
        label if exported else _derived_id(label, header, started, instrument),
        header,
        started_at,
        utc_offset_min=offset_min,
        acuity_logmar=_acuity_logmar(row),
        diagnosis=values.optional_text(row.optional_text("diagnosis"), "diagnosis"),
        ended_at=values.timestamp(ended) if ended else None,
        result=result,
        stop_reason=row.optional_text("stop_reason"),
        age_years=_age_years(row, started, birth_row or row),
        lens=row.optional_choice("lens", _LENSES),
        exclusion=exclusion or ("no reason given" if row.optional_choice("excluded", FLAGS) else None),
        host_version=row.optional_text("host_version"),
        trial_count=(row.optional_integer("trials") or 0) if exported else 0,
        amendments=details.amendments,
        visit_id=visit_id if _VISIT_ID.fullmatch(visit_id) else None,
        parent=details.parent,
    )
    return ParsedRun(run, finished and result is None, details, exported and exported_rows.subject_of(row, label)[1])


def with_source(run: StoredRun, table: Table, line: int, position: int | None) -> StoredRun:
    """Notes the cell in which another instrument's run begins, by which a second reading of it is known."""
    settings = run.header.settings | {SOURCE_ROW: f"{table.digest}:{line}:{position}"}
    return replace(run, header=replace(run.header, settings=settings))


def _start(row: Row, started: datetime | None, measured_here: bool) -> tuple[str, int | None] | None:
    """The time in UTC, and the site's offset. A plain date is midnight UTC with no offset, so it stays that date."""
    if started is None:
        return None
    at = values.timestamp(started)
    if (offset_min := row.optional_integer("utc_offset_min")) is not None:
        if abs(offset_min) >= 24 * 60:
            raise UsageError(f"{row.heading('utc_offset_min')} {offset_min} is not possible. Give it in minutes.")
        return at, offset_min
    if started.time() == time() and not (measured_here or started.utcoffset()):
        return values.timestamp(started.replace(tzinfo=UTC)), None
    # An export's times are in UTC wherever it was made. Before format 3 it did not say where that was.
    if (offset := started.utcoffset()) is None or (is_exported(row) and not offset):
        return at, values.utc_offset_min(at)
    return at, round(offset / timedelta(minutes=1))


def _acuity_logmar(row: Row) -> float | None:
    if (value := row.optional_number("acuity_logmar")) is not None:
        return logmar(value)
    if (value := row.optional_number("acuity_decimal")) is not None:
        return logmar_of_decimal(value)
    return parse_acuity(row.optional_text("acuity_snellen") or "")


def _header(row: Row, definition: RunTest, settings: dict[str, Json], instrument: str | None) -> RunHeader:
    label, exported, unit_id = row.cell("run_id"), is_exported(row), row.optional_text("unit_id")
    subject, vouched_for = exported_rows.subject_of(row, label) if exported else (row.text("subject"), False)
    if not vouched_for and _EXPONENT.fullmatch(subject):
        raise UsageError(
            f"a spreadsheet or R seems to have turned the subject's ID into the number {subject!r}. "
            "Store that column as text, and type the ID again."
        )
    task, own_settings = definition.trial_format.task_and_settings(row)
    # Exports of format 1 have no column for the apparatus.
    apparatus = row.optional_text("apparatus") if exported else instrument
    apparatus = apparatus or (OTHER_APPARATUS if OTHER_INSTRUMENT in settings else BENCH)
    procedures = {name: name for name in (*definition.procedures, IMPORTED)}
    # Any one sign of a virtual bench is enough, since columns get deleted.
    virtual = (exported and label.startswith("s")) or values.is_virtual_unit(unit_id or "")
    luminance_cd_m2, glare_lux = row.optional_number("luminance_cd_m2"), row.optional_number("glare_lux")
    if (luminance_cd_m2 is not None and luminance_cd_m2 <= 0) or (glare_lux or 0) < 0:
        raise UsageError("a luminance or glare level is not above 0. Give it in cd/m² or lux, or leave it empty.")
    return RunHeader(
        subject=values.subject_id(subject),
        eye=row.choice("eye", EYE_SPELLINGS),
        test=definition.name,
        procedure=row.optional_choice("procedure", procedures) or definition.procedures[0],
        procedure_version=row.optional_integer("procedure_version") or 0,
        seed=row.optional_integer("seed"),
        simulated=bool(row.optional_choice("simulated", FLAGS)) or virtual,
        task=task,
        luminance_cd_m2=luminance_cd_m2,
        planned_trials=row.optional_integer("planned_trials"),
        settings=settings | own_settings,
        apparatus=apparatus,
        calibration_kind=row.optional_text("calibration_kind") or (PHOTOMETER if apparatus == BENCH else None),
        glare_lux=glare_lux or None,
        condition=values.optional_text(row.optional_text("condition"), "condition"),
        correction=values.optional_text(row.optional_text("correction"), "correction"),
        unit_id=unit_id,
        calibration_id=row.optional_text("calibration_id"),
        firmware_version=row.optional_text("firmware_version"),
    )


def _age_years(row: Row, started: datetime | None, birth_row: Row) -> float | None:
    """A date of birth gives the age on the day, and is not kept."""
    if (age := row.optional_number("age_years")) is not None:
        return values.age(age)
    born, written = birth_row.optional_moment("birth_date"), birth_row.cell("birth_date")
    if born is None or not (started or row.optional_moment("birth_date")):
        return None
    if started is None:
        raise UsageError(
            f"{row.heading('birth_date')} gives no age without the date of the test. "
            "Fill that in, or name it with --column 'HEADING=date'."
        )
    years = (started.replace(tzinfo=None) - born.replace(tzinfo=None)) / YEAR
    if years < 0 and str(born.year) not in written:  # Two digits were taken for this century.
        years += 100
    if not 0 <= years <= values.MAX_AGE_YEARS:
        raise UsageError(f"{row.heading('birth_date')} {written!r} gives an age of {years:.0f}. Correct it.")
    return math.floor(10 * years + 0.03) / 10  # Rounded down, give or take a leap day.


def is_trial(row: Row, header: RunHeader) -> bool:
    numbered_or_answered = row.optional_text("trial") or row.optional_text("response")
    return bool(numbered_or_answered or run_test(header.test).trial_format.recognises(row))


def is_whole_trial(row: Row) -> bool:
    """Programs also write rows for their instructions, and for a trial that was cut off before its answer."""
    answered = row.optional_text("response") or row.optional_text("correct")
    return bool(answered) and any(test.trial_format.recognises(row) for test in run_tests())


def parse_trial(row: Row, header: RunHeader, rows_before: int) -> TrialRecord:
    """A file that does not number its trials has them in order."""
    stimulus, response = run_test(header.test).trial_format.parse(row, header)
    number = row.integer("trial") if "trial" in row.positions else rows_before + 1
    boot_id, trial_id = _device_id(row.optional_text("boot_id")), _device_id(row.optional_text("trial_id"))
    return TrialRecord(number, stimulus, response, row.optional_number("reaction_ms"), boot_id, trial_id)


def _test_of(row: Row) -> RunTest:
    tests = run_tests()
    if named := row.optional_choice("test", {test.name.casefold(): test for test in tests}):
        return named
    found = [test for test in tests if test.trial_format.recognises(row) or row.optional_text(test.measure.field)]
    return next(iter(found or [test for test in tests if test.measure.field in row.positions] or tests))


def _device_id(text: str | None) -> Json:
    return int(text) if text and text.isdecimal() and len(text) < 19 else text


def _derived_id(label: str, header: RunHeader, started: datetime | None, instrument: str | None) -> str:
    """The same run always gets the same ID, so that importing twice changes nothing. Never change what goes into it."""
    label = re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", label)  # Spreadsheets respell a run's number.
    written = started and started.replace(tzinfo=None).isoformat()  # The same in whichever time zone it is read.
    identity = (label, written, header.subject, header.eye, header.test, header.task, header.luminance_cd_m2)
    later = filter(None, (instrument and instrument.casefold(), header.glare_lux))
    return values.derived_id("s" if header.simulated else "r", *identity, header.condition, header.unit_id, *later)
