"""Who somebody is: finding, adding and joining subjects."""

from itertools import product
from sqlite3 import Connection

from ocubench.errors import OcubenchError, UsageError
from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.subject import Subject
from ocubench.store.amendments import Amendments
from ocubench.store.questions import SimilarSubject, require_one_age
from ocubench.store.rows import events, people, projection, runs, visits


def find(connection: Connection, subject: str) -> Subject | None:
    """An ID that was joined away leads to the person whom it is now part of."""
    key = people.key_of(connection, values.subject_id(subject))
    return people.by_key(connection, key) if key else None


def known(connection: Connection, subject: str) -> Subject:
    """As `find`, but an unknown ID is an error."""
    if person := find(connection, subject):
        return person
    alike = " or ".join(each.id for each in people.similar(connection, values.subject_id(subject)))
    advice = f"Did you mean {alike}?" if alike else "Give the ID exactly as it is stored."
    raise OcubenchError(f"There is no subject {subject}. {advice}")


def look_up(connection: Connection, subject: str, new_subject: bool = False) -> Subject:
    """Whom this ID stands for: a stored subject, or one that `admit` would make. Changes nothing."""
    subject = values.subject_id(subject)
    if person := find(connection, subject):
        return person
    if not new_subject and (alike := people.similar(connection, subject)):
        raise SimilarSubject(
            f"There is no subject {subject}, but there is {alike[0].id}. Is this somebody else?",
            "type the known ID; or, for somebody else, first add them with ocubench subject ID --new",
        )
    return Subject(subject)


def admit(connection: Connection, subject: str, new_subject: bool = False) -> Subject:
    """The subject of this ID, added if need be. An ID that is nearly another's needs `new_subject`."""
    if (person := look_up(connection, subject, new_subject)).key:
        return person
    people.add(connection, key := values.new_id("p"), person.id, values.timestamp())
    projection.refresh_people(connection, [key])
    return people.by_key(connection, key)


def search(connection: Connection, text: str = "", limit: int | None = 20) -> list[Subject]:
    """Those with an ID that holds the text, however it is spelt: an exact match first, then the last seen."""
    text = values.optional_text(text, "search text") or ""
    with_id = "key IN (SELECT person FROM subjects WHERE listed AND {})".format
    return people.where(
        connection,
        f"{with_id('instr(folded, ?1)')} ORDER BY {with_id('label = ?2')} DESC, {with_id('folded = ?1')} DESC,"
        " seen_at DESC, id LIMIT ?3",
        *(values.folded(text), text, -1 if limit is None else limit),
    )


def join(
    connection: Connection, duplicate: str, into: str, reason: str, *, same_person: bool = False, by: str | None = None
) -> Subject:
    """Make two IDs one person, under `into`. The other ID still leads there. Different ages need `same_person`."""
    reason, by = values.required_text(reason, "reason"), values.operator_name(by)
    gone, kept = known(connection, duplicate), known(connection, into)
    _require_joinable(connection, gone, kept)
    if not same_person:
        require_one_age(kept, values.timestamp(), gone.age_years)
    amendments = Amendments(connection, reason, by)
    _unite_sittings(amendments, gone, kept)
    for one, other in ((gone, kept), (kept, gone)):
        _carry_implants(amendments, one, other)
    at = max(people.next_time(connection, each.key) for each in (gone, kept))
    events.add(connection, gone.key, [Event(at, event.JOINED, None, kept.key, reason, by)])
    projection.refresh_people(connection, {kept.key} | projection.refresh_identities(connection))
    # The kept ID's age stands, and an implant stays one, whichever ID was told of last.
    joined = people.by_key(connection, kept.key)
    lenses = (f"lens_{eye}" for eye in ("left", "right") if "implant" in (gone.lens(eye), kept.lens(eye)))
    facts = {"age_years": kept.age_years, **dict.fromkeys(lenses, "implant")}
    differing = {name: new for name, new in facts.items() if new not in (None, getattr(joined, name))}
    stated = [Event(at, name, getattr(joined, name), new, reason, by) for name, new in differing.items()]
    return note(connection, joined, stated)


def drop_if_unused(connection: Connection, subject: str) -> bool:
    """Remove an ID that has no runs, no withdrawal, and never had a yes or an unsure. Returns whether it went."""
    person = find(connection, subject)
    if not person or person.run_count or not is_blank(connection, person):
        return False
    people.delete(connection, [person.key])
    return True


def note(connection: Connection, person: Subject, stated: list[Event]) -> Subject:
    """Add events to a subject, and return the state that follows."""
    events.add(connection, person.key, stated)
    projection.refresh_people(connection, [person.key])
    return people.by_key(connection, person.key)


def is_blank(connection: Connection, person: Subject) -> bool:
    """Whether nothing is known of this ID outside its visits, but a language and a no to the epilepsy question."""
    said = [
        each for each in people.own_events(connection, person.key) if each.field not in ("language", event.RETRACTED)
    ]
    only_no = all((each.field, each.new) == (event.EPILEPSY, "no") for each in said)
    (keys,) = connection.execute("SELECT count(*) FROM subjects WHERE person = ?", (person.key,)).fetchone()
    return only_no and keys == 1


def is_person(connection: Connection, subject: Subject) -> bool:
    """Whether they have a run that was not simulated."""
    real = connection.execute("SELECT 1 FROM placed_runs WHERE person = ? AND NOT simulated", (subject.key,))
    return real.fetchone() is not None


def _unite_sittings(amendments: Amendments, gone: Subject, kept: Subject) -> None:
    """A sitting under both IDs gets one age and one pair of lenses, which makes it one visit.

    The lens with which an eye was measured stands. If it was measured with two, there are two visits.
    """
    connection = amendments.connection
    for one, other in product(*(visits.where(connection, "person = ?", each.key) for each in (gone, kept))):
        if (one.simulated, one.day) != (other.simulated, other.day) or not other.includes(one.started_at):
            continue
        facts = one.facts.updated(other.facts).known()
        measured = {(run.header.eye, run.lens) for run in runs.where(connection, "visit IN (?, ?)", one.id, other.id)}
        for eye in ("left", "right"):
            if len(lenses := {lens for side, lens in measured if side == eye and lens}) > 1:
                del facts[f"lens_{eye}"]
            elif lenses:
                facts[f"lens_{eye}"] = lenses.pop()
        for visit in (one, other):
            amendments.state_and_note(
                visit, {name: new for name, new in facts.items() if getattr(visit.facts, name) != new}
            )


def _carry_implants(amendments: Amendments, one: Subject, other: Subject) -> None:
    """An implant that is known under one ID holds for the other's later visits, which only copied the old lens."""
    said = projection.statements(amendments.connection, one.key)
    for name in ("lens_left", "lens_right"):
        if getattr(one, name) != "implant":
            continue
        since = min(each.at for each in said if (each.field, each.new) == (name, "implant"))
        for visit in visits.where(
            amendments.connection, "person = ? AND started_at > ? AND day NOT NULL", other.key, since
        ):
            if getattr(visit.facts, name) != "implant" and not visit.includes(since):
                amendments.state_and_note(visit, {name: "implant"})


def _require_joinable(connection: Connection, gone: Subject, kept: Subject) -> None:
    if gone.key == kept.key:
        raise UsageError(f"Both IDs are {kept.id}. Give the other ID of this person.")
    for one, other in ((gone, kept), (kept, gone)):
        if one.run_count and not is_person(connection, one) and (is_person(connection, other) or not other.run_count):
            raise UsageError(
                f"Subject {one.id} has only simulated runs, and {other.id} may be a person. They cannot be joined."
            )
