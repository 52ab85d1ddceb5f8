"""Moves runs to the person who was really measured.

What was stated in that sitting was about the person in the chair, so it goes along. What the visit took over from the
wrong person's record stays behind, and the right person's record takes its place.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from sqlite3 import Connection

from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.facts import FACTS, UNKNOWN_LENS, Facts, fields_of
from ocubench.model.run import StoredRun
from ocubench.model.segment import Segment, visit_of
from ocubench.model.subject import LASTING_FACTS, Subject, could_be_one_age, standing_warnings, without_retracted
from ocubench.model.values import Json
from ocubench.model.visit import IDLE_LIMIT, Visit
from ocubench.store import subjects
from ocubench.store.amendments import FROM_DETAILS, Amendments
from ocubench.store.questions import LensInDoubt, require_one_age
from ocubench.store.rows import events, people, projection, runs, segments, visits

_ONE_CORRECTION = timedelta(seconds=2)  # The events that one correction writes lie this close together.


def move(
    amendments: Amendments,
    moved: Sequence[StoredRun],
    visit: Visit,
    source: Subject,
    target: Subject,
    given: dict[str, Json],
    same_person: bool,
) -> None:
    """`given` are facts that the operator states with the move."""
    connection, reason, by = amendments.connection, amendments.reason, amendments.by
    moved_ids = [run.id for run in moved]
    staying = [run for run in runs.where(connection, "visit = ?", visit.id) if run.id not in moved_ids]
    old_segments, emptied = segments.of_visit(connection, visit.id), not staying
    of_target = visits.where(connection, "person = ? AND simulated = ?", target.key, visit.simulated)
    joined = [other for other in of_target if other.day == visit.day and visit.includes(other.started_at)]
    vacated = old_segments if emptied else _segments_of_only(connection, moved_ids)
    kept = [each for each in old_segments if each not in vacated]
    before = _facts_before(kept, staying, moved) if staying else {}
    earlier = _facts_left_with(connection, target, visit)
    own = _own_facts(connection, visit, source)
    if staying and (joined or earlier or _stated_beside(connection, target, visit)):
        # Both were there that day, so only what was typed for these very runs is about the right person.
        own = {name: value for name, value in own.items() if name in before}
    own = earlier | own
    if not same_person:
        require_one_age(target, visit.started_at, (own | given).get("age_years"))
    facts, stated = _facts_for(connection, moved, visit, own, target, given)
    # A simulated run never changes a person's record.
    apart = visit.simulated and subjects.is_person(connection, target)
    news = {} if apart else {name: getattr(facts, name) for name in stated}
    for other in joined if news else ():
        amendments.state_and_note(other, news)
    at = max(people.next_time(connection, each.key) for each in (source, target))
    told = [Event(at, name, None, new, reason, by) for name, new in news.items()]
    plans = [each for segment in vacated for each in segment.events if each.field == event.PLAN]
    segment = replace(
        next(each for each in old_segments if each.id == visit.id),
        id=values.new_id("v"),
        subject=target.key,
        started_at=visit.started_at,
        active_at=visit.active_at,
        first_facts=facts,
        stated=False,
        events=[*told, *plans],
    )
    segments.add(connection, segment)
    if restored := _facts_brought_along(kept, moved) | before:
        amendments.state_facts(visit, restored)
    for run in moved:
        amendments.note(run.id, {"subject": (source.id, target.id), event.MOVED: (None, segment.id)})
    for old in vacated:
        events.add(connection, old.id, [Event(at, event.VACATED, None, segment.id)])
    nothing_left = source.run_count == len(moved)
    events.add(connection, target.key, _warnings_that_follow(connection, source, visit, moved, nothing_left))
    # What was told of both that day was each one's own.
    fields = set() if apart else {*news, "language"} - {x.field for x in _stated_beside(connection, target, visit)}
    since = max((run.started_at for run in staying), default="")
    following = [each for each in _stated_beside(connection, source, visit) if each.field in fields and each.at > since]
    events.add(connection, source.key, _retraction(following, at, reason, by))
    if language := event.latest(following, "language"):
        events.add(connection, target.key, [Event(at, "language", target.language, language.new, reason, by)])
    only_this_visit = emptied and len(visits.where(connection, "person = ?", source.key)) == 1
    one_age = could_be_one_age(target.age_at(visit.started_at), given.get("age_years", visit.facts.age_years))
    if only_this_visit and one_age and not apart and subjects.is_blank(connection, source):
        # The ID stood for nobody but this person. Whatever another site still stores under it will follow.
        events.add(connection, source.key, [Event(at, event.MISTYPED, None, target.key)])
        projection.refresh_identities(connection)
    projection.refresh_runs(connection, moved_ids)
    projection.refresh_people(connection, [source.key, target.key])


def abandon_visit(connection: Connection, visit_id: str) -> bool:
    """Take back what was typed for a visit in which nothing was measured: it may have been of somebody else.

    Returns whether there was anything to take back. A yes to epilepsy stays.
    """
    found = segments.of_visit(connection, visit_id)
    if not found or any(runs.where(connection, "visit = ?", visit_id)):
        return False
    person = people.by_key(connection, found[0].subject)
    visit, at = visit_of(found, person.id), people.next_time(connection, person.key)
    languages = [
        x for x in _stated_beside(connection, person, visit) if x.field == "language" and x.at > visit.started_at
    ]
    if not languages and visit.facts == found[0].first_facts:
        return False
    for segment in found:
        events.add(connection, segment.id, [Event(at, event.VACATED, None, None)])
    subjects.note(connection, person, _retraction(languages, at, "nothing was measured", None))
    return True


def _stated_beside(connection: Connection, person: Subject, visit: Visit) -> list[Event]:
    """The person's details that were stated during this sitting, but are no part of any visit."""
    own = without_retracted(people.own_events(connection, person.key))
    return [each for each in own if each.field in (*LASTING_FACTS, "language") and visit.includes(each.at)]


def _retraction(stated: Sequence[Event], at: str, reason: str, by: str | None) -> list[Event]:
    named = sorted([each.at, each.field] for each in stated)
    return [Event(at, event.RETRACTED, None, named, reason, by)] if named else []


def _facts_before(
    found: Sequence[Segment], staying: Sequence[StoredRun], moved: Sequence[StoredRun]
) -> dict[str, Json]:
    """What was stated after the last run that stays was about the other person. Returns what it replaced."""
    last_at = max(run.started_at for run in staying)
    first_at = min(run.started_at for run in moved)
    since = [x for x in event.in_order(x for each in found for x in each.events) if x.field in FACTS and x.at > last_at]
    settled = {each.field for each in since if each.reason != FROM_DETAILS or each.at > first_at}
    return {each.field: each.old for each in reversed(since) if each.field not in settled}


def _facts_brought_along(found: Sequence[Segment], moved: Sequence[StoredRun]) -> dict[str, Json]:
    """What an earlier move of these runs into the visit replaced, where nothing has been stated since."""
    arrivals = [each for run in moved for each in run.amendments if each.field == "subject"]
    last = {x.field: x for x in event.in_order(x for each in found for x in each.events) if x.field in FACTS}
    return {
        name: each.old
        for name, each in last.items()
        if any(each.reason == x.reason and abs(values.elapsed(x.at, each.at)) < _ONE_CORRECTION for x in arrivals)
    }


def _facts_left_with(connection: Connection, target: Subject, visit: Visit) -> dict[str, Json]:
    """The facts that runs of this sitting had before they were moved away from the target. They return with them."""
    theirs = "subject IN (SELECT key FROM subjects WHERE person = ?) AND visit IS NULL AND simulated = ?"
    left = [
        (vacated.at, segment.facts.known())
        for segment in segments.where(connection, theirs, target.key, visit.simulated)
        if visit.includes(segment.started_at)
        and (vacated := event.latest(segment.events, event.VACATED))
        and vacated.new
    ]
    return max(left, key=lambda each: each[0])[1] if left else {}


def _segments_of_only(connection: Connection, run_ids: list[str]) -> list[Segment]:
    """Those that hold some of these runs, and no other."""
    with_runs = "SELECT segment FROM runs WHERE id IN (SELECT value FROM json_each(?1))"
    with_others = "SELECT 1 FROM runs WHERE segment = segments.id AND runs.id NOT IN (SELECT value FROM json_each(?1))"
    return segments.where(connection, f"id IN ({with_runs}) AND NOT EXISTS ({with_others})", values.to_json(run_ids))


def _own_facts(connection: Connection, visit: Visit, source: Subject) -> dict[str, Json]:
    """Those that were stated in the sitting, and not merely taken from the wrong person's record."""
    that_day = {each.field for each in projection.statements(connection, source.key) if visit.includes(each.at)}
    return {name: value for name, value in visit.facts.known().items() if name in that_day or name not in LASTING_FACTS}


def _facts_for(
    connection: Connection,
    moved: Sequence[StoredRun],
    visit: Visit,
    own: dict[str, Json],
    target: Subject,
    given: dict[str, Json],
) -> tuple[Facts, list[str]]:
    """The visit's facts under the right person, and the names of those that are news about them."""
    facts = dict(own)
    age_years = target.age_at(visit.started_at)
    told_that_day = target.age_stated_at and visit.includes(target.age_stated_at)
    if told_that_day or "age_years" not in own or not could_be_one_age(age_years, own["age_years"]):
        facts["age_years"] = age_years
    said = projection.statements(connection, target.key)
    implanted = {name for run in moved if run.lens == "implant" for name in fields_of("lens", run.header.eye)}
    for name in {"lens_left", "lens_right"} - given.keys():
        try:
            facts[name] = lens_on_the_day(target, said, name, visit, own.get(name), name in implanted)
        except LensInDoubt:
            if any(name in fields_of("lens", run.header.eye) for run in moved):
                raise
            facts[name] = None
    facts |= given
    news = [name for name in LASTING_FACTS if name in given or (name in own and facts[name] == own[name])]
    return Facts(**facts), news


def lens_on_the_day(
    person: Subject, said: Sequence[Event], name: str, visit: Visit, stated: str | None, may_be_implant: bool
) -> str | None:
    """The lens of one eye at a visit, from what was `said` before and after, and was `stated` in the visit."""
    seen = [each for each in said if each.field == name and each.new]
    earlier = [each for each in seen if values.elapsed(visit.active_at, each.at) <= IDLE_LIMIT]
    before = earlier[-1].new if earlier else None
    after = next((each.new for each in seen[len(earlier) :]), None)
    # An implant stays one, and a lens that is natural now always was.
    if before == "implant" or (earlier and visit.includes(earlier[-1].at)):
        return before
    if stated and (stated != "implant" or after in (None, "implant")):
        return stated
    if before and after in (None, before):
        return before
    if after == "natural" or (after is None and not may_be_implant):
        return after
    raise LensInDoubt(
        f"Which lens did subject {person.id}'s {name.removeprefix('lens_')} eye have on {visit.day or 'that day'}? "
        "The store cannot tell, so give the lens as well.",
        f"add --lens with {', '.join(values.LENSES)} or {UNKNOWN_LENS}",
    )


def _warnings_that_follow(
    connection: Connection, source: Subject, visit: Visit, moved: Sequence[StoredRun], nothing_left: bool
) -> list[Event]:
    """A yes or a withdrawal under the wrong ID may be this person's. In doubt it stands for both."""
    own = people.own_events(connection, source.key)
    standing = standing_warnings(own)
    # The wrong person may have been cleared already. That says nothing of this one.
    answers = [each for each in own if each.field == event.EPILEPSY and each.new != "no"]
    arrived_at = max((each.at for run in moved for each in run.amendments if each.field == "subject"), default="")

    def was_there_before(withdrawal: Event) -> bool:
        """Then it is the wrong person's own, unless it came along from the ID before."""
        if withdrawal.at >= arrived_at:
            return False
        return len(events.where(connection, "field = ? AND at = ?", withdrawal.field, withdrawal.at)) == 1

    withdrawals = [each for each in standing if each.field == event.WITHDRAWN and not was_there_before(each)]
    return [each for each in (*answers, *withdrawals) if visit.includes(each.at) or (nothing_left and each in standing)]
