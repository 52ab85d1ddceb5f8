"""What is stated of a subject: age, lenses and language, the epilepsy answer, withdrawal, and their baseline."""

from dataclasses import replace
from sqlite3 import Connection

from ocubench.errors import UsageError, one_of
from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.facts import checked_facts
from ocubench.model.run import StoredRun
from ocubench.model.subject import (
    LASTING_FACTS,
    EpilepsyAnswer,
    Subject,
    could_be_one_age,
    epilepsy_answers,
    standing_warnings,
)
from ocubench.model.values import Json
from ocubench.model.visit import Visit
from ocubench.store import subjects
from ocubench.store.amendments import FROM_DETAILS, Amendments
from ocubench.store.questions import require_one_age
from ocubench.store.rows import people, projection, runs, visits

_STATED = "stated"


def set_subject(
    connection: Connection,
    subject: str,
    *,
    language: str | None = None,
    same_person: bool = False,
    new_subject: bool = False,
    correcting: bool = False,
    by: str | None = None,
    **typed: Json,
) -> Subject:
    """Add a subject, or state today's facts, under the names of `Facts`. None leaves a fact as it is.

    They go to the open visit, if there is one, and never to an earlier one. An implant in an eye that the open
    visit has measured with another lens means surgery, and so a new visit, unless `correcting` says that the old
    lens was a slip. A very different age needs `same_person`.
    """
    facts, by = checked_facts(typed), values.operator_name(by)
    person = subjects.admit(connection, subject, new_subject)
    if not same_person:
        require_one_age(person, values.timestamp(), facts.get("age_years"))
    amendments = Amendments(connection, FROM_DETAILS, by)
    outside_visits = dict(facts)
    for visit in filter(None, (visits.open_visit(connection, person.key, kind) for kind in (False, True))):
        if correcting or not _was_operated_on(connection, visit, facts):
            amendments.state_and_note(visit, facts)
            outside_visits = {}
    if outside_visits.keys() - set(LASTING_FACTS):
        raise UsageError("Acuity and diagnosis belong to a visit, and none is open.", "ocubench correct RUN")
    if language not in (None, person.language):
        outside_visits["language"] = language
    at = people.next_time(connection, person.key)
    stated = [Event(at, name, getattr(person, name), new, _STATED, by) for name, new in outside_visits.items()]
    return subjects.note(connection, person, [each for each in stated if each.old != each.new])


def set_baseline(connection: Connection, subject: str, visit_id: str | None, by: str | None = None) -> Subject:
    """The visit that later ones are compared with. None: each eye's first result."""
    person = subjects.known(connection, subject)
    if visit_id and not visits.where(connection, "visits.id = ? AND person = ?", visit_id, person.key):
        raise UsageError(f"Subject {person.id} has no such visit. Choose one of theirs as the baseline.")
    return _state(connection, person, event.BASELINE, visit_id, _STATED, by)


def set_withdrawn(connection: Connection, subject: str, withdrawn: bool, reason: str, by: str | None = None) -> Subject:
    """Withdraw a subject, or take them back in. Their runs stay."""
    reason = values.required_text(reason, "reason")
    person = subjects.known(connection, subject)
    if withdrawn:
        return _state(connection, person, event.WITHDRAWN, True, reason, by)
    return _state(connection, person, event.REINSTATED, _standing(connection, person, event.WITHDRAWN), reason, by)


def note_epilepsy(connection: Connection, subject: str, answer: str) -> Subject:
    """Keep an answer to the epilepsy question. A no never replaces a yes or an unsure."""
    one_of(answer, "answer to the epilepsy question", values.EPILEPSY_ANSWERS)
    person = subjects.admit(connection, subject)
    # Each yes is kept, because another site may already have overturned the last one.
    if answer == "no" and person.epilepsy:
        return person
    return _state(connection, person, event.EPILEPSY, answer, None, None)


def overturn_epilepsy(connection: Connection, subject: str, reason: str | None, by: str | None = None) -> Subject:
    """Allow flicker again after a yes or an unsure. That answer stays on record, with the reason."""
    person = subjects.admit(connection, subject)
    if not person.barred_from_flicker:
        return note_epilepsy(connection, subject, "no")
    if not (reason := values.optional_text(reason, "reason")):
        raise UsageError(
            f"Subject {person.id} answered {person.epilepsy} to the epilepsy question. "
            "Give a reason for overturning that.",
            "add --reason TEXT",
        )
    return _state(connection, person, event.OVERTURNED, _standing(connection, person, event.EPILEPSY), reason, by)


def answers_of(connection: Connection, subject: str) -> list[EpilepsyAnswer]:
    person = subjects.find(connection, subject)
    return epilepsy_answers(people.own_events(connection, person.key)) if person else []


def subject_changes(connection: Connection, subject: str) -> list[Event]:
    """Every change of the subject's age, lenses, language, ID and withdrawal, oldest first."""
    if not (person := subjects.find(connection, subject)):
        return []
    in_visits = [x for each in projection.live_segments(connection, person.key) for x in each.events if x.reason]
    stated = [*people.own_events(connection, person.key), *in_visits]
    found = [each for each in stated if each.field in (*LASTING_FACTS, "language", event.WITHDRAWN)]
    found += [replace(x, field=event.WITHDRAWN, old=True, new=False) for x in stated if x.field == event.REINSTATED]
    for retraction in (each for each in stated if each.field == event.RETRACTED):
        undone = [each for each in stated if [each.at, each.field] in retraction.new]
        found += [replace(retraction, field=each.field, old=each.new, new=each.old) for each in undone]
    labels = dict(connection.execute("SELECT key, label FROM subjects WHERE person = ?", (person.key,)))
    for key, join in projection.joins(connection):
        if join.field == event.JOINED and join.reason and {key, join.new} <= labels.keys():
            found.append(replace(join, field="id", old=labels[key], new=labels[join.new]))
    return event.in_order({(each.at, each.field): each for each in found}.values())


def runs_in_doubt(connection: Connection, subject: str) -> list[StoredRun]:
    """One for each visit whose age or lens the subject's record contradicts: it may have taken over a slip."""
    if not (person := subjects.find(connection, subject)):
        return []

    dated = list(runs.where(connection, "person = ? AND day NOT NULL", person.key))
    implanted = [run for run in dated if run.lens == "implant"]

    def is_in_doubt(run: StoredRun) -> bool:
        if not could_be_one_age(person.age_at(run.started_at), run.age_years):
            return True
        if person.lens(run.header.eye) != "implant":
            return run.lens == "implant"
        earlier = (x for x in implanted if x.header.eye == run.header.eye and x.started_at < run.started_at)
        return run.lens not in (None, "implant") and any(earlier)

    return list({run.visit_id: run for run in dated if is_in_doubt(run)}.values())


def _state(
    connection: Connection, person: Subject, field: str, new: Json, reason: str | None, by: str | None
) -> Subject:
    at = people.next_time(connection, person.key)
    return subjects.note(connection, person, [Event(at, field, None, new, reason, values.operator_name(by))])


def _standing(connection: Connection, person: Subject, field: str) -> list[str]:
    return sorted(
        {each.at for each in standing_warnings(people.own_events(connection, person.key)) if each.field == field}
    )


def _was_operated_on(connection: Connection, visit: Visit, facts: dict[str, Json]) -> bool:
    measured = runs.where(connection, "visit = ?", visit.id)
    return any(
        run.lens not in (None, "implant") and facts.get(f"lens_{run.header.eye}") == "implant" for run in measured
    )
