"""Gathers one visit from the store: each eye's results, and how they compare with earlier visits."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date

from ocubench.apparatus.screen import advice
from ocubench.calibration import records
from ocubench.catalogue import ENGLISH, languages
from ocubench.change import DayToDay, SubjectHistory
from ocubench.definitions import definition_of, registered
from ocubench.errors import OcubenchError, UsageError
from ocubench.model.names import EYE_NAMES, LENS_NAMES, setting_of
from ocubench.model.run import OWN_APPARATUS, SCREEN, SCREEN_PORT, RunHeader, StoredRun
from ocubench.model.values import Json
from ocubench.model.visit import Measurement, Visit
from ocubench.report.patient.arrangement import Section, first_of, labels_of, sections_of
from ocubench.report.patient.eye_line import EyeLine, ResultRow, exclusion_of, eye_line, worse_eye
from ocubench.report.patient.history import report_history
from ocubench.report.patient.plain_words import plain_words
from ocubench.store import Store


@dataclass(frozen=True)
class Summary:
    subject: str
    age_years: int | None
    day: str
    visit_of_day: int
    simulated: bool
    eyes: dict[str, str]
    eye_facts: dict[str, str]
    rows: list[ResultRow]
    excluded: list[str]  # Those that have no line.
    charts: list[dict[str, Json]]
    history: list[dict[str, Json]]  # Charts against date.
    instruments: list[str]
    notes: list[str]
    plain_words: dict[str, list[str]]  # By language, the patient's first: a heading, and then paragraphs.
    run_ids: list[str]
    visit_id: str

    def as_dict(self) -> dict[str, Json]:
        return asdict(self)


def find_visit(store: Store, subject: str, day: date | None = None, simulated: bool | None = None) -> Visit:
    """The newest with a run that counts, on that day if one is named. A person's visits come before simulated ones."""
    runs = store.runs(subject=subject, excluded=False, simulated=simulated, with_trials=False)
    on_day = [run for run in runs if day in (None, run.day)]
    if not (on_day := [run for run in on_day if not run.header.simulated] or on_day):
        when = f" on {day}" if day else ""
        raise OcubenchError(f"Subject {subject} has no runs{when}. Measure first.", "ocubench runs")
    return store.visit(str(on_day[-1].visit_id))


def visit_of_run(store: Store, run_id: str | None, simulated: bool | None = None) -> Visit:
    """With no run named, that of the newest run that counts."""
    if run_id is None:
        if not (newest := store.runs(limit=1, with_trials=False, simulated=simulated, excluded=False)):
            raise OcubenchError(f"{store.path} has no runs to report. Measure first.", "ocubench runs")
        run_id = newest[0].id
    return store.visit(str(store.run(run_id).visit_id))


def find_baseline(store: Store, visit: Visit, day: date) -> Visit:
    baseline = find_visit(store, visit.subject, day, visit.simulated)
    if baseline.started_at > visit.started_at and baseline.day != visit.day:
        raise UsageError(f"The baseline comes after the visit of {visit.day}. Give an earlier date.")
    return baseline


def summarise_visit(store: Store, visit: Visit, baseline_id: str | None = None, language: str | None = None) -> Summary:
    history = SubjectHistory(store, visit.subject, visit.simulated)
    if not (made := history.visits.get(visit.id)):
        raise OcubenchError(f"The visit of {visit.day} has no runs that count. Measure first.", "ocubench runs")
    person = store.subject(visit.subject)
    order, language = list(history.visits), language or (person.language if person else None)
    if baseline_id is None and person and person.baseline_visit:
        baseline_id = store.visit(person.baseline_visit).id
    baseline_id = baseline_id if baseline_id in order[: order.index(visit.id)] else None
    excluded = [each for each in history.excluded if each.main_run.visit_id == visit.id]
    sections = sections_of([*made, *excluded])
    shown = [measurement for section in sections for measurement in section.values()]
    lines = {measurement.id: eye_line(history, measurement, baseline_id) for measurement in shown}
    rows = [
        _row(section, label, {eye: lines[each.id][0] for eye, each in section.items()})
        for section, label in zip(sections, labels_of(sections), strict=True)
    ]
    counted = [measurement for measurement in shown if not measurement.excluded]
    used = {run.id: run for measurement in counted for run in measurement.runs}.values()
    age_years = next((run.age_years for run in reversed(used) if run.age_years is not None), None)
    eyes = _eyes({each.header.eye for each in shown})
    of_its_kind = [each for each in store.visits(visit.subject) if each.simulated == visit.simulated]
    return Summary(
        subject=visit.subject,
        age_years=None if age_years is None else int(age_years),
        day=str(visit.day or "undated"),
        visit_of_day=[each.id for each in of_its_kind if each.day == visit.day].index(visit.id) + 1,
        simulated=visit.simulated,
        eyes=eyes,
        eye_facts={eye: _facts([run for run in used if run.header.eye == eye]) for eye in eyes},
        rows=rows,
        excluded=[_excluded_text(each) for each in excluded if each not in shown],
        charts=_charts([each for each in counted if each.reliable], [base for _, base in lines.values() if base]),
        history=report_history(history, visit.id, baseline_id),
        instruments=list(dict.fromkeys(_instrument(store, run) for run in used)),
        notes=_meaning_of_changed([each for each in shown if lines[each.id][0].baseline]),
        plain_words={each: plain_words(rows, each) for each in (language, ENGLISH) if each and each in languages()},
        run_ids=[run.id for run in used],
        visit_id=visit.id,
    )


def _row(section: Section, label: str, cells: dict[str, EyeLine]) -> ResultRow:
    test = definition_of(first_of(section).test)
    eye, sentence = worse_eye(section.get("right"), section.get("left")) or (None, None)
    return ResultRow(test.name, test.title, label, cells, eye, sentence)


def _excluded_text(measurement: Measurement) -> str:
    header = measurement.header
    what = (definition_of(header.test).title.lower(), setting_of(header), EYE_NAMES[header.eye].lower())
    return f"Excluded by the operator: {', '.join(filter(None, what))} ({exclusion_of(measurement)})."


def _eyes(measured: set[str]) -> dict[str, str]:
    """Where one eye was measured alone, the other is named too."""
    eyes = measured if measured == {"both"} else measured | {"right", "left"}
    return {eye: name for eye, name in EYE_NAMES.items() if eye in eyes}


def _facts(runs: Sequence[StoredRun]) -> str:
    facts = [
        *(run.lens and LENS_NAMES[run.lens] for run in runs),
        *(f"acuity {run.acuity_logmar:z.2f} logMAR" for run in runs if run.acuity_logmar is not None),
        *(run.diagnosis for run in runs),
    ]
    return "; ".join(dict.fromkeys(filter(None, facts)))


def _meaning_of_changed(compared: Sequence[Measurement]) -> list[str]:
    if not compared:
        return []
    sds = ((definition_of(each.test).measure.label, DayToDay.of(each.header)) for each in compared)
    listed = "; ".join(dict.fromkeys(f"{label} {found.sd:.3f}, {found.source}" for label, found in sds))
    return [
        "Ranges beside a figure are 95% intervals. “Changed” means by more than the test's noise and an eye's usual "
        f"variation from day to day (SD of {listed})."
    ]


def _charts(usable: Sequence[Measurement], baselines: Sequence[Measurement]) -> list[dict]:
    charts = []
    for test in registered():
        today, earlier = ([each for each in made if each.test == test.name] for made in (usable, baselines))
        charts += test.report_charts(today, earlier) if today else []
    return [chart.as_dict() for chart in charts]


def _instrument(store: Store, run: StoredRun) -> str:
    header = run.header
    if header.unit_id is None:
        named = header.apparatus not in OWN_APPARATUS
        return f"Imported from {header.apparatus}" if named else "Imported without a record of the instrument"
    if header.apparatus == SCREEN:
        return _screen(header)
    calibration = records.stored(store, header.calibration_id or "")
    made = f" of {calibration.made.astimezone():%Y-%m-%d}" if calibration else ""
    calibration_id, firmware = (each or "unrecorded" for each in (header.calibration_id, header.firmware_version))
    return f"Unit {header.unit_id}, calibration {calibration_id}{made}, firmware {firmware}"


def _screen(header: RunHeader) -> str:
    name, distance_cm = str(header.unit_id).removeprefix(SCREEN_PORT), header.settings.get("distance_cm")
    how = advice.CALIBRATED.get(str(header.calibration_kind), "of an unknown kind")
    return f"Screen {name}{f' at {distance_cm:g} cm' if distance_cm else ''}, calibration {header.calibration_id} {how}"
