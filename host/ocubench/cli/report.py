"""The command that prints the patient's report."""

from pathlib import Path
from typing import Annotated

import typer

from ocubench.catalogue import checked_language
from ocubench.cli.options import AsJson, Language, StorePath
from ocubench.cli.output import print_json, say
from ocubench.cli.subjects import whom
from ocubench.errors import UsageError
from ocubench.store import Store
from ocubench.tables import parse_moment

commands = typer.Typer()


@commands.command()
def report(
    run: Annotated[str | None, typer.Argument(metavar="RUN", help="Report the visit that has this run.")] = None,
    subject: Annotated[str | None, typer.Option(metavar="ID", help="Default: whoever was measured last.")] = None,
    day: Annotated[
        str | None, typer.Option("--date", metavar="DATE", help="Such as 2026-03-14. Default: the newest visit.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="DATE", help="Default: the one chosen in the console, or the first.")
    ] = None,
    simulated: Annotated[
        bool | None, typer.Option("--simulated/--people", help="Default: a person's runs, if the subject has any.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: named after the subject and the day, here."),
    ] = None,
    language: Language = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Write a visit's PDF. It has each eye against its norm, its baseline and its last visit."""
    from ocubench.report.patient.page import write_report
    from ocubench.report.patient.summary import find_baseline, find_visit, summarise_visit, visit_of_run

    if run is not None and (subject is not None or day is not None):
        raise UsageError("A run already names its subject and its day. Give the run alone, or --subject and --date.")
    if day is not None and subject is None:
        raise UsageError("A day may have several visits. Say whose with --subject.")
    language = checked_language(language)
    with Store(store, readonly=True) as results:
        if subject is None:
            visit = visit_of_run(results, run, simulated)
        else:
            on = None if day is None else parse_moment(day).date()
            visit = find_visit(results, whom(results, subject).id, on, simulated)
        baseline_id = find_baseline(results, visit, parse_moment(baseline).date()).id if baseline else None
        summary = summarise_visit(results, visit, baseline_id, language)
        to_keep = language not in (None, results.known_subject(visit.subject).language)
        # A simulation never changes a person's record.
        to_keep &= not (visit.simulated and results.count_runs(subject=visit.subject, simulated=False))
    file = write_report(summary, output, overwrite)
    if to_keep:
        with Store(store) as results:
            results.set_subject(visit.subject, language=language)
    if as_json:
        content = {name: value for name, value in summary.as_dict().items() if name not in ("charts", "history")}
        print_json({"file": str(file)} | content)
    else:
        say(f"Wrote the report of {summary.subject}'s visit on {summary.day} to {file}.")
