"""Questions before a whole visit is moved. Two people's runs that become one visit are hard to part again."""

from ocubench.store.moving.move import Move, moved_from
from ocubench.store.questions import SharedSitting


def require_one_person(move: Move) -> None:
    source, target = move.source.id, move.target.id
    if len({each.subject for each in move.vacated}) > 1 or len(set(map(moved_from, move.moved))) > 1:
        raise SharedSitting(
            f"This visit of {source} was put together from two IDs or stores. Were all its runs made by {target}?",
            "if so, add --same-person; if not, move each run by itself, without --whole-visit",
        )
    if own := move.own_runs_of_target:
        raise SharedSitting(
            f"Subject {target} has runs of their own on {own[0].day or 'that day'}, and the two visits would become "
            "one. If two IDs were swapped, first move one visit to a spare ID. Are both visits of one person?",
            "if so, add --same-person",
        )
