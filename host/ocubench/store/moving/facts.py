"""Which of a visit's facts go with moved runs, and which stay behind. Nothing here changes the store.

What was stated in that sitting was about the person in the chair, so it goes along with the last run to leave. What the
visit took over from the wrong person's record stays behind, and the right person's record takes its place.
"""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from sqlite3 import Connection

from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.facts import FACTS, LENS_FACTS, Facts, fields_of
from ocubench.model.run import StoredRun
from ocubench.model.segment import Segment, visit_of
from ocubench.model.subject import LASTING_FACTS, could_be_one_age
from ocubench.model.values import Json
from ocubench.store.amendments import FROM_DETAILS
from ocubench.store.lenses import lens_in_doubt, lens_on_the_day
from ocubench.store.moving.move import Move, moves_of
from ocubench.store.questions import LensInDoubt
from ocubench.store.rows import projection, segments

_ONE_CORRECTION = timedelta(seconds=2)  # The events that one correction writes lie this close together.


def carried_facts(connection: Connection, move: Move) -> dict[str, Json]:
    """Those that were stated of the person in the chair."""
    visit = move.visit
    that_day = [each for each in projection.statements(connection, move.source.key) if visit.includes(each.at)]
    # Runs with a segment to themselves came from another ID or store, and the rest of the visit says nothing of them.
    facts = visit_of(move.vacated, visit.subject).facts if move.staying and move.vacated else visit.facts
    stated = _without_copied(facts, that_day)
    left = _left_with_target(connection, move)
    if move.both_were_there or (move.staying and left and left.facts.known()):
        # Only what was typed for these very runs is about the right person.
        typed = _replaced_for_moved_runs(move)
        stated = {name: new for name, new in stated.items() if name in typed}
    return (_without_copied(left.facts, left.statements()) if left else {}) | stated


def facts_under_target(connection: Connection, move: Move, carried: dict[str, Json], given: dict[str, Json]) -> Facts:
    """The carried facts, held against the right person's record. What the operator has `given` stands."""
    if left := _left_with_target(connection, move):
        carried = left.facts.known() | carried
    facts: dict[str, Json] = {"age_years": _age_years(move, carried.get("age_years"))}
    facts |= {name: _lens(connection, move, name, carried.get(name)) for name in LENS_FACTS if name not in given}
    return Facts(**carried | facts | given)


def news_of_target(move: Move, facts: Facts, carried: dict[str, Json], given: dict[str, Json]) -> dict[str, Json]:
    """The age and lenses that the move states, as against those that it took from the right person's record.

    Their visits before and after surgery each keep their lens.
    """
    stated = carried | given
    names = [name for name in LASTING_FACTS if name in stated and name not in move.changed_lenses]
    return {name: stated[name] for name in names if stated[name] == getattr(facts, name)}


def restored_facts(move: Move) -> dict[str, Json]:
    """Those that the runs which stay get back."""
    return _replaced_by_earlier_move(move) | _replaced_for_moved_runs(move)


def _age_years(move: Move, carried_years: float | None) -> float | None:
    target, visit = move.target, move.visit
    recorded_years = target.age_at(visit.started_at)
    told_that_day = target.age_stated_at and visit.includes(target.age_stated_at)
    if told_that_day or carried_years is None or not could_be_one_age(recorded_years, carried_years):
        return recorded_years
    return carried_years


def _lens(connection: Connection, move: Move, name: str, carried: str | None) -> str | None:
    """Only the lens of an eye that was measured has to be known."""
    of_eye = [run for run in move.moved if name in fields_of("lens", run.header.eye)]
    said = projection.statements(connection, move.target.key)
    try:
        if name in move.changed_lenses:
            raise lens_in_doubt(move.target, name, move.visit)
        may_be_implant = not move.both_were_there and any(run.lens == "implant" for run in of_eye)
        return lens_on_the_day(move.target, said, name, move.visit, carried, may_be_implant)
    except LensInDoubt:
        if of_eye:
            raise
        return None


def _replaced_for_moved_runs(move: Move) -> dict[str, Json]:
    """What was stated after the last run that stays was about the other person. Returns what it replaced.

    That does not hold for a person who was measured under their own ID in that sitting, and so has their own details.
    """
    if not move.staying or move.own_runs_of_target:
        return {}
    last_at = max(run.started_at for run in move.staying)
    first_at = min(run.started_at for run in move.moved)
    since = [each for each in _changes_of_kept_facts(move) if each.at > last_at]
    settled = {each.field for each in since if each.reason != FROM_DETAILS or each.at > first_at}
    return {each.field: each.old for each in reversed(since) if each.field not in settled}


def _replaced_by_earlier_move(move: Move) -> dict[str, Json]:
    """What an earlier move into the visit replaced, where all its runs leave and nothing has been stated since."""

    def came_with(runs: Sequence[StoredRun], change: Event) -> bool:
        alike = (each for each in moves_of(runs) if each.reason == change.reason)
        return any(abs(values.elapsed(each.at, change.at)) < _ONE_CORRECTION for each in alike)

    last = {each.field: each for each in _changes_of_kept_facts(move)}
    return {name: x.old for name, x in last.items() if came_with(move.moved, x) and not came_with(move.staying, x)}


def _changes_of_kept_facts(move: Move) -> list[Event]:
    return event.in_order(each for segment in move.kept for each in segment.events if each.field in FACTS)


def _left_with_target(connection: Connection, move: Move) -> Segment | None:
    """Where runs of this sitting were before they were moved away from the target. Its facts return with them."""
    if not move.is_return:
        return None
    theirs = "subject IN (SELECT key FROM subjects WHERE person = ?) AND visit IS NULL AND simulated = ?"
    left = [
        (vacated.at, segment)
        for segment in segments.where(connection, theirs, move.target.key, move.visit.simulated)
        if move.visit.includes(segment.started_at)
        and (vacated := event.latest(segment.events, event.VACATED))
        and vacated.new
    ]
    return max(left, key=lambda each: each[0])[1] if left else None


def _without_copied(facts: Facts, stated_that_day: Iterable[Event]) -> dict[str, Json]:
    """An age or a lens that nobody stated that day was only taken over from a record."""
    copied = set(LASTING_FACTS) - {each.field for each in stated_that_day}
    return {name: value for name, value in facts.known().items() if name not in copied}
