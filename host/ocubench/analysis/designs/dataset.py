"""One file for a statistician: a row for each subject, eye and visit, and a data dictionary for it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import pandas as pd

from ocubench.analysis.data import write_csv
from ocubench.analysis.designs.redcap import Field, dictionary, variable_name
from ocubench.analysis.sample import pairing
from ocubench.analysis.sample.arms import Arms, listed_ids, read_arms
from ocubench.analysis.sample.loading import Reader, Source
from ocubench.analysis.sample.selection import LeftOut, procedure_of, sift, unusable
from ocubench.change.comparable import kinds_of
from ocubench.definitions import definition_of, registered
from ocubench.definitions.repeats import reportable
from ocubench.errors import TooLittleData
from ocubench.model import values
from ocubench.model.comparability import Key, key_of
from ocubench.model.names import setting_of
from ocubench.model.run import RunHeader, StoredRun
from ocubench.model.subject import Subject
from ocubench.model.values import Json, day_of
from ocubench.store.exchange.columns import Columns, names_of
from ocubench.tables import Spelling

_IDENTITY = [
    Field("record_id", "Key of this eye, sitting and condition", "text"),
    Field("subject", "Subject ID", "text", identifier=True),
    Field("arm", "Arm", "text"),
    Field("site", "Site", "text"),
    Field("eye", "Eye", values.EYES),
    Field("visit", "The study's visit, or the condition", "text"),
    Field("visit_number", "Number of this sitting among the subject's", "integer"),
    Field("visit_date", "Date of the sitting", "date_ymd", identifier=True),
    Field("age_years", "Age at the visit (years)", "number"),
    Field("lens", "Lens at the visit", values.LENSES),
    Field("acuity_logmar", "Visual acuity at the visit (logMAR)", "number"),
    Field("diagnosis", "Diagnosis at the visit", "text"),
    Field("withdrawn_date", "Date of the subject's withdrawal", "date_ymd", identifier=True),
    Field("simulated", "Measured on a virtual bench", "yesno"),
]
_IN_NO_COLUMN = {"frequencies", "curve", "curve_interval", "log_sensitivity_interval", "parameters_interval"}
_STATUSES = ("reliable", "disagreeing", "unreliable")


@dataclass(frozen=True)
class Dataset:
    """`dictionary` describes each column of `table`, in REDCap's format."""

    table: pd.DataFrame
    dictionary: pd.DataFrame
    left_out: Counter[str]
    notes: Sequence[str]

    def save(self, folder: str | Path) -> None:
        """Writes dataset.csv and dataset-dictionary.csv."""
        Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
        for name, frame in {"dataset": self.table, "dataset-dictionary": self.dictionary}.items():
            write_csv(frame, Path(folder, f"{name}.csv"))


@dataclass
class _Alike:
    """The rows of all results with one comparability key, and the first of those results."""

    first: StoredRun
    rows: list[dict[str, Json]]

    @property
    def header(self) -> RunHeader:
        return self.first.header


def dataset(
    source: Source, arms: Arms | None = None, simulated: bool = False, spelling: Spelling | None = None
) -> Dataset:
    reader, left_out = Reader(source), LeftOut()
    simulated = simulated or not reader.store.count_runs(simulated=False)
    if not (found := _read(reader, simulated, left_out)):
        raise TooLittleData("There is no finished run to put in a file. Name a study with --store.")
    # An older version has columns of its own only if it cannot be scored again. One eye or both shows in the row.
    kinds = kinds_of(found, ["procedure_version", "binocular"])
    if mixed := [each for kind in kinds if len({x.header.procedure_version for x in kind}) > 1 for each in kind]:
        found = _read(reader, simulated, left_out, {key_of(each.header) for each in mixed})
    fields, frames = list(_IDENTITY), list[pd.DataFrame]()
    for test in registered():
        frames += _frames(kinds_of((each for each in found if each.header.test == test.name), ["binocular"]), fields)
    table = _joined(frames)
    arm_of = {} if arms is None else read_arms(arms, set(table["subject"]), reader.joined, spelling)
    table = table.assign(arm=table["subject"].map(arm_of))
    notes = _notes(table, arm_of)
    fields = [field for field in fields if field.name in table and table[field.name].notna().any()]
    whole = {field.name: "Int64" for field in fields if field.kind in ("integer", "yesno")}
    table = table[[field.name for field in fields]].astype(whole)
    return Dataset(table, dictionary("ocubench", fields), Counter(left_out.values()), notes)


def _notes(table: pd.DataFrame, arm_of: Mapping[str, str]) -> list[str]:
    measured, named = set(table["subject"]), table.dropna(subset="visit")
    subjects = {
        "Measured, and not in the arms file": measured - arm_of.keys() if arm_of else set(),
        "In the arms file, and without a result": arm_of.keys() - measured,
        "With several rows for one eye and visit, as when a visit was made again": set(
            named["subject"][named.duplicated(["subject", "eye", "visit"])]
        ),
    }
    return [f"{what}: {listed_ids(ids)}." for what, ids in subjects.items() if ids]


def _read(reader: Reader, simulated: bool, left_out: LeftOut, to_renew: Collection[Key] = ()) -> list[_Alike]:
    """A row for each eye and visit, with its repeats combined. Only one subject's runs are in memory at a time."""
    tests = {test.name: test for test in registered()}
    figures = {name for test in tests.values() for name in (*test.result_type.model_fields, *test.result_columns)}
    figures -= _IN_NO_COLUMN
    other, columns = "made on people" if simulated else "simulated (--simulated)", Columns()
    found: dict[Key, _Alike] = {}
    for subject in reader.store.search_subjects(limit=None):
        made = reportable(x for x in reader.store.measurements(subject=subject.id, figures=figures) if x.test in tests)
        runs = sift((reader.respelt(pairing.as_run(each)) for each in made), left_out, unusable)
        runs = sift(runs, left_out, lambda run: None if run.header.simulated == simulated else other)
        if to_renew:
            runs = [reader.renewed(run) if key_of(run.header) in to_renew else run for run in runs]
        for run in pairing.by_visit(runs):
            alike = found.setdefault(key_of(run.header), _Alike(run, []))
            alike.first = min(alike.first, run, key=_order)
            alike.rows.append(_about(run, subject) | _cells(run, columns))
    return sorted(found.values(), key=lambda each: _order(each.first))


def _order(run: StoredRun) -> str:
    return run.ordered_at or run.started_at


def _frames(kinds: list[list[_Alike]], fields: list[Field]) -> Iterator[pd.DataFrame]:
    """A table for each of one test's kinds of result. Adds their columns to `fields`."""
    for kind, suffix in zip(kinds, _suffixes([kind[0].first for kind in kinds]), strict=True):
        frame = pd.DataFrame([row for each in kind for row in each.rows]).sort_values("order", kind="stable")
        frame = frame.astype({"age_years": float, "acuity_logmar": float})  # Even where no row has one.
        own = frame.columns.difference(["order", "visit_id", *(field.name for field in _IDENTITY)], sort=False)
        named = _fields(kind[0].first, own, suffix, {field.name for field in fields})
        fields += named.values()
        frame["record_id"] = list(_record_ids(frame))
        yield frame.rename(columns={column: field.name for column, field in named.items()})


def _suffixes(kinds: Sequence[StoredRun]) -> list[str]:
    """For the columns of each kind of one test: the words in which it differs from the others."""
    words = [
        (
            *(run.header.apparatus, procedure_of(run), run.header.task),
            run.header.luminance_cd_m2 and f"{run.header.luminance_cd_m2:.3g}cd",
            run.header.in_glare and f"glare{f'{run.header.glare_lux:.3g}lx' if run.header.glare_lux else ''}",
        )
        for run in kinds
    ]
    differing = [len(set(column)) > 1 for column in zip(*words, strict=True)]
    suffixes = [[str(word) for word, differs in zip(own, differing, strict=True) if word and differs] for own in words]
    return [
        "_".join(own + [f"v{run.header.procedure_version}"] * (suffixes.count(own) > 1))
        for own, run in zip(suffixes, kinds, strict=True)
    ]


def _fields(run: StoredRun, present: Iterable[str], suffix: str, taken: set[str]) -> dict[str, Field]:
    """By the column's name in an export."""
    header, test = run.header, definition_of(run.header.test)
    flags = {name: "yesno" for name, its_type in test.result_type.extra_columns.items() if its_type is bool}
    measure = test.measure
    procedure = f"{procedure_of(run)} procedure v{header.procedure_version}"
    made = ", ".join(filter(None, (setting_of(header), procedure)))
    about_result: dict[str, tuple[str, str | Sequence[str]]] = {
        f"{measure.field}_status": ("whether there is a result, and whether its repeats agree", _STATUSES),
        f"{measure.field}_repeats": ("reliable repeats combined", "integer"),
        f"{measure.field}_trials": ("trials in them", "integer"),
        f"{measure.field}_worn": ("correction worn", "text"),
    }
    figures = [name for columns in test.result_columns.values() for name in names_of(columns)]
    figures += [name for name in present if name not in about_result]
    described = {x: (_in_words(x, measure.field, measure.label), flags.get(x, "number")) for x in figures}
    return {
        column: Field(variable_name(f"{column}_{suffix}", taken), f"{test.title}: {words}", its_type, note=made)
        for column, (words, its_type) in (described | about_result).items()
    }


def _in_words(column: str, measure_field: str, label: str) -> str:
    words = re.sub(rf"^{re.escape(measure_field)}(?=_|$)", label, re.sub(r"(\d)_(\d)", r"\1.\2", column))
    words = re.sub(r"^(e?sd|hwci)$", lambda abbreviation: abbreviation[0].upper(), words)
    return re.sub(r"_(lower|upper)$", r", \1 end of the 95% interval", words).replace("_", " ")


def _cells(run: StoredRun, columns: Columns) -> dict[str, Json]:
    """An unreliable result gives only its status."""
    assert run.result is not None
    name, disagree = run.result.measure.field, run.result.repeats and run.result.repeats.agree is False
    if not run.reliable:
        return {f"{name}_status": "unreliable"}
    return dict(columns.result_cells(run.header.test, run.result)) | {
        f"{name}_status": "disagreeing" if disagree else "reliable",
        f"{name}_repeats": len(pairing.shares_of(run)),
        f"{name}_trials": run.trial_count or None,
        f"{name}_worn": run.header.correction,
    }


def _about(run: StoredRun, subject: Subject) -> dict[str, Json]:
    return {
        "order": _order(run),
        "visit_id": run.visit_id,
        "subject": run.header.subject,
        "eye": run.header.eye,
        "visit": run.header.condition,
        "site": run.header.settings.get("study", {}).get("site"),
        "visit_date": run.day and run.day.isoformat(),
        "age_years": run.age_years,
        "lens": run.lens,
        "acuity_logmar": run.acuity_logmar,
        "diagnosis": run.diagnosis,
        "withdrawn_date": subject.withdrawn_at and day_of(subject.withdrawn_at).isoformat(),
        "simulated": int(run.header.simulated),
    }


def _joined(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """The results of one eye, sitting and condition share a row."""
    results = pd.concat(frames).sort_values("order", kind="stable")
    table = results.groupby("record_id", sort=False).last().reset_index()
    # Nobody knows where an undated sitting belongs.
    sittings = table.dropna(subset="visit_date").drop_duplicates("visit_id")
    table["visit_number"] = table["visit_id"].map(sittings.set_index("visit_id").groupby("subject").cumcount() + 1)
    return table.sort_values(["subject", "visit_number", "eye"], kind="stable", ignore_index=True)


def _record_ids(frame: pd.DataFrame) -> Iterator[str]:
    """The same in every later file, whatever else the store has gained. The letter keeps it text in a spreadsheet.

    Two results of one kind on one occasion, as with and without glasses, get a row each.
    """
    earlier: Counter[tuple[str | None, ...]] = Counter()
    for occasion in map(tuple, frame[["visit_id", "eye", "visit"]].to_numpy(object, na_value=None)):
        yield f"k{sha256(repr((*occasion, earlier[occasion])).encode()).hexdigest()[:16]}"
        earlier[occasion] += 1
