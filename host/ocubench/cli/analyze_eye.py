"""Commands that follow one eye."""

import math
import textwrap
from typing import Annotated

import typer

from ocubench.change import Change, Trend, did_change, trend_of
from ocubench.change.comparison import signed_range
from ocubench.change.history import latest_run
from ocubench.cli import filters
from ocubench.cli.analyze_options import Output, Source
from ocubench.cli.options import with_options
from ocubench.definitions import definition_of
from ocubench.definitions.formatter import figure_text
from ocubench.errors import UsageError
from ocubench.model.result import Estimate

commands = typer.Typer()
DayToDaySd = Annotated[float | None, typer.Option(help="In log units. Default: your retest study's, or the test's.")]


@commands.command()
@with_options(runs_in=Source, out=Output)
def change(
    runs_in: Source,
    out: Output,
    run_ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[BEFORE] [AFTER]", help="Run IDs. One alone: its visit against the one before."),
    ] = None,
    subject: Annotated[str | None, typer.Option(metavar="ID", help="Compare this subject's latest two visits.")] = None,
    eye: filters.Eye = None,
    test: filters.Test = None,
    condition: filters.Condition = None,
    day_to_day_sd: DayToDaySd = None,
    across_luminances: Annotated[bool, typer.Option("--across-luminances", help="Allow them to differ.")] = False,
    across_procedures: Annotated[bool, typer.Option("--across-procedures", help="Allow them to differ.")] = False,
) -> None:
    """Did this eye change between two visits, or two runs?"""
    ids, across = run_ids or [], {"across_luminances": across_luminances, "across_procedures": across_procedures}
    if len(ids) > 2 or bool(ids) == (subject is not None):
        raise UsageError("Name one or two runs, or else a --subject. `ocubench runs` lists both.")
    with runs_in.open() as data:
        test = test and definition_of(test).name
        after = ids[-1] if ids else latest_run(data, str(subject), eye, test, condition).id
        before = ids[0] if len(ids) == 2 else None
        found = did_change(data, before, after, day_to_day_sd=day_to_day_sd, **across)
    bands = [
        f"  {band.measure:<12} {band.difference:+z.2f} log ({signed_range(band.interval)}), "
        f"{band.direction} with probability {min(math.floor(100 * band.probability), 99)}%"
        for band in found.bands
    ]
    _show(found, bands, out)


@commands.command()
@with_options(runs_in=Source, out=Output)
def trend(
    runs_in: Source,
    out: Output,
    subject: Annotated[str, typer.Option(metavar="ID", help="Whose eye.")],
    eye: filters.Eye = None,
    test: filters.Test = None,
    condition: filters.Condition = None,
    day_to_day_sd: DayToDaySd = None,
) -> None:
    """How much does this eye change in a year? It takes three visits."""
    with runs_in.open() as data:
        found = trend_of(data, subject, eye, test and definition_of(test).name, condition, day_to_day_sd=day_to_day_sd)
    visits = [f"  {each.day}  {figure_text(Estimate(each.value, each.interval))}" for each in found.visits]
    _show(found, visits, out)


def _show(found: Change | Trend, lines: list[str], out: Output) -> None:
    if out.output:
        from ocubench.analysis.change import as_result  # It takes a second, which only a figure is worth.

        as_result(found).save(out.output, out.format)
    sentence, *notes = (textwrap.fill(each, 110, break_on_hyphens=False) for each in (found.sentence, *found.notes))
    out.show(found.as_dict(), "\n".join([found.about, "", sentence, *lines, "", *notes]), out.output)
