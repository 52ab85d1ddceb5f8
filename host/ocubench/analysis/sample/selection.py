"""Keeps the runs that may be analysed together, and notes why each of the others was left out."""

import math
import shlex
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal

from ocubench.analysis.sample.arms import Arms, read_study_eyes
from ocubench.analysis.sample.pairing import by_eye, eye_of
from ocubench.change.comparison import spans_surgery
from ocubench.definitions import RunTest, definition_of
from ocubench.errors import TooLittleData, UsageError, one_of
from ocubench.model import values
from ocubench.model.comparability import Mismatch, key_of, matches, mismatch, same_luminance
from ocubench.model.run import OTHER_APPARATUS, StoredRun
from ocubench.model.values import Json

LeftOut = dict[str, str]  # By run ID, the reason.
NO_CONDITION = "(no condition)"
APPARATUS_FIELDS = ("apparatus", "calibration_kind", "distance_cm", "screen")  # Of the comparability key.
_SURGICAL_SHARE = 0.25  # Where so many eyes were operated on, the study is about them.
_UNASSIGNED = "of subjects without an arm or group"
_FELLOW = "of the fellow of an operated eye (--surgery any)"


@dataclass(frozen=True)
class Selection:
    """What the user asked for. Naming several conditions or luminances compares them; several procedures are pooled."""

    conditions: Sequence[str] = ()
    retest: Sequence[str] | None = None
    task: str | None = None
    procedures: Sequence[str] = ()
    luminances: Sequence[float] = ()
    eye: str | None = None
    simulated: bool = False
    glare: bool = False
    glare_lux: float | None = None
    apparatus: str | None = None
    lens: str | None = None  # Eyes that had it in any run, so that an operated eye keeps its run before surgery.
    diagnosis: str | None = None  # Words in it, in any case.
    study_eyes: Arms | None = None  # By subject; or a table of them.
    surgery: Literal["yes", "no", "any"] | None = None  # Between the runs. By default the two are not mixed.
    # A trial's visits. Their runs decide which kind is the commonest, and other conditions' runs must be of that kind.
    visits: Sequence[str] = ()
    assigned: Collection[str] | None = None  # The subjects who have an arm or a group.
    joined: Mapping[str, str] = field(default_factory=dict)  # As `Reader.joined`.

    def __post_init__(self) -> None:
        if any(isinstance(names, str) for names in (self.conditions, self.procedures, self.retest)):
            raise UsageError('Conditions, procedures and a retest are lists of names. Write ["H1"], not "H1".')
        if self.retest is not None and not len(self.retest) == len(set(self.retest)) == 2:
            raise UsageError("A retest is two different conditions. Repeats within one condition need no --retest.")
        if self.lens is not None:
            one_of(self.lens, "lens", values.LENSES)
        if not all(0 < luminance < math.inf for luminance in self.luminances):
            raise UsageError("A luminance must be above 0. Give it in cd/m².")
        if self.glare_lux is not None and not 0 < self.glare_lux < math.inf:
            raise UsageError("A level of glare must be above 0. Give it in lux.")

    @cached_property
    def named_conditions(self) -> list[str]:
        return list(dict.fromkeys([*self.conditions, *(self.retest or ())]))


def luminance_text(luminance_cd_m2: float | None) -> str:
    return "an unrecorded luminance" if luminance_cd_m2 is None else f"{luminance_cd_m2:.4g} cd/m²"


def left_out_text(counts: Counter[str]) -> str:
    listed = "; ".join(f"{reason}: {count:,}" for reason, count in counts.most_common())
    return f"Runs left out, {listed}." if counts else ""


def procedure_of(run: StoredRun) -> str:
    """As `--procedure` names it. Another instrument's trials were only scored by our procedure."""
    header = run.header
    return f"imported-{header.procedure}" if header.apparatus == OTHER_APPARATUS else header.procedure


def role_of(run: StoredRun) -> str | None:
    """None for an ordinary run."""
    test = definition_of(run.header.test)
    if not isinstance(test, RunTest):
        return None
    if run.header.in_glare:
        return "made under glare"
    return f"part of a {run.parent.test} test" if run.parent and not test.reported_as_part else None


def sift(runs: Iterable[StoredRun], left_out: LeftOut, why: Callable[[StoredRun], str | None]) -> list[StoredRun]:
    """The runs for which `why` returns None. The others go into `left_out`, with the reason it returns."""
    kept = []
    for run in runs:
        if reason := why(run):
            left_out[run.id] = reason
        else:
            kept.append(run)
    return kept


def unusable(run: StoredRun) -> str | None:
    return "unfinished" if run.result is None else "excluded by the operator" if run.excluded else None


def asked_for(runs: Sequence[StoredRun], asked: Selection, left_out: LeftOut) -> list[StoredRun]:
    """The finished runs that pass the user's filters. They may still be of several kinds."""
    if (assigned := asked.assigned) is not None:
        runs = sift(runs, left_out, lambda run: None if run.header.subject in assigned else _UNASSIGNED)
    runs = sift(runs, left_out, unusable)
    if asked.study_eyes is not None:
        eye_in = read_study_eyes(asked.study_eyes, {run.header.subject for run in runs}, asked.joined)
        studied = {(subject, eye) for subject, own in eye_in.items() for eye in values.EYES if own in (eye, "both")}
        runs = sift(runs, left_out, lambda run: None if eye_of(run) in studied else "not of a study eye")
    simulated = asked.simulated or all(run.header.simulated for run in runs)
    runs = sift(runs, left_out, partial(_not_asked_for, asked=asked, simulated=simulated))
    if asked.lens:
        with_lens = {eye_of(run) for run in runs if run.lens == asked.lens}
        runs = sift(runs, left_out, lambda run: None if eye_of(run) in with_lens else "not the lens asked for")
    if words := asked.diagnosis:
        diagnosed = {eye_of(run) for run in runs if words.casefold() in (run.diagnosis or "").casefold()}
        runs = sift(runs, left_out, lambda run: None if eye_of(run) in diagnosed else "not the diagnosis asked for")
    return runs


def _operated_or_not(runs: list[StoredRun], asked: Selection, left_out: LeftOut) -> list[StoredRun]:
    """Eyes whose lens was replaced between the conditions are not averaged with others."""
    eyes = by_eye(run for run in runs if not asked.visits or run.header.condition in asked.visits)
    returning = {eye for eye, own in eyes.items() if len({run.header.condition for run in own}) > 1}
    operated = {eye for eye, own in eyes.items() if any(spans_surgery(run, own[-1]) for run in own)}
    if asked.surgery == "any" or not (asked.surgery or operated & returning):
        return runs
    if asked.surgery is None and asked.visits:  # One arm of a trial may well have no surgery.
        # An eye that missed one of the visits is no fellow if its lens at the other fits surgery in between.
        unsure = {
            eye
            for eye, [run, *_] in eyes.items()
            if eye not in returning and (run.lens == "implant") == (run.header.condition == asked.visits[-1])
        }
        fellows = {(subject, eye) for subject, _ in operated for eye in values.EYES} - operated - unsure
        return sift(runs, left_out, lambda run: _FELLOW if eye_of(run) in fellows else None)
    keep_operated = asked.surgery == "yes" if asked.surgery else len(operated) >= _SURGICAL_SHARE * len(returning)
    why = "of eyes without surgery (--surgery no)" if keep_operated else "of eyes operated on (--surgery yes)"
    return sift(runs, left_out, lambda run: None if (eye_of(run) in operated) == keep_operated else why)


def select(runs: Sequence[StoredRun], asked: Selection) -> tuple[dict[str, list[StoredRun]], LeftOut]:
    """The runs of one test by condition, and what was left out. Where kinds of run differ, the commonest is kept."""
    left_out: LeftOut = {}
    present = dict.fromkeys(run.header.condition for run in runs if run.header.condition)
    if runs and (missing := [name for name in (*asked.named_conditions, *asked.visits) if name not in present]):
        known = ", ".join(list(present)[:20]) or "none"
        raise TooLittleData(f"No run of this test has the condition {missing[0]!r}. The conditions are: {known}.")
    if not (runs := _operated_or_not(asked_for(runs, asked, left_out), asked, left_out)):
        return {}, left_out

    levels = _luminance_levels(runs, asked.luminances)

    # Versions are reconciled afterwards, and what the user named is compared or pooled on purpose.
    allowed = {"procedure_version"}
    if (asked.luminances or asked.named_conditions) and not asked.visits:
        allowed.add("luminance_cd_m2")
    if asked.procedures:
        allowed.add("procedure")
    if len({name.startswith("imported-") for name in asked.procedures}) > 1:
        allowed.update(APPARATUS_FIELDS)
    blank: dict[str, Json] = dict.fromkeys(allowed)
    keys = {run.id: key_of(run.header)._replace(**{"luminance_cd_m2": levels[run.id], **blank}) for run in runs}
    # On a tie the newest kind wins.
    deciding = [run for run in runs if run.header.condition in asked.visits] or runs
    [(commonest, _)] = Counter(keys[run.id] for run in reversed(deciding)).most_common(1)

    def other_kind(run: StoredRun) -> str | None:
        difference = None if keys[run.id] == commonest else mismatch(commonest, keys[run.id])
        return difference and _how_to_ask(difference, run, levels[run.id])

    by_condition: dict[str, list[StoredRun]] = {name: [] for name in asked.named_conditions}
    for run in sift(runs, left_out, other_kind):
        by_condition.setdefault(run.header.condition or NO_CONDITION, []).append(run)
    return _one_luminance_each(by_condition, levels, asked, left_out), left_out


def _how_to_ask(difference: Mismatch, run: StoredRun, level: float | None) -> str:
    """Why a run is left out, with the option that selects it where there is one."""
    header = run.header
    apparatus = f"another apparatus (--apparatus {shlex.quote(header.apparatus)})"
    level_of_glare = f" (--glare-lux {header.glare_lux:.3g})" if header.glare_lux else ""
    procedure = f"another procedure (--procedure {procedure_of(run)})"
    return {
        "task": f"another task (--task {header.task})",
        "procedure": procedure,
        "apparatus": procedure if header.apparatus == OTHER_APPARATUS else apparatus,
        "glare_lux": f"another level of glare{level_of_glare}",
        "binocular": f"another way of viewing (--eye {header.eye})",
        "luminance_cd_m2": _other_luminance(level),
    }.get(difference.field, f"different in {difference.aspect}")


def _not_asked_for(run: StoredRun, asked: Selection, simulated: bool) -> str | None:
    header = run.header
    if header.simulated != simulated:
        return "simulated (--simulated)" if header.simulated else "made on people"
    glare = asked.glare or asked.glare_lux is not None
    if glare and not header.in_glare:
        return "not made under glare"
    if asked.glare_lux and not matches("glare_lux", header.glare_lux, asked.glare_lux):
        return "not the level of glare asked for"
    if not glare and (role := role_of(run)):
        return role + (" (--glare)" if header.in_glare else "")
    wanted: dict[str, tuple[object, Sequence[object]]] = {
        "condition": (header.condition, asked.named_conditions),
        "procedure": (procedure_of(run), asked.procedures),
        "task": (header.task, [asked.task] if asked.task else ()),
        "apparatus": (header.apparatus.casefold(), [asked.apparatus.casefold()] if asked.apparatus else ()),
        "eye": (header.eye, [asked.eye] if asked.eye else ()),
    }
    for name, (value, allowed) in wanted.items():
        if allowed and value not in allowed:
            return f"not the {name} asked for"
    if asked.luminances and not any(same_luminance(header.luminance_cd_m2, named) for named in asked.luminances):
        return "not the luminance asked for"
    return None


def _luminance_levels(runs: Sequence[StoredRun], named: Sequence[float]) -> dict[str, float | None]:
    """For each run, the named or else the commonest luminance that its own counts as."""
    centres: list[float | None] = list(named)
    level_of = {}
    for luminance, _ in Counter(run.header.luminance_cd_m2 for run in runs).most_common():
        if not any(same_luminance(luminance, centre) for centre in centres):
            centres.append(luminance)
        level_of[luminance] = next(centre for centre in centres if same_luminance(luminance, centre))
    return {run.id: level_of[run.header.luminance_cd_m2] for run in runs}


def _other_luminance(level: float | None) -> str:
    return "no recorded luminance" if level is None else f"another luminance (--luminance {level:.4g})"


def _one_luminance_each(
    by_condition: dict[str, list[StoredRun]], levels: dict[str, float | None], asked: Selection, left_out: LeftOut
) -> dict[str, list[StoredRun]]:
    """A condition that spans luminances is split if they were named.

    Otherwise it keeps one: the same for all conditions if there is one that all have often, or else its commonest.
    """
    cells = {}
    counted = {name: Counter(levels[run.id] for run in reversed(runs)) for name, runs in by_condition.items()}
    shared = [
        level
        for level, _ in sum(counted.values(), Counter[float | None]()).most_common()
        if all(2 * counts[level] >= max(counts.values()) for counts in counted.values() if counts)
    ]
    for name, runs in by_condition.items():
        counts = counted[name]
        named: list[float | None] = [level for level in asked.luminances if level in counts]
        kept = named or [level for level in shared or dict(counts.most_common()) if level in counts][:1]
        left_out |= {run.id: _other_luminance(levels[run.id]) for run in runs if levels[run.id] not in kept}
        for level in kept:
            label = name if len(kept) == 1 else f"{name} at {luminance_text(level)}".removeprefix(f"{NO_CONDITION} at ")
            cells[label] = [run for run in runs if levels[run.id] == level]
    if asked.retest:
        if not all(name in cells for name in asked.retest):
            raise TooLittleData(
                f"The conditions {' and '.join(asked.retest)} do not both have usable runs of one task, procedure and "
                "luminance. `ocubench analyze` lists what each holds."
            )
        first, second = (levels[cells[name][0].id] for name in asked.retest)
        if first != second:
            raise UsageError(
                f"Runs at {luminance_text(first)} and {luminance_text(second)} are no retest of each other. "
                "Name them with --condition to compare them."
            )
    return cells
