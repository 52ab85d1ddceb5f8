"""Stored runs and subjects as lines of text. The numbers of an unreliable result never appear here."""

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len, set_cell_size

from ocubench.definitions import definition_of, run_test
from ocubench.definitions.formatter import describe, one_line
from ocubench.model.event import Event
from ocubench.model.names import EYE_NAMES, counted, setting_of
from ocubench.model.run import BENCH, OTHER_APPARATUS, StoredRun, TrialRecord
from ocubench.model.subject import EpilepsyAnswer, Subject
from ocubench.model.values import Json, local_time
from ocubench.model.visit import Measurement

SHORT_ID = 8


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Columns of plain text, without those that are empty below the first row. Quick for 100,000 rows."""
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    padded = []
    for column in columns:
        widest = max(map(cell_len, column))
        padded.append([set_cell_size(cell, widest) for cell in column])
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


def measurement_lines(measurement: Measurement) -> Iterator[str]:
    """A measurement that has just been made."""
    header, text, definition = measurement.header, describe(measurement), definition_of(measurement.test)
    whose = f"{header.subject}, {EYE_NAMES[header.eye].lower()}{' (SIMULATED)' * header.simulated}"
    yield ", ".join(filter(None, (f"{definition.title} of {whose}", setting_of(header))))
    trials, run_id = counted(measurement.trial_count, "trial"), measurement.main_run.id[:SHORT_ID]
    effort = f"{trials}, {header.procedure} procedure, run {run_id}"
    if not (measurement.result and measurement.reliable):
        yield f"  {text.headline}. {' '.join(text.remarks)}"
        yield f"  No measurement ({effort})."
        return
    yield f"  {text.headline} ({text.interval})"
    yield from (f"  {line}" for line in (*measurement.result.details(), *text.remarks))
    yield f"  Reliable ({effort})."
    if header.procedure in definition.experimental_procedures:
        yield "  This procedure is experimental: nobody has tried it on people."


def run_list(runs: Iterable[StoredRun]) -> str:
    def row(run: StoredRun) -> tuple[str, ...]:
        header = run.header
        about = run.id[:SHORT_ID], run.when, header.subject, header.eye, _test(run)
        return *about, header.condition or "", _marks(run), _outcome(run)

    rows = map(row, runs)
    return aligned([("Run", "Started", "Subject", "Eye", "Test", "Condition", "Marks", "Result (95% interval)"), *rows])


def run_view(run: StoredRun) -> str:
    header = run.header
    facts = {
        "Run": run.id,
        "Subject": header.subject,
        "Eye": header.eye,
        "Test": _test(run),
        "Result": _outcome(run),
        "Part of": (parent := run.parent)
        and f"a {parent.test} test: {one_line(parent.result) if parent.result else 'unfinished'}",
        "Simulated": "yes: not a person's result" if header.simulated else None,
        "Excluded": run.exclusion,
        "Started": run.when,
        "Visit": run.visit_id,
        "Stopped": run.stop_reason,
        "Condition": header.condition,
        "Age then": run.age_years,
        "Lens then": run.lens,
        "Acuity (logMAR)": run.acuity_logmar,
        "Diagnosis": run.diagnosis,
        "Correction worn": header.correction,
        "Procedure": f"{header.procedure}, version {header.procedure_version}",
        "Trials": run.trial_count,
        "Seed": header.seed,
        "Apparatus": header.apparatus,
        "Unit": header.unit_id,
        "Calibration": header.calibration_id,
        "Firmware": header.firmware_version,
    }
    parts = [aligned([(name, str(value)) for name, value in facts.items() if value is not None])]
    if run.amendments:
        parts.append(_changes(run.amendments))
    if run.trials:
        parts.append(
            aligned([("Trial", "Shown", "Response", "Reaction (ms)"), *(_trial(run, trial) for trial in run.trials)])
        )
    return "\n\n".join(parts)


def doubt(run: StoredRun) -> str:
    facts = (f"age {run.age_years:g}" if run.age_years else None, run.lens and f"{run.header.eye} lens {run.lens}")
    return (
        f"{run.header.subject}'s visit of {run.day} has {' and '.join(filter(None, facts))}, which does not fit their "
        f"record. If that is wrong too: `ocubench correct {run.id[:SHORT_ID]}` with --age or --lens."
    )


def subject_list(subjects: Iterable[Subject]) -> str:
    def row(each: Subject) -> tuple[str, ...]:
        age = "" if each.age_years is None else f"{each.age_years:g}"
        facts = (fact or "" for fact in (each.lens_left, each.lens_right, each.epilepsy))
        notes = [
            f"formerly {', '.join(each.former_ids)}" * bool(each.former_ids),
            "withdrawn" * bool(each.withdrawn_at),
        ]
        return each.id, age, *facts, str(each.run_count), each.last_day or "", "; ".join(filter(None, notes))

    rows = map(row, subjects)
    return aligned([("Subject", "Age", "Left lens", "Right lens", "Epilepsy", "Runs", "Last visit", "Notes"), *rows])


def subject_view(subject: Subject, changes: Sequence[Event], answers: Sequence[EpilepsyAnswer]) -> str:
    parts = [subject_list([subject]), changes and _changes(changes)]
    if warnings := [answer for answer in answers if answer.answer != "no"]:
        rows = [
            (_local(a.at), a.answer, _local(a.overturned_at), a.overturned_by or "", a.reason or "") for a in warnings
        ]
        parts.append(aligned([("Asked", "Epilepsy", "Overturned", "By", "Reason"), *rows]))
    return "\n\n".join(str(part) for part in parts if part)


def _outcome(run: StoredRun) -> str:
    return f"unfinished after {counted(run.trial_count, 'trial')}" if run.result is None else one_line(run.result)


def _test(run: StoredRun) -> str:
    header = run.header
    luminance = header.luminance_cd_m2 and f"{header.luminance_cd_m2:.3g} cd/m²"
    apparatus = header.apparatus not in (BENCH, OTHER_APPARATUS) and f"({header.apparatus})"
    parts = (header.test, header.task, luminance, header.in_glare and "in glare", apparatus)
    return " ".join(str(part) for part in parts if part)


def _marks(run: StoredRun) -> str:
    return ", ".join(filter(None, ("simulated" * run.header.simulated, "excluded" * run.excluded)))


def _trial(run: StoredRun, trial: TrialRecord) -> tuple[str, ...]:
    reaction = "" if trial.reaction_ms is None else f"{trial.reaction_ms:.0f}"
    return str(trial.number), *run_test(run.header.test).trial_format.describe(trial), reaction


def _changes(amendments: Iterable[Event]) -> str:
    rows = [(_local(a.at), a.field, _shown(a.old), _shown(a.new), a.by or "", a.reason or "") for a in amendments]
    return aligned([("Amended", "Field", "From", "To", "By", "Reason"), *rows])


def _shown(value: Json) -> str:
    return "none" if value is None else str(value)


def _local(timestamp: str | None) -> str:
    return local_time(timestamp) if timestamp else ""
