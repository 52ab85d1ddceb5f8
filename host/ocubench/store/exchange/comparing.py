"""Tells whether two copies of a run can both be true: one may simply be older than the other."""

from datetime import datetime

from ocubench.model.event import in_order, latest
from ocubench.model.run import IMPORTED, OTHER_INSTRUMENT, SOURCE_ROW, UNDATED, StoredRun
from ocubench.model.values import Json, agree
from ocubench.store.rows.projection import RUN_LABELS

_TIME_TOLERANCE_S = 60  # A spreadsheet that rewrites a time drops its seconds.


def difference(ours: StoredRun, theirs: StoredRun) -> str | None:
    """The first contradiction, in words, or None."""
    return _in_header(ours, theirs) or difference_in_data(ours, theirs) or _in_labels(ours, theirs)


def difference_in_data(ours: StoredRun, theirs: StoredRun) -> str | None:
    return _in_answers(ours, theirs) or _in_result(ours, theirs)


def difference_in_facts(ours: StoredRun, theirs: StoredRun) -> str | None:
    """For a table, whose cells may have been edited. In a store, a visit's events explain any difference."""
    noted = {each.field for each in (*ours.amendments, *theirs.amendments)}
    for name in ("age_years", "lens"):
        both = getattr(ours, name), getattr(theirs, name)
        if None not in both and not agree(*both) and not noted & {name, "eye", "subject"}:
            return differs(name, *both)
    return None


def corrected_twice(ours: StoredRun, theirs: StoredRun, their_subject: str) -> list[str]:
    """The labels that each copy has corrected in its own way. The later correction will stand."""
    our_changes, their_changes = ({(each.at, each.field) for each in run.amendments} for run in (ours, theirs))
    both = {field for _, field in our_changes - their_changes} & {field for _, field in their_changes - our_changes}
    if not both:
        return []
    our_labels, their_labels = ours.as_dict(), theirs.as_dict() | {"subject": their_subject}
    return sorted(name for name in both if our_labels.get(name) != their_labels.get(name))


def figures_of(run: StoredRun) -> dict[str, Json]:
    """Of an imported result, without what follows from them."""
    issued = run.result.as_dict() if run.result else {}
    return {name: value for name, value in issued.items() if value is not None and name not in ("reliable", "reason")}


def figures_agree(one: StoredRun, other: StoredRun) -> bool:
    """Whether they may be two readings of one row, of which one understood more columns."""
    ours, theirs = sorted((figures_of(one), figures_of(other)), key=len)
    return all(name in theirs and agree(value, theirs[name]) for name, value in ours.items())


def same_result(one: StoredRun, other: StoredRun) -> bool:
    if not (one.result and other.result and figures_agree(one, other)):
        return False
    return agree(*(getattr(result, result.measure.field) for result in (one.result, other.result)))


def moment_of(run: StoredRun) -> datetime | None:
    """As its file had it."""
    return run.local_start.replace(tzinfo=None) if run.day else None


def differs(name: str, ours: Json, theirs: Json) -> str:
    if isinstance(ours, dict | list) or isinstance(theirs, dict | list):
        return f"the store and the file differ in its {name}"
    return f"{name} is {ours!r} in the store and {theirs!r} in the file"


def _scored_on_import(run: StoredRun) -> bool:
    """Then its trials are the record, and a later version of the estimator may score them otherwise."""
    return OTHER_INSTRUMENT in run.header.settings


def _in_header(ours: StoredRun, theirs: StoredRun) -> str | None:
    for name, value in vars(ours.header).items():
        other = getattr(theirs.header, name)
        if name == "settings":  # Another version of a file has the same runs.
            value, other = value | {SOURCE_ROW: None}, other | {SOURCE_ROW: None}
            name = next((key for key in value | other if not agree(value.get(key), other.get(key))), SOURCE_ROW)
            value, other = value.get(name), other.get(name)
        free = name in ("subject", *RUN_LABELS) or (name == "procedure_version" and _scored_on_import(ours))
        free |= name == "glare_lux" and None in (value, other)  # Exports of format 1 lack it.
        if not (free or agree(value, other) or str(value) == other):
            return differs(name, value, other)
    apart = datetime.fromisoformat(ours.started_at) - datetime.fromisoformat(theirs.started_at)
    if abs(apart.total_seconds()) > _TIME_TOLERANCE_S and not ours.header.settings.keys() & {UNDATED, OTHER_INSTRUMENT}:
        return differs("started_at", ours.started_at, theirs.started_at)
    return None


def _in_answers(ours: StoredRun, theirs: StoredRun) -> str | None:
    shorter = min(ours, theirs, key=lambda run: run.trial_count)
    saved_early = _scored_on_import(shorter) and ours.has_trials and theirs.has_trials
    if ours.trial_count != theirs.trial_count and shorter.result is not None and not saved_early:
        return differs("the number of trials", ours.trial_count, theirs.trial_count)
    for one, other in zip(ours.trials, theirs.trials, strict=False):
        if one.response != other.response or not agree(one.stimulus, other.stimulus):
            return f"trial {one.number} differs"
    return None


def _in_result(ours: StoredRun, theirs: StoredRun) -> str | None:
    if ours.result is None or theirs.result is None or (_scored_on_import(ours) and theirs.trials):
        return None
    one_has_more = ours.header.procedure == IMPORTED and len(figures_of(ours)) != len(figures_of(theirs))
    if one_has_more and figures_agree(ours, theirs):
        return None
    their_fields = theirs.result.as_dict()
    # A single figure says more than the interval that follows from it.
    for name, value in sorted(ours.result.as_dict().items(), key=lambda each: isinstance(each[1], list | dict)):
        if name in their_fields and not agree(value, their_fields[name]):
            return differs(name, value, their_fields[name])
    return None


def _in_labels(ours: StoredRun, theirs: StoredRun) -> str | None:
    """Both copies must have begun with the same label, and theirs must be what their own corrections lead to."""
    for name in RUN_LABELS:
        last, their_label = latest(theirs.amendments, name), label_of(theirs, name)
        if as_made(ours, name) != as_made(theirs, name) or (last and last.new != their_label):
            return differs(name, label_of(ours, name), their_label)
    return None


def label_of(run: StoredRun, name: str) -> Json:
    return getattr(run if name == "exclusion" else run.header, name)


def as_made(run: StoredRun, name: str) -> Json:
    """A label as it was before any correction."""
    return next((each.old for each in in_order(run.amendments) if each.field == name), label_of(run, name))
