"""Compares two results of one eye, and says what it found in a sentence."""

import math
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from statistics import NormalDist

from ocubench.change.comparable import at_one_version, date_text, why_not_comparable
from ocubench.change.shape import ShapeChange, compare_shapes
from ocubench.definitions import definition_of
from ocubench.definitions.contrast.result import ContrastResult
from ocubench.definitions.formatter import repeat_remarks
from ocubench.definitions.scoring import WithTrials
from ocubench.errors import UsageError
from ocubench.model.comparability import same_luminance
from ocubench.model.names import setting_of
from ocubench.model.result import Z_95, Estimate, Interval
from ocubench.model.run import RunHeader, StoredRun
from ocubench.model.values import Json
from ocubench.model.visit import Measurement
from ocubench.norms import RetestStudy, folder

# An eye has changed when one direction has this probability. An unchanged eye does so 1 time in 25 if the intervals
# are right, which leaves room under 6% for observers who break the model.
CERTAINTY = 0.98
LENS_REPLACED = "The lens was replaced between the two."


@dataclass(frozen=True)
class DayToDay:
    """How much an unchanged eye varies beyond its results' noise, as the SD of one visit in log units."""

    sd: float = 0.0
    source: str = "as given"

    def __post_init__(self) -> None:
        if not 0 <= self.sd < math.inf:
            raise UsageError(f"A day-to-day SD of {self.sd} is impossible. Give it in log units, from 0.")

    @classmethod
    def of(cls, header: RunHeader) -> "DayToDay":
        """That of the site's retest study, if it has one for such results."""
        if studies := folder.in_force(RetestStudy, header):
            return cls(studies[0].day_to_day_sd, f"from the retest study “{studies[0].name}”")
        return cls(definition_of(header.test).day_to_day_sd, "the default for this test")

    @property
    def note(self) -> str:
        return f"Includes day-to-day variation of SD {self.sd:.3f} log, {self.source}."


@dataclass(frozen=True)
class Difference:
    """After minus before, in log units. `probability` is that of the `direction`, "rise" or "fall"."""

    measure: str
    before: float
    after: float
    difference: float
    interval: Interval
    direction: str
    probability: float
    changed: bool
    before_sd: float
    after_sd: float

    @property
    def as_printed(self) -> float:
        """The difference between the two figures as they are printed, so that a reader's own sum agrees."""
        return round(self.after, 2) - round(self.before, 2)


@dataclass(frozen=True)
class Change:
    """`changed` is the verdict on `overall`, the test's measure. A curve's `shape` has a verdict of its own."""

    before: Measurement = field(repr=False)  # As they were compared, and so at one version of the procedure.
    after: Measurement = field(repr=False)
    overall: Difference
    bands: tuple[Difference, ...]
    shape: ShapeChange | None
    day_to_day: DayToDay
    notes: tuple[str, ...]

    @property
    def changed(self) -> bool:
        return self.overall.changed

    @property
    def curve_changed(self) -> bool | None:
        """None without two curves to compare."""
        return self.shape.changed if self.shape else None

    @property
    def trend(self) -> str | None:
        """Better or worse; None without a clear change."""
        return definition_of(self.after.test).measure.course(self.overall.difference) if self.changed else None

    @property
    def lens_replaced(self) -> bool:
        return spans_surgery(self.before.main_run, self.after.main_run)

    @property
    def confound(self) -> str | None:
        """The note on what else differs between the two."""
        return _confound(self.before, self.after)

    @property
    def sentence(self) -> str:
        found, shape, title = self.overall, self.shape, definition_of(self.after.test).title
        # Rounded down, so that a probability just short of the criterion never reads as meeting it.
        chance = "over 99%" if found.probability > 0.99 else f"{int(100 * found.probability)}%"
        figures = (
            f"{found.measure} went from {found.before:z.2f} to {found.after:z.2f} "
            f"({found.as_printed:+z.2f} log, 95% interval {signed_range(found.interval)})."
        )
        if shape and shape.changed and not self.changed:
            return f"{shape.sentence} The area does not show it: {figures}"
        verdict = f"{title} got {self.trend}" if self.changed else f"No clear change in {title.lower()}"
        criterion = "" if self.changed else f"; a change is declared from {CERTAINTY:.0%}"
        whole = f"{verdict}: {figures} The probability of a {found.direction} is {chance}{criterion}."
        return f"{whole} {shape.sentence}" if shape else whole

    @property
    def about(self) -> str:
        return f"{eye_text(self.after.header)}\nBefore: {_occasion(self.before)}\nAfter: {_occasion(self.after)}"

    def as_dict(self) -> dict[str, Json]:
        found = asdict(self.overall) | eye_fields(self.after.header)
        for side, each in (("before", self.before), ("after", self.after)):
            found[f"{side}_id"] = each.main_run.id  # Of repeats, the newest.
            found[f"{side}_run_ids"] = [run.id for run in each.runs]
            found[f"{side}_date"] = date_text(each)
            found[f"{side}_condition"] = each.header.condition
        return found | {
            **{
                name: getattr(self, name)
                for name in ("sentence", "curve_changed", "lens_replaced", "notes", "confound")
            },
            "bands": list(map(asdict, self.bands)),
            "shape": self.shape and asdict(self.shape),
            "day_to_day": asdict(self.day_to_day),
        }


def compare(
    before: Measurement,
    after: Measurement,
    day_to_day: DayToDay | None = None,
    allowed: Collection[str] = (),
    with_trials: WithTrials = lambda run: run,
) -> Change:
    """Raises NotComparable. `allowed` fields of the comparability key may differ. `day_to_day` overrides the site's."""
    if reason := why_not_comparable(before, after, allowed):
        raise reason
    rescored = before.header.procedure_version != after.header.procedure_version
    before, after = at_one_version(before, after, with_trials)
    assert before.result is not None and after.result is not None
    day_to_day = day_to_day or DayToDay.of(after.header)
    overall = difference_of(after.result.measure.label, before.result.estimate, after.result.estimate, day_to_day.sd)
    earlier, later = before.result.parts(), after.result.parts()
    bands = [
        difference_of(name, earlier[name].estimate, band.estimate, band.share * day_to_day.sd)
        for name, band in later.items()
        if name in earlier
    ]
    curves = [each for each in (before.result, after.result) if isinstance(each, ContrastResult)]
    shape = compare_shapes(*curves) if curves else None
    notes = [
        day_to_day.note,
        *(f"Before: {remark}" for remark in repeat_remarks(before.result)),
        *(f"After: {remark}" for remark in repeat_remarks(after.result)),
        LENS_REPLACED * spans_surgery(before.main_run, after.main_run),
        _confound(before, after),
        "The older version's run was scored again by today's; its issued result stands." * rescored,
        "Both runs are simulated." * after.header.simulated,
    ]
    return Change(before, after, overall, tuple(bands), shape, day_to_day, tuple(filter(None, notes)))


def eye_text(header: RunHeader) -> str:
    subject = f"{'SIMULATED subject' if header.simulated else 'Subject'} {header.subject}, eye: {header.eye}"
    return "; ".join(filter(None, (subject, setting_of(header))))


def eye_fields(header: RunHeader) -> dict[str, Json]:
    fields = {name: getattr(header, name) for name in ("subject", "eye", "test", "simulated")}
    return fields | {"setting": setting_of(header)}


def signed_range(interval: Interval) -> str:
    return "{:+z.2f} to {:+z.2f}".format(*interval)


def _occasion(measurement: Measurement) -> str:
    condition, ids = measurement.header.condition, [run.id for run in measurement.runs]
    day = date_text(measurement) or "undated"
    return f"{day}{f' ({condition})' if condition else ''}, run{'s' * (len(ids) > 1)} {', '.join(ids)}"


def spans_surgery(before: StoredRun, after: StoredRun) -> bool:
    return after.lens == "implant" and before.lens in ("natural", "cataract")


def difference_of(name: str, before: Estimate, after: Estimate, day_to_day_sd: float) -> Difference:
    """Each result has Gaussian noise, and its own day's variation on top."""
    difference = after.value - before.value
    sd = max(math.hypot(before.sd, after.sd, 2**0.5 * day_to_day_sd), 1e-6)
    probability = NormalDist().cdf(abs(difference) / sd)
    return Difference(
        measure=name,
        before=before.value,
        after=after.value,
        difference=difference,
        interval=(difference - Z_95 * sd, difference + Z_95 * sd),
        direction="rise" if difference > 0 else "fall",
        probability=probability,
        changed=probability >= CERTAINTY,
        before_sd=before.sd,
        after_sd=after.sd,
    )


def _confound(before: Measurement, after: Measurement) -> str | None:
    """Neither a condition, which is named beside its date, nor new glasses after surgery is a confound."""
    one, other = before.header, after.header
    differing = {
        "luminance": not same_luminance(one.luminance_cd_m2, other.luminance_cd_m2),
        "procedure": one.procedure != other.procedure,
        "instrument": one.unit_id != other.unit_id,
        "correction worn": one.correction != other.correction and not spans_surgery(before.main_run, after.main_run),
    }
    names = [name for name, differs in differing.items() if differs]
    return f"The runs differ in {' and '.join(names)}, which may account for a difference." if names else None
