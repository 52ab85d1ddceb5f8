"""Commands that make, share and remove a site's age norms and retest studies."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from ocubench.cli import filters
from ocubench.cli.analyze_options import Conditions, Source, compared, kind_of_run
from ocubench.cli.options import AsJson, with_options
from ocubench.cli.output import print_json, say
from ocubench.norms import Reference, folder

commands = typer.Typer(rich_markup_mode=None)
Name = Annotated[str, typer.Argument(metavar="NAME", help="Results and reports name it so.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the one that has this name.")]


@commands.callback(invoke_without_command=True)
def norms(context: typer.Context, as_json: AsJson = False) -> None:
    """Your site's age norms and retest studies. Alone, it lists them."""
    if context.invoked_subcommand:
        return
    references, faults = folder.contents()
    if as_json:
        print_json([_described(each) for each in references])
    else:
        lines = [f"{each}\n  {folder.path_of(each.name)}" for each in references]
        say("\n".join(lines) or "There are none yet. See: ocubench norms fit --help")
    for fault in faults:
        say(f"Passed over: {fault}", stderr=True)


@commands.command()
@with_options(runs_in=Source, kind=kind_of_run)
def fit(
    name: Name,
    runs_in: Source,
    kind: dict[str, Any],
    test: filters.Test = None,
    conditions: Conditions = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Make an age norm from healthy eyes."""
    from ocubench import analysis

    folder.path_of(name)
    with runs_in.open() as data:
        _keep(*analysis.fit_norm(data, test, name, conditions=conditions or (), **kind), overwrite, as_json)


@commands.command()
@with_options(runs_in=Source, kind=kind_of_run, conditions=compared)
def retest(
    name: Name,
    runs_in: Source,
    kind: dict[str, Any],
    conditions: dict[str, Any],
    test: filters.Test = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Set the day-to-day SD from two visits of stable eyes."""
    from ocubench import analysis

    folder.path_of(name)
    with runs_in.open() as data:
        _keep(*analysis.fit_retest(data, test, name, **kind, **conditions), overwrite, as_json)


@commands.command()
def add(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A norm or retest study from another site.")],
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Use another site's file here."""
    _keep(folder.read(file), Counter(), overwrite, as_json)


@commands.command()
def remove(name: Name) -> None:
    """Stop using one, and delete its file."""
    folder.remove(name)
    say(f"Removed {name}.")


def _keep(reference: Reference, left_out: Counter[str], overwrite: bool, as_json: bool) -> None:
    path = folder.save(reference, overwrite)
    if as_json:
        print_json(_described(reference) | {"left_out": left_out})
        return
    say(f"{reference}.\nComparable results now use it. To share it, send {path}")
    for reason, count in left_out.most_common():
        say(f"Runs left out, {reason}: {count:,}")


def _described(reference: Reference) -> dict[str, Any]:
    return reference.model_dump(mode="json") | {"file": str(folder.path_of(reference.name))}
