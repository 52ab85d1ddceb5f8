"""Carries out a move."""

from dataclasses import replace
from sqlite3 import Connection

from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.facts import Facts
from ocubench.model.subject import could_be_one_age, standing_warnings
from ocubench.model.values import Json
from ocubench.store import subjects
from ocubench.store.amendments import Amendments
from ocubench.store.moving.facts import carried_facts, facts_under_target, news_of_target, restored_facts
from ocubench.store.moving.move import Move, moves_of
from ocubench.store.questions import require_one_age
from ocubench.store.retracting import retraction, stated_beside
from ocubench.store.rows import events, people, projection, segments, visits


def carry_out(amendments: Amendments, move: Move, given: dict[str, Json], same_person: bool) -> None:
    """`given` are facts that the operator states with the move."""
    connection, keys = amendments.connection, [move.source.key, move.target.key]
    carried = carried_facts(connection, move)
    if not same_person:
        require_one_age(move.target, move.visit.started_at, (carried | given).get("age_years"))
    facts = facts_under_target(connection, move, carried, given)
    news = {} if move.spares_target else news_of_target(move, facts, carried, given)

    for joined in move.joined if news else ():
        amendments.state_and_note(joined, news)
    at = max(people.next_time(connection, key) for key in keys)
    segment_id = _add_segment(amendments, move, facts, news, at)
    if restored := restored_facts(move):
        amendments.state_facts(move.visit, restored)
    _hand_over_runs(amendments, move, segment_id, at)
    events.add(connection, move.target.key, _warnings_that_follow(connection, move))
    if not move.spares_target:
        _hand_over_details(amendments, move, news, at)
        _free_mistyped_id(connection, move, given.get("age_years", move.visit.facts.age_years), at)
    projection.refresh_runs(connection, [run.id for run in move.moved])
    projection.refresh_people(connection, {*keys, *projection.refresh_identities(connection)})


def _add_segment(amendments: Amendments, move: Move, facts: Facts, news: dict[str, Json], at: str) -> str:
    """The sitting as the target's, with the plans that the source no longer needs. Returns its ID."""
    told = [Event(at, name, None, new, amendments.reason, amendments.by) for name, new in news.items()]
    plans = [each for segment in move.vacated for each in segment.events if each.field == event.PLAN]
    segment = replace(
        next(each for each in (*move.vacated, *move.kept) if each.id == move.visit.id),
        id=values.new_id("v"),
        subject=move.target.key,
        started_at=move.visit.started_at,
        active_at=move.visit.active_at,
        first_facts=facts,
        stated=False,
        events=[*told, *plans],
    )
    segments.add(amendments.connection, segment)
    return segment.id


def _hand_over_runs(amendments: Amendments, move: Move, segment_id: str, at: str) -> None:
    for run in move.moved:
        amendments.note(run.id, {"subject": (move.source.id, move.target.id), event.MOVED: (None, segment_id)})
    for old in move.vacated:
        events.add(amendments.connection, old.id, [Event(at, event.VACATED, None, segment_id)])


def _warnings_that_follow(connection: Connection, move: Move) -> list[Event]:
    """A yes or a withdrawal under the wrong ID may be this person's. In doubt it stands for both."""
    own = people.own_events(connection, move.source.key)
    standing = standing_warnings(own)
    # The wrong person may have been cleared already. That says nothing of this one.
    answers = [each for each in own if each.field == event.EPILEPSY and each.new != "no"]
    arrived_at = max((each.at for each in moves_of(move.moved)), default="")

    def was_there_before(withdrawal: Event) -> bool:
        """Then it is the wrong person's own, unless it came along from the ID before."""
        if withdrawal.at >= arrived_at:
            return False
        return len(events.where(connection, "field = ? AND at = ?", withdrawal.field, withdrawal.at)) == 1

    withdrawals = [each for each in standing if each.field == event.WITHDRAWN and not was_there_before(each)]
    no_run_left = move.source.run_count == len(move.moved)
    return [x for x in (*answers, *withdrawals) if move.visit.includes(x.at) or (no_run_left and x in standing)]


def _hand_over_details(amendments: Amendments, move: Move, news: dict[str, Json], at: str) -> None:
    """Take from the source what was stated outside the visit, but of the target. The segment has all but a language."""
    connection, reason, by = amendments.connection, amendments.reason, amendments.by
    # What was told of both that day was each one's own.
    fields = {*news, "language"} - {each.field for each in move.stated_of_target}
    since = max((run.started_at for run in move.staying), default="")
    following = [x for x in stated_beside(connection, move.source, move.visit) if x.field in fields and x.at > since]
    events.add(connection, move.source.key, retraction(following, at, reason, by))
    if language := event.latest(following, "language"):
        events.add(connection, move.target.key, [Event(at, "language", move.target.language, language.new, reason, by)])


def _free_mistyped_id(connection: Connection, move: Move, age_years: float | None, at: str) -> None:
    """Where the ID stood for nobody but the target. Whatever another site still stores under it will follow."""
    only_this_visit = not move.staying and len(visits.where(connection, "person = ?", move.source.key)) == 1
    one_age = could_be_one_age(move.target.age_at(move.visit.started_at), age_years)
    if only_this_visit and one_age and subjects.is_blank(connection, move.source):
        events.add(connection, move.source.key, [Event(at, event.MISTYPED, None, move.target.key)])
