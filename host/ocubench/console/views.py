"""The model's values as the page needs them. Every result, chart and answer that the page is told passes here."""

from collections.abc import Mapping, Set
from dataclasses import asdict

from ocubench.catalogue import ENGLISH, Phrase, languages
from ocubench.console.history import History
from ocubench.definitions import TestDefinition, definition_of, registered, run_test
from ocubench.definitions.formatter import ResultText, describe
from ocubench.definitions.repeats import combined, repeat_sets, reportable
from ocubench.measurement import Status
from ocubench.measurement.chair_time import chair_minutes
from ocubench.measurement.plan import Plan
from ocubench.measurement.visit import OpenStep, PlannedVisit
from ocubench.model.names import EYE_NAMES, setting_of
from ocubench.model.run import SCREEN, StoredRun
from ocubench.model.subject import Subject
from ocubench.model.values import Json
from ocubench.model.visit import Measurement, Visit
from ocubench.study.protocol import step_name
from ocubench.tasks import drawn_tasks

LATEST_ANSWERS = 40


def finding_view(measurement: Measurement) -> dict[str, Json]:
    return asdict(describe(measurement)) | {"remedy": measurement.result and measurement.result.verdict.remedy}


def subject_view(subject: Subject, stored: bool = True) -> dict[str, Json]:
    return {
        "id": subject.id,
        "stored": stored,
        "age_years": None if subject.age_years is None else int(subject.age_years),
        "lens": {"right": subject.lens_right, "left": subject.lens_left},
        "language": subject.language,
        "runs": subject.run_count,
        "last_day": subject.last_day,
        "former_ids": subject.former_ids,
        "withdrawn": subject.withdrawal_reason,
        "flicker_barred_by": subject.epilepsy if subject.barred_from_flicker else None,
    }


def planning_view(taken_up: PlannedVisit | None, earlier: Plan | None) -> dict[str, Json]:
    """The plan to offer: the open visit's, or the last visit's, or else the usual one."""
    return {
        "tests": {definition.name: definition.title for definition in registered()},
        "plan": (earlier or Plan()).model_dump(exclude={"steps"}),
        "open_steps": list(map(_step_view, taken_up.steps())) if taken_up else [],
    }


def visit_view(
    visit: PlannedVisit, at: int, retesting: bool, corrections: Mapping[str, str | None], apparatus: str
) -> dict[str, Json]:
    steps = visit.steps()
    step, person = steps[at], visit.store.subject(visit.subject)
    eye = step.request.eye
    to_do = [index for index, each in enumerate(steps) if (retesting or not each.done) and not each.barred]
    return {
        "id": visit.visit_id,
        "steps": list(map(_step_view, steps)),
        "at": at,
        "minutes_left": chair_minutes(each.request for each in steps if not (each.done or each.barred)),
        "following": next((index for index in to_do if index > at), None),
        "epilepsy": person.epilepsy if person and person.barred_from_flicker else visit.epilepsy,
        "refused": [test.title for test in visit.left_out()],
        "condition": visit.plan.condition,
        "correction": corrections.get(eye, visit.correction_worn(eye)),
        "say": _instructions(step.definition, step.request.options.get("task"), apparatus),
    }


def _instructions(definition: TestDefinition, task: str | None, apparatus: str) -> list[Phrase]:
    on_screen = apparatus == SCREEN
    way_out = Phrase("instructions.pause_on_screen" if on_screen else "instructions.stop_on_bench")
    return [*definition.instructions(task, on_screen), way_out]


def read_aloud(view: dict[str, Json] | None, person: Subject | None) -> dict[str, Json] | None:
    """A visit's or a run's view, with what the operator is to say in the subject's language and in English."""
    if not view or "say" not in view:
        return view
    language = person.language if person else None
    return view | {"say": [line for phrase in view["say"] for line in phrase.with_english(language)]}


def languages_view(offered: str | None) -> dict[str, Json]:
    question = Phrase("epilepsy.question")
    known = {x: {"name": Phrase("language").worded(x), "question": question.with_english(x)} for x in languages()}
    return {"language": offered or ENGLISH, "languages": known}


def _step_view(step: OpenStep) -> dict[str, Json]:
    run = step.resumable
    return {
        "eye": step.request.eye,
        "test": step.request.test,
        "name": step_name(step.request.labels) or step.definition.title,
        "finding": (best := step.best) and finding_view(best),
        "done": step.done,
        "interrupted": step.interrupted,
        "barred": step.barred,
        "resumable": run and {"id": run.id, "answers": run.trial_count, "correction": run.header.correction},
    }


def verdict_view(made: Measurement | None, failure: ResultText | None) -> dict[str, Json]:
    """`failure` is why the test ended without a result, if it did."""
    outcome = asdict(failure) if failure else made and finding_view(made)
    return {"outcome": outcome, "made": made and _measurement_view(made)}


def results_view(history: History) -> dict[str, Json]:
    return {"summary": history.summary and history.summary.as_dict(), **_visits_view(history)}


def history_view(history: History, made_now: Set[str]) -> dict[str, Json]:
    _, made = history.shown or (None, [])
    measurements = list(map(_measurement_view, made))
    return {"charts": history.charts, "measurements": measurements} | _visits_view(history) | visit_runs(made, made_now)


def visit_runs(made: list[Measurement], made_now: Set[str]) -> dict[str, Json]:
    """What a correction of the whole visit would take along. `made_now` are the runs since the ID was last entered."""
    listed = [
        {
            "run": each.main_run.id,
            "time": _time_of(each.runs[0]),
            "eye": each.header.eye,
            "name": _name_of(each),
            "made_now": any(run.id in made_now for run in each.runs),
        }
        for each in made
    ]
    return {"visit_runs": listed}


def _visits_view(history: History) -> dict[str, Json]:
    return {
        "visits": [_past_visit_view(visit, made) for visit, made in history.visits],
        "shown": history.shown and history.shown[0].id,
        "baseline": history.baseline_id,
    }


def _past_visit_view(visit: Visit, made: list[Measurement]) -> dict[str, Json]:
    results = [combined(repeats) for repeats in repeat_sets(each for each in reportable(made) if not each.excluded)]
    results.sort(key=lambda each: list(EYE_NAMES).index(each.header.eye))
    return {
        "id": visit.id,
        "day": str(visit.day or "Undated"),
        "time": _time_of(made[0].runs[0]),
        "simulated": visit.simulated,
        "results": [{"eye": each.header.eye, "finding": finding_view(each)} for each in results],
    }


def _measurement_view(measurement: Measurement) -> dict[str, Json]:
    run, header = measurement.main_run, measurement.header
    return {
        "run": run.id,
        "time": _time_of(measurement.runs[0]),
        "subject": header.subject,
        "eye": header.eye,
        "name": _name_of(measurement),
        "setting": setting_of(header),
        "condition": header.condition,
        "correction": header.correction,
        "lens": run.lens,
        "finding": finding_view(measurement),
        "excluded": measurement.excluded,
        "amendments": [amendment.as_dict() for amendment in run.amendments],
        "parts": [_part_view(part) for part in measurement.runs if part.parent and measurement.id != part.id],
    }


def _name_of(measurement: Measurement) -> str:
    return step_name(measurement.header.settings) or definition_of(measurement.test).title


def _part_view(run: StoredRun) -> dict[str, Json]:
    return _measurement_view(Measurement.of_run(run)) | {"name": definition_of(run.header.test).title, "is_part": True}


def _time_of(run: StoredRun) -> str:
    """On the site's clock, where the time is known."""
    return "" if run.utc_offset_min is None else f"{run.local_start:%H:%M}"


def run_view(status: Status) -> dict[str, Json]:
    """A run so far: its latest answers, its fit, and what seems to be going wrong."""
    header, definition = status.header, run_test(status.header.test)
    task = drawn_tasks().get(str(header.task))
    live = definition.live_view(status.run, header.eye)
    return {
        "task": header.task or "flicker",
        "keys": task and {"answers": task.answers, "row_length": task.stimuli_per_trial, "keyed": task.keyed},
        "say": _instructions(definition, header.task, header.apparatus),
        "answered": len(status.run.answers),
        "progress": status.run.progress,
        "latest": live.marks[-LATEST_ANSWERS:],
        "chart": live.chart and live.chart.as_dict(),
        "hint": live.hint,
    }
