"""The columns of exported files, and a run's or trial's value in each. docs/exchange.md gives their meaning."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ocubench.definitions import definition_of, registered, run_test, run_tests
from ocubench.definitions.base import ResultColumns
from ocubench.model.result import Result
from ocubench.model.run import UNDATED, StoredRun
from ocubench.model.values import Json, agree


def names_of(columns: str | tuple[str, ...] | Mapping[str, str]) -> Sequence[str]:
    """The columns of one field of a result."""
    return [columns] if isinstance(columns, str) else columns if isinstance(columns, tuple) else list(columns.values())


class Columns:
    """Those of every test that is registered now, with the type of each; and any that only these `runs` have."""

    def __init__(self, runs: Iterable[StoredRun] = ()) -> None:
        self.of_results: dict[str, ResultColumns] = {test.name: test.result_columns for test in registered()}
        self.of_runs: dict[str, type] = {
            **dict.fromkeys(("run_id", "subject", "eye", "test", "procedure", "task"), str),
            "luminance_cd_m2": float,
            **dict.fromkeys(("condition", "started_at"), str),
            **dict.fromkeys(("simulated", "reliable", "excluded"), bool),
            **{name: float for test in self.of_results.values() for field in test.values() for name in names_of(field)},
            "age_years": float,
            **dict.fromkeys(("lens", "correction", "reason", "exclusion", "stop_reason", "ended_at"), str),
            **dict.fromkeys(("trials", "planned_trials", "seed", "procedure_version"), int),
            **dict.fromkeys(("unit_id", "calibration_id", "firmware_version", "host_version", "status"), str),
            "glare_lux": float,
            **dict.fromkeys(("apparatus", "calibration_kind", "visit_id", "measurement_id", "part_of"), str),
            **dict.fromkeys(("local_date", "diagnosis"), str),
            "utc_offset_min": int,
            "acuity_logmar": float,
            **{name: kind for test in registered() for name, kind in test.result_type.extra_columns.items()},
        }
        found = {name: float for run in runs if run.result for name in run.result.extra_cells()}
        self.of_runs |= {name: kind for name, kind in found.items() if name not in self.of_runs}
        self.of_trials: dict[str, type] = {
            "trial": int,
            **{name: kind for test in run_tests() for name, kind in test.trial_format.columns.items()},
            "response": str,
            "reaction_ms": float,
            **dict.fromkeys(("boot_id", "trial_id"), str),
        }

    def run_cells(self, run: StoredRun) -> tuple[Json, ...]:
        """A usable result of a test of several runs stands in the row of its main run."""
        cells = {**run.as_dict(), "run_id": run.id}
        if UNDATED in run.header.settings:
            cells["started_at"] = None
        if run.result:
            cells.update(self.result_cells(run.header.test, run.result))
        parent = run.parent
        if parent and parent.result and parent.result.verdict.usable and definition_of(parent.test).is_main_run(run):
            cells.update(self.result_cells(parent.test, parent.result))
        return tuple(map(cells.get, self.of_runs))

    def result_cells(self, test: str, result: Result) -> Iterator[tuple[str, Json]]:
        yield from result.extra_cells().items()
        for field, columns in self.of_results[definition_of(test).name].items():
            value = getattr(result, field, None)
            if isinstance(columns, str):
                yield columns, value
            elif value is not None:
                yield from zip(
                    names_of(columns), value if isinstance(columns, tuple) else map(value.get, columns), strict=True
                )

    def trial_cells(self, run: StoredRun) -> Iterator[tuple[Json, ...]]:
        own_cells = run_test(run.header.test).trial_format.cells
        for trial in run.trials:
            cells = own_cells(trial)
            cells.update(
                trial=trial.number, reaction_ms=trial.reaction_ms, boot_id=trial.boot_id, trial_id=trial.trial_id
            )
            yield tuple(map(cells.get, self.of_trials))

    def details(self, run: StoredRun, origin: Mapping[str, Json]) -> dict[str, Json]:
        """All of a run that has no column, with its `Origin`."""
        columns = {"reliable": "reliable", "reason": "reason", **self.of_results[definition_of(run.header.test).name]}
        issued = run.result.as_dict() if run.result else {}
        rest = {name: value for name, value in issued.items() if not _in_columns(run.result, name, value, columns)}
        amendments = [each.as_dict() for each in run.amendments]
        found: dict[str, Json] = {"settings": run.header.settings, "result": rest, "amendments": amendments}
        if UNDATED in run.header.settings:
            found["imported_at"] = run.started_at
        if run.result:
            found["issued"] = [round(figure, 4) for figure in issued_figures(run.result)]
        if parent := run.parent:
            result = parent.result and parent.result.as_dict()
            found["measurement"] = {"id": parent.id, "test": parent.test, "result": result}
        return {**found, "origin": origin}


def _in_columns(result: Result | None, field: str, issued: Json, columns: ResultColumns) -> bool:
    """Whether the columns give the field back as it was issued. They show a floor or a bound for an extrapolation."""
    if field not in columns or issued is None:
        return False
    has_all = not isinstance(own := columns[field], Mapping) or own.keys() == issued.keys()
    return has_all and agree(issued, getattr(result, field))


def issued_figures(result: Result) -> list[float]:
    """The verdict, the value and its interval. `details` has a copy, against which an import finds edits."""
    value, interval = (getattr(result, name, None) for name in (result.measure.field, result.measure.interval_field))
    return [float(result.verdict.usable), *([] if value is None else [value]), *(interval or ())]


def subject_check(run_id: str, subject: str) -> str:
    """Lets an import notice that a spreadsheet has made 1017 of 001017, without writing the ID a second time."""
    return f"c{zlib.crc32(f'{run_id}{subject}'.encode()):08x}"
