"""Commands that move runs in and out of a store."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ocubench.cli import spelling
from ocubench.cli.filters import filtered
from ocubench.cli.options import AsJson, StorePath
from ocubench.cli.output import print_json, terminal
from ocubench.cli.record_text import aligned
from ocubench.errors import OcubenchError, UsageError
from ocubench.model.names import counted
from ocubench.model.values import Json
from ocubench.store import Store
from ocubench.store.database import IN_MEMORY, default_path
from ocubench.store.exchange import Hints, MergeReport, StagedFile, export_csv, merge_all, open_data
from ocubench.tables.layout import some_of

commands = typer.Typer()
_SKIP = (
    "Add --skip-conflicts to import the rest. "
    "If the file's result is the right one, exclude the stored run and import again; a label needs `ocubench correct`."
)
_OWN_RUNS = " If each file is a run of its own, add --set run={file}."
_OWN_CONDITION = " If its rows are further measurements, add --set condition={file} instead."
_CORRECTED_IDS = " But if you corrected IDs in this log, first use `ocubench correct` with --subject and --age."
_REMEDIES = {
    "age": "The file seems to give the same IDs to other people. Import it with --subject-prefix, such as B-.",
    "equal": "If equal IDs are the same people, add --same-people. If not, add --subject-prefix, such as B-.",
    "similar": "If nearly equal IDs are the same people, add --same-people. If not, add --new-subjects.",
}


@commands.command()
@filtered
def export(
    chosen: dict[str, Json],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The CSV file to write.")],
    trials: Annotated[bool, typer.Option("--trials", help="One row a trial, not one a run.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Write runs, or their trials, to a CSV file."""
    with Store(store, readonly=True) as results, terminal(stderr=True).status("Exporting"):
        count = export_csv(results, file, trials=trials, overwrite=overwrite, **chosen)
    if as_json:
        print_json({"file": str(file), "runs": count})
    else:
        print(f"Wrote {'the trials of ' if trials else ''}{counted(count, 'run')} to {file}.")


@commands.command("import")
def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="CSV files, workbooks, or other stores.")],
    subject_prefix: Annotated[
        str, typer.Option(metavar="TEXT", help="Put before each subject's ID, to keep two sites' subjects apart.")
    ] = "",
    same_people: Annotated[
        bool, typer.Option("--same-people", help="Equal IDs in the two stores are the same people.")
    ] = False,
    new_subjects: Annotated[
        bool, typer.Option("--new-subjects", help="IDs that are only nearly equal are different people.")
    ] = False,
    skip_conflicts: Annotated[
        bool, typer.Option("--skip-conflicts", help="Import all that does not conflict.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would happen.")] = False,
    alternatives: Annotated[
        int | None, typer.Option(min=2, max=1000, metavar="N", help="For trials that are only right or wrong.")
    ] = None,
    instrument: Annotated[
        str | None, typer.Option(metavar="NAME", help="What made the file's results or trials.")
    ] = None,
    columns: Annotated[
        list[str] | None, typer.Option("--column", metavar="HEADING=COLUMN", help="Such as 'Patient ID=subject'.")
    ] = None,
    constants: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="COLUMN=VALUE", help="For a column that the file lacks. {file} is its name."),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option("--where", metavar="HEADING=VALUE", help="Only the rows with this cell.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Of a workbook that has several tables.")] = None,
    decimal: spelling.Decimal = None,
    dates: spelling.Dates = None,
    encoding: spelling.Encoding = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Add the runs of files. Each may be an export, another instrument's trials or results, or another site's store."""
    headings = _pairs("--column", columns, "'Patient ID=subject'", at_last_sign=True)
    values, wanted = _pairs("--set", constants, "eye=both"), _pairs("--where", only, "group=control")
    hints = Hints(instrument, alternatives, headings, values, wanted)
    # The files are read first, so that a bad one creates no store. Nor does a dry run.
    nowhere = dry_run and not (store or default_path()).expanduser().exists()
    with terminal(stderr=True).status("Importing"), ExitStack() as opened:
        stated = spelling.stated(decimal, dates, encoding, sheet)
        sources = [opened.enter_context(open_data(file, stated, hints)) for file in files]
        reports = merge_all(
            opened.enter_context(Store(IN_MEMORY if nowhere else store)),
            sources,
            subject_prefix=subject_prefix,
            same_people=same_people,
            new_subjects=new_subjects,
            skip_conflicts=skip_conflicts,
            dry_run=dry_run,
        )
        first_rows = [source.first_rows() if dry_run and isinstance(source, StagedFile) else [] for source in sources]
    each_file = list(zip(files, reports, first_rows, strict=True))
    refused = [] if skip_conflicts else [(file, report) for file, report, _ in each_file if report.conflicts]
    if as_json:
        found = [{"file": str(file), **vars(report), "first_rows": rows} for file, report, rows in each_file]
        print_json(found[0] if len(found) == 1 else _totals(found) | {"files": found})
    for file, report, rows in [] if as_json else each_file:
        conflicts = [f"Conflict: {conflict}." for conflict in report.conflicts]
        summary = [] if refused else [*_summary(report), *_table(rows)]
        print("\n".join([f"{file}:"] * (len(files) > 1) + conflicts + summary))
    if refused:
        file, report = refused[0]
        understood = report.understood.values()
        unlabelled = bool(understood) and "condition" not in understood and not report.id_conflicts
        apart = _OWN_RUNS if len(files) > 1 else _OWN_CONDITION * unlabelled
        corrected = _CORRECTED_IDS if understood and "age" in report.id_conflicts else ""
        raise OcubenchError(
            f"{file} has {counted(len(report.conflicts), 'conflict')} with the store, so nothing was imported. "
            f"The first: {report.conflicts[0]}. {_id_remedy(report) or _SKIP}{corrected or apart}"
        )


def _totals(found: Sequence[dict[str, Json]]) -> dict[str, Json]:
    def total(column: list[Json]) -> Json:
        if isinstance(column[0], dict):
            return {key: value for each in column for key, value in each.items()}
        if isinstance(column[0], list):
            return [item for each in column for item in each]
        return any(column) if isinstance(column[0], bool) else sum(column)

    return {name: total([each[name] for each in found]) for name in found[0] if name != "file"}


def _id_remedy(report: MergeReport) -> str:
    return " ".join(_REMEDIES[cause] for cause in report.id_conflicts)


def _pairs(option: str, typed: list[str] | None, example: str, at_last_sign: bool = False) -> dict[str, str]:
    pairs = {}
    for text in typed or ():
        name, sign, value = text.rpartition("=") if at_last_sign else text.partition("=")
        if not (name.strip() and sign):
            raise UsageError(f"{option} {text!r} is not understood. Write it like this: {option} {example}.")
        pairs[name.strip()] = value.strip()
    return pairs


def _summary(report: MergeReport) -> list[str]:
    read_as = [
        heading if heading == column else f"{heading} as {column.replace('@', ' of eye ')}"
        for heading, column in report.understood.items()
    ]
    facts = [
        (True, f"{'Added' if report.written else 'Would add'} {counted(report.added, 'run')}; "
               f"{report.updated:,} brought up to date; {report.unchanged:,} already there."),
        (report.conflicts, f"Left out {counted(len(report.conflicts), 'conflict')}; the store's version stands."),
        (report.erased, f"Left out {counted(report.erased, 'run')} of subjects who were erased: "
                        f"{_some(report.erased_subjects)}. Anybody else with such an ID needs another in the file."),
        (report.undated, f"Without a date, and so in no change or trend: {counted(report.undated, 'run')}."),
        (report.undated and report.ignored_columns,
         "If a column has the date, import again with --column 'HEADING=date'."),
        (report.shared_subjects, f"Taken for the same people as in the store: {_some(report.shared_subjects)}."),
        (report.erased_at_source, f"Erased there, and so here too: {_some(report.erased_at_source)}."),
        (report.subject_changes, f"News of known subjects: {counted(report.subject_changes, 'change')}."),
        (report.corrected_twice, f"Corrected in both, and the later stands: {_some(report.corrected_twice)}."),
        (report.id_conflicts, _id_remedy(report)),
        (report.understood, f"Understood: {', '.join(read_as)}."),
        (report.ignored_columns, f"Columns not used: {_some(report.ignored_columns, 40)}."),
    ]  # fmt: skip
    return [*(line for applies, line in facts if applies), *report.notes]


def _table(rows: list[dict[str, Json]]) -> list[str]:
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[f"{x:.4g}" if isinstance(x := row.get(name, ""), float) else str(x) for name in names] for row in rows]
    return ["", "The first rows, as they were read:", aligned([names, *cells])] if rows else []


def _some(names: list[str], shown: int = 10) -> str:
    return some_of(list(map(repr, names)), shown)
