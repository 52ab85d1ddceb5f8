"""One file for a statistician: a row for each subject, eye and visit, and a data dictionary for it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

import pandas as pd

from ocubench.analysis.data import write_csv
from ocubench.analysis.designs.redcap import Field, dictionary, variable_name
from ocubench.analysis.sample import pairing
from ocubench.analysis.sample.arms import Arms, read_arms
from ocubench.analysis.sample.loading import Reader, Source
from ocubench.analysis.sample.selection import procedure_of, sift, unusable
from ocubench.change.comparable import kinds_of
from ocubench.definitions import RunTest, definition_of, registered
from ocubench.errors import TooLittleData
from ocubench.model import values
from ocubench.model.names import setting_of
from ocubench.model.run import StoredRun
from ocubench.model.values import Json
from ocubench.model.visit import day_of
from ocubench.store import Store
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
_STATUSES = ("reliable", "disagreeing", "unreliable")


@dataclass(frozen=True)
class Dataset:
    """`dictionary` describes each column of `table`, in REDCap's format."""

    table: pd.DataFrame
    dictionary: pd.DataFrame
    left_out: Counter[str]

    def save(self, folder: str | Path) -> None:
        """Writes dataset.csv and dataset-dictionary.csv."""
        Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
        for name, frame in {"dataset": self.table, "dataset-dictionary": self.dictionary}.items():
            write_csv(frame, Path(folder, f"{name}.csv"))


def dataset(
    source: Source, arms: Arms | None = None, simulated: bool = False, spelling: Spelling | None = None
) -> Dataset:
    reader, left_out = Reader(source), Counter[str]()
    simulated = simulated or not reader.store.count_runs(simulated=False)
    fields = list(_IDENTITY)
    cells_of: list[tuple[StoredRun, dict[str, Json]]] = []
    for test in registered():
        cells_of += _cells_by_field(list(_kinds(reader, test.name, simulated, left_out)), fields)
    if not cells_of:
        raise TooLittleData("There is no finished run to put in a file. Name a study with --store.")
    arm_of = {} if arms is None else read_arms(arms, {run.header.subject for run, _ in cells_of}, spelling)
    table = pd.DataFrame(_rows(reader.store, cells_of), columns=[field.name for field in fields])
    table = table.sort_values(["subject", "visit_number", "eye"], kind="stable", ignore_index=True)
    table = table.assign(arm=table["subject"].map(arm_of)).dropna(axis=1, how="all")
    fields = [field for field in fields if field.name in table]
    whole = {field.name: "Int64" for field in fields if field.kind in ("integer", "yesno")}
    return Dataset(table.astype(whole), dictionary("ocubench", fields), left_out)


def _cells_by_field(kinds: list[list[StoredRun]], fields: list[Field]) -> Iterator[tuple[StoredRun, dict[str, Json]]]:
    """Adds the kinds' columns to `fields`. Each kind's results are let go once they are read, to save memory."""
    for suffix in _suffixes([kind[0] for kind in kinds]):
        kind = kinds.pop(0)
        named = _fields(kind, suffix, {field.name for field in fields})
        fields += named.values()
        for run, cells in _cells(kind):
            yield replace(run, result=None), {named[column].name: cell for column, cell in cells if cell is not None}


def _kinds(reader: Reader, test: str, simulated: bool, left_out: Counter[str]) -> Iterator[list[StoredRun]]:
    """The sets of runs that may share a column. An older version has its own only if it cannot be scored again."""
    definition, runs = definition_of(test), reader.runs(test)[1]
    if isinstance(definition, RunTest) and not definition.reported_as_part:
        runs = [run for run in runs if run.parent is None]
    other = "made on people" if simulated else "simulated (--simulated)"
    runs = sift(runs, left_out, lambda run: unusable(run) or (None if run.header.simulated == simulated else other))
    # One eye or both shows in the row.
    for kind in kinds_of(runs, ["procedure_version", "binocular"]):
        if len({run.header.procedure_version for run in kind}) > 1:
            kind = [reader.renewed(run) for run in kind]
        yield from kinds_of(kind, ["binocular"])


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


def _fields(kind: Sequence[StoredRun], suffix: str, taken: set[str]) -> dict[str, Field]:
    """By the column's name in an export."""
    header, test = kind[0].header, definition_of(kind[0].header.test)
    columns = [*_columns(test.name), *(name for run in kind if run.result for name in run.result.extra_cells())]
    flags = {name: "yesno" for name, its_type in test.result_type.extra_columns.items() if its_type is bool}
    measure = test.measure
    made = ", ".join(
        filter(None, (setting_of(header), f"{procedure_of(kind[0])} procedure v{header.procedure_version}"))
    )
    described: dict[str, tuple[str, str | Sequence[str]]] = {
        **{x: (_in_words(x, measure.field, measure.label), flags.get(x, "number")) for x in dict.fromkeys(columns)},
        f"{measure.field}_status": ("whether there is a result, and whether its repeats agree", _STATUSES),
        f"{measure.field}_repeats": ("reliable repeats combined", "integer"),
        f"{measure.field}_trials": ("trials in them", "integer"),
        f"{measure.field}_worn": ("correction worn", "text"),
    }
    return {
        column: Field(variable_name(f"{column}_{suffix}", taken), f"{test.title}: {words}", its_type, note=made)
        for column, (words, its_type) in described.items()
    }


def _columns(test: str) -> list[str]:
    return [name for columns in definition_of(test).result_columns.values() for name in names_of(columns)]


def _in_words(column: str, measure_field: str, label: str) -> str:
    words = re.sub(rf"^{re.escape(measure_field)}(?=_|$)", label, re.sub(r"(\d)_(\d)", r"\1.\2", column))
    words = re.sub(r"^(e?sd|hwci)$", lambda abbreviation: abbreviation[0].upper(), words)
    return re.sub(r"_(lower|upper)$", r", \1 end of the 95% interval", words).replace("_", " ")


def _cells(kind: Sequence[StoredRun]) -> Iterator[tuple[StoredRun, list[tuple[str, Json]]]]:
    """For each eye and visit, its repeats combined. An unreliable result gives only its status."""
    columns = Columns()
    for run in pairing.by_visit(kind):
        assert run.result is not None
        name, disagree = run.result.measure.field, run.result.repeats and run.result.repeats.agree is False
        if not run.reliable:
            yield run, [(f"{name}_status", "unreliable")]
            continue
        yield (
            run,
            [
                *columns.result_cells(run.header.test, run.result),
                (f"{name}_status", "disagreeing" if disagree else "reliable"),
                (f"{name}_repeats", len(pairing.shares_of(run))),
                (f"{name}_trials", run.trial_count or None),
                (f"{name}_worn", run.header.correction),
            ],
        )


def _rows(store: Store, cells_of: Sequence[tuple[StoredRun, dict[str, Json]]]) -> list[dict[str, Json]]:
    """Results of one eye, sitting and condition share a row, unless they would share a cell."""
    cells_of = sorted(cells_of, key=lambda each: each[0].ordered_at or each[0].started_at)
    withdrawn = {each.id: each.withdrawn_at for each in store.search_subjects(limit=None)}
    sittings: dict[str, dict[str | None, int]] = {}
    rows: dict[tuple[str | None, ...], list[dict[str, Json]]] = {}
    for run, cells in cells_of:
        header, own = run.header, sittings.setdefault(run.header.subject, {})
        number = own.setdefault(run.visit_id, len(own) + 1)
        occasion = run.visit_id, header.eye, header.condition
        candidates = rows.setdefault(occasion, [])
        if (row := next((row for row in candidates if not row.keys() & cells.keys()), None)) is None:
            candidates.append(row := {"record_id": _record_id(*occasion, len(candidates))})
        about = {
            "subject": header.subject,
            "eye": header.eye,
            "visit": header.condition,
            "visit_number": number,
            "site": header.settings.get("study", {}).get("site"),
            "visit_date": run.day and run.day.isoformat(),
            "age_years": run.age_years,
            "lens": run.lens,
            "acuity_logmar": run.acuity_logmar,
            "diagnosis": run.diagnosis,
            "simulated": int(header.simulated),
            "withdrawn_date": (at := withdrawn.get(header.subject)) and day_of(at).isoformat(),
        }
        row.update({name: value for name, value in about.items() if value is not None} | cells)
    return [row for candidates in rows.values() for row in candidates]


def _record_id(*occasion: str | int | None) -> str:
    """The same in every later file, whatever else the store has gained. The letter keeps it text in a spreadsheet."""
    return f"k{sha256(repr(occasion).encode()).hexdigest()[:16]}"
