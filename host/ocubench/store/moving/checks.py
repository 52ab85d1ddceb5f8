"""Questions before a whole visit is moved. Two people's runs that become one visit are hard to part again."""

from sqlite3 import Connection

from ocubench.model import event
from ocubench.model.run import StoredRun
from ocubench.store.moving.move import Move
from ocubench.store.questions import SharedSitting
from ocubench.store.rows import runs


def require_one_person(connection: Connection, move: Move) -> None:
    source, target = move.source.id, move.target.id
    if len({each.subject for each in move.vacated}) > 1 or len(set(map(_moved_from, move.moved))) > 1:
        raise SharedSitting(
            f"This visit of {source} was put together from two IDs or stores. Were all its runs made by {target}?",
            "if so, add --same-person; if not, move each run by itself, without --whole-visit",
        )
    theirs = [run for visit in move.joined for run in runs.where(connection, "visit = ?", visit.id)]
    if own := [run for run in theirs if _moved_from(run) != source]:
        raise SharedSitting(
            f"Subject {target} has runs of their own on {own[0].day or 'that day'}, and the two visits would become "
            "one. If two IDs were swapped, first move one visit to a spare ID. Are both visits of one person?",
            "if so, add --same-person",
        )


def _moved_from(run: StoredRun) -> str | None:
    last = event.latest(run.amendments, "subject")
    return last.old if last else None
