"""Corrects and excludes runs. Each change is appended with its reason, who made it, and the value that it replaced."""

from sqlite3 import Connection

from ocubench.definitions import definition_of
from ocubench.errors import UsageError, one_of
from ocubench.model import values
from ocubench.model.facts import checked_facts, for_eye
from ocubench.model.run import StoredRun
from ocubench.model.values import Json
from ocubench.store import subjects
from ocubench.store.amendments import Amendments
from ocubench.store.lenses import lens_on_the_day
from ocubench.store.moving.checks import require_one_person
from ocubench.store.moving.move import Move
from ocubench.store.moving.steps import carry_out
from ocubench.store.rows import projection, runs, visits


def correct_run(
    connection: Connection,
    run_id: str,
    reason: str,
    *,
    subject: str | None = None,
    eye: str | None = None,
    condition: str | None = None,
    correction: str | None = None,
    whole_visit: bool = False,
    same_person: bool = False,
    new_subject: bool = False,
    by: str | None = None,
    **typed_facts: Json,
) -> StoredRun:
    """Put right what was mistyped, in every part of the run's measurement. None leaves a field as it is.

    `age_years`, `lens`, `acuity_logmar` and `diagnosis` are the visit's, so its other runs follow; `lens_left` and
    `lens_right` name an eye. With `whole_visit` the others also take the subject and the condition. An empty text
    removes a label, as does the lens "unknown". A subject of another age needs `same_person`, as does a whole visit
    that may mix two people. An ID that is nearly another's needs `new_subject`.
    """
    labels, facts = _checked_labels(eye, condition, correction), checked_facts(typed_facts)
    reason = values.required_text(reason, "reason")
    if not (labels or facts or subject is not None):
        raise UsageError("There is nothing to correct. Give a new subject, eye, condition, correction, age or lens.")
    run, amendments = runs.by_id(connection, run_id), Amendments(connection, reason, values.operator_name(by))
    if eye is not None:
        definition_of(run.parent.test if run.parent else run.header.test).check_eye(eye)
    [visit] = visits.where(connection, "visits.id = ?", run.visit_id)
    in_visit = list(runs.where(connection, "visit = ?", visit.id))
    parts = _parts(connection, run)
    owner = subjects.known(connection, visit.subject)
    target = owner if subject is None else subjects.admit(connection, subject, new_subject)
    if subject is not None and subject.strip() in owner.former_ids and not (labels or facts):
        raise UsageError(f"{subject} is now part of {owner.id}, and a join is final. Move the run to a new ID instead.")
    facts = for_eye(eye or run.header.eye, facts)
    with amendments.noting_facts(visit.id):
        for part in parts:
            amendments.amend(part, labels)
        for other in in_visit if whole_visit and "condition" in labels else ():
            amendments.amend(runs.by_id(connection, other.id), {"condition": labels["condition"]})
        if target.key != owner.key:
            moved = [runs.by_id(connection, each.id) for each in (in_visit if whole_visit else parts)]
            move = Move.of(connection, moved, visit, owner, target)
            if whole_visit and not same_person:
                require_one_person(move)
            carry_out(amendments, move, facts, same_person)
        else:
            said = projection.statements(connection, owner.key)
            for name in for_eye(eye, {"lens": None}) if eye else ():
                if name not in facts and getattr(visit.facts, name) is None:
                    lens = lens_on_the_day(owner, said, name, visit, None, run.lens == "implant")
                    facts |= {name: lens} if lens else {}
            amendments.state_facts(visit, facts)
    return runs.by_id(connection, run.id, with_trials=True)


def exclude_run(
    connection: Connection, run_id: str, reason: str, by: str | None = None, alone: bool = False
) -> StoredRun:
    """Leave a run out of analyses, with the other parts of its measurement unless `alone`.

    It stays in the store, in lists and in exports, marked.
    """
    return _set_excluded(connection, run_id, True, reason, by, alone)


def include_run(
    connection: Connection, run_id: str, reason: str, by: str | None = None, alone: bool = False
) -> StoredRun:
    return _set_excluded(connection, run_id, False, reason, by, alone)


def _set_excluded(
    connection: Connection, run_id: str, excluded: bool, reason: str, by: str | None, alone: bool
) -> StoredRun:
    amendments = Amendments(connection, values.required_text(reason, "reason"), values.operator_name(by))
    run = runs.by_id(connection, run_id)
    for part in [run] if alone else _parts(connection, run):
        if part.id == run.id or part.excluded != excluded:
            amendments.amend(part, {"exclusion": amendments.reason if excluded else None})
    return runs.by_id(connection, run_id, with_trials=True)


def _parts(connection: Connection, run: StoredRun) -> list[StoredRun]:
    return list(runs.where(connection, "measurement = ?", run.parent.id)) if run.parent else [run]


def _checked_labels(eye: str | None, condition: str | None, correction: str | None) -> dict[str, Json]:
    labels: dict[str, Json] = {}
    if eye is not None:
        labels["eye"] = one_of(eye, "eye", values.EYES)
    if condition is not None:
        labels["condition"] = values.optional_text(condition, "condition")
    if correction is not None:
        labels["correction"] = values.correction(correction)
    return labels
