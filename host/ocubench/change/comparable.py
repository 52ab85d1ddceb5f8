"""Whether two results of one eye may be compared, and which result of an earlier visit to compare with."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from ocubench.definitions import scoring
from ocubench.errors import OcubenchError
from ocubench.model.comparability import Key, key_of, mismatch
from ocubench.model.run import RunHeader
from ocubench.model.visit import Measurement

ADD_INTERVALS = "Import the results with their Esd, SD or trials."
_OPTIONS = {"luminance_cd_m2": "--across-luminances", "procedure": "--across-procedures"}


class HasHeader(Protocol):
    @property
    def header(self) -> RunHeader: ...


Made = TypeVar("Made", bound=HasHeader)


class NotComparable(OcubenchError):
    """`cause` is a few words that can follow "not compared:"."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"These cannot be compared: {cause}. {remedy}")
        self.cause, self.remedy = cause, remedy


class Counterpart(NamedTuple):
    """An earlier visit's result for the same eye and test."""

    measurement: Measurement
    obstacle: NotComparable | None

    @property
    def note(self) -> str:
        assert self.obstacle is not None
        return f"Not compared with {date_text(self.measurement) or 'an undated result'}: {self.obstacle.cause}."


def date_text(measurement: Measurement) -> str | None:
    return day.isoformat() if (day := measurement.main_run.day) else None


def kinds_of(results: Iterable[Made], allowed: Collection[str] = ()) -> list[list[Made]]:
    """The sets of results that may be compared or pooled, if the `allowed` fields of their keys may differ."""
    kinds: dict[Key, list[Made]] = {}
    kind_of: dict[Key, Key] = {}
    for result in results:
        if (key := key_of(result.header)) not in kind_of:
            kind_of[key] = next((kind for kind in kinds if not mismatch(kind, key, allowed)), key)
        kinds.setdefault(kind_of[key], []).append(result)
    return list(kinds.values())


def why_not_comparable(before: Measurement, after: Measurement, allowed: Collection[str] = ()) -> NotComparable | None:
    """`allowed` are the fields of the comparability key that may differ."""
    if before.id == after.id:
        return NotComparable("that is the same run twice", "Name two runs.")
    if (before.header.subject, before.header.eye) != (after.header.subject, after.header.eye):
        return NotComparable("they are of different eyes", "Name two runs of one eye of one subject.")
    # An older version of a procedure is scored again, so it takes the trials to tell whether that can be done.
    if difference := mismatch(key_of(before.header), key_of(after.header), [*allowed, "procedure_version"]):
        option = _OPTIONS.get(difference.field)
        remedy = f"Add {option} if that is what you want to compare." if option else "Name two of one kind."
        return NotComparable(f"they differ in {difference}", remedy)
    for which, each in (("earlier", before), ("later", after)):
        if each.excluded or not each.reliable:
            fault = "is unfinished" if each.result is None else "was excluded" if each.excluded else "is unreliable"
            return NotComparable(f"the {which} result {fault}", f"Name another than {each.main_run.id}, or repeat it.")
        if each.result and not each.result.has_interval:
            remedy = f"A change cannot be told from noise without one. {ADD_INTERVALS}"
            return NotComparable(f"the {which} result has no interval", remedy)
    return None


def at_one_version(
    before: Measurement, after: Measurement, with_trials: scoring.WithTrials
) -> tuple[Measurement, Measurement]:
    if before.header.procedure_version == after.header.procedure_version:
        return before, after
    pair = scoring.renewed(before, with_trials), scoring.renewed(after, with_trials)
    for each in pair:
        if not scoring.is_current(each.main_run):
            raise NotComparable(
                "one is of another version of the procedure, and has no trials to score again",
                f"Import those of run {each.main_run.id} from an export that has them.",
            )
        if not each.reliable:
            raise NotComparable(
                "today's version of the procedure finds one unreliable", f"Name another than {each.main_run.id}."
            )
    return pair


def counterparts(
    now: Measurement, earlier_visits: Sequence[Sequence[Measurement]], allowed: Collection[str] = ()
) -> list[Counterpart]:
    """One for each earlier visit that measured this eye with this test, newest first.

    If any visit has a comparable result under the same condition, results under other conditions are not compared.
    """

    def unlikeness(each: Counterpart) -> tuple[bool, ...]:
        header = each.measurement.header
        return (
            each.obstacle is not None,
            header.condition != now.header.condition,
            mismatch(key_of(header), key_of(now.header), ["procedure_version"]) is not None,
            header.correction != now.header.correction,
        )

    visits = [
        [
            Counterpart(other, why_not_comparable(other, now, allowed) or _undated(other, now))
            for other in made
            if other.test == now.test and other.header.eye == now.header.eye
        ]
        for made in reversed(earlier_visits)
    ]
    condition = now.header.condition
    if any(not obstacle and other.header.condition == condition for visit in visits for other, obstacle in visit):
        visits = [[_within(condition, each) for each in visit] for visit in visits]
    return [min(visit, key=unlikeness) for visit in visits if visit]


def _undated(one: Measurement, other: Measurement) -> NotComparable | None:
    """Nobody knows which came first, nor how far apart they are."""
    if one.main_run.day and other.main_run.day:
        return None
    return NotComparable("one has no date", "Name both runs, the earlier first.")


def _within(condition: str | None, counterpart: Counterpart) -> Counterpart:
    other = counterpart.measurement.header.condition
    if counterpart.obstacle or other == condition:
        return counterpart
    cause = f"they differ in condition ({other or 'none'} and {condition or 'none'})"
    return counterpart._replace(obstacle=NotComparable(cause, "Name both runs to compare them."))
