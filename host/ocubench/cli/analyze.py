"""Commands that analyse a study. Each imports `analysis` as it starts, for pandas and SciPy would slow `--help`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from ocubench.cli import analyze_eye, filters
from ocubench.cli.analyze_options import (
    Conditions,
    Folder,
    Output,
    Retest,
    Simulated,
    Source,
    compared,
    given,
    kind_of_run,
    stage_progress,
)
from ocubench.cli.options import AsJson, Seed, with_options
from ocubench.cli.output import print_json, say
from ocubench.definitions import CONTRAST, definition_of, registered, run_tests
from ocubench.errors import OcubenchError, TooLittleData, UsageError
from ocubench.store import Store

_ANY_TEST = "TEST"
Arms = typer.Option("--arms", metavar="FILE", help="A table with the columns subject and arm.")
Effects = Annotated[
    list[float] | None, typer.Option("--effect", metavar="LOG", help="A mean change in log. Default: 0.2, 0.1, 0.05.")
]
Power = Annotated[float, typer.Option(help="The chance of detecting the change.")]
Alpha = Annotated[float, typer.Option(help="Two-sided significance level.")]


class _Analyses(TyperGroup):
    """Each registered test's name is a command, even if the test was registered after this module was imported."""

    def get_command(self, context: Any, name: str) -> Any:
        is_test = name in (test.name for test in registered())
        return super().get_command(context, _ANY_TEST if is_test else name)


commands = typer.Typer()
analyze = typer.Typer(cls=_Analyses, rich_markup_mode=None)
analyze.add_typer(analyze_eye.commands)
commands.add_typer(analyze, name="analyze")


@analyze.callback(invoke_without_command=True)
@with_options(runs_in=Source)
def overview(context: typer.Context, runs_in: Source, as_json: AsJson = False) -> None:
    """Study statistics as tables and figures. Alone, it lists what there is to analyse."""
    if context.invoked_subcommand:
        # Options given before the analysis's name count as if they came after it.
        context.default_map = {context.invoked_subcommand: given(**context.params)}
        return
    from ocubench import analysis

    with runs_in.open() as data, stage_progress():
        table = analysis.overview(data)
    if as_json:
        print_json(analysis.result.records(table))
    else:
        print(analysis.text.overview(table))


@analyze.command(_ANY_TEST)
@with_options(runs_in=Source, kind=kind_of_run, conditions=compared, out=Output)
def study(
    context: typer.Context,
    runs_in: Source,
    out: Output,
    kind: dict[str, Any],
    conditions: dict[str, Any],
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[ANALYSIS]...", help="Default: all. `ocubench analyze` lists them.")
    ] = None,
    esd_limit: Annotated[float | None, typer.Option(help="The highest ESD of a good run. Default: 0.08.")] = None,
    sd_limit: Annotated[float, typer.Option(help="The highest acceptable repeated-measure SD.")] = 0.1,
    effects: Effects = None,
    power: Power = 0.95,
    alpha: Alpha = 0.05,
    examples: Annotated[list[str] | None, typer.Option("--example", metavar="ID", help="A subject to draw.")] = None,
    trial_by_trial: Annotated[bool, typer.Option("--trial-by-trial", help="Even past 1,000 contrast runs.")] = False,
    seed: Seed = None,
) -> None:
    """Analyse the runs of a test, such as straylight, csf or glare."""
    from ocubench.analysis import analyze_all, data, load, registry, result, text

    test, limits = definition_of(str(context.info_name)).name, given(esd_limit=esd_limit, sd_limit=sd_limit)
    criteria = limits | given(effects=effects, power=power, alpha=alpha, examples=examples, seed=seed)
    data.Criteria(**criteria)
    for name in names or ():
        registry.lookup(test, name)
    folder = out.folder(f"{test}-analysis")
    with runs_in.open() as store, stage_progress() as progress:
        reading = {
            "trial_by_trial": trial_by_trial,
            "with_curves": not names or bool(registry.READ_CURVES & set(names)),
        }
        runs = load(store, test, progress=progress, **reading, **kind, **conditions)
        found, skipped = analyze_all(runs, names, **criteria)
        if skipped and (names or not found):
            name, reason = next(iter(skipped.items()))
            raise OcubenchError(f"{name}: {reason} {text.selected(runs)}")
        if folder:
            result.save_all(found, folder, progress, out.format)
    fields = {"about": runs.description, "simulated": runs.simulated, "left_out": runs.left_out}
    fields |= {"analyses": [each.as_dict() for each in found.values()], "skipped": skipped}
    out.show(fields, text.sample(runs, found, skipped), folder)


@analyze.command()
@with_options(runs_in=Source, kind=kind_of_run, conditions=compared, out=Output)
def plan(
    runs_in: Source,
    out: Output,
    kind: dict[str, Any],
    conditions: dict[str, Any],
    effects: Effects = None,
    observers: Annotated[int | None, typer.Option(help="Ask instead what change this many can show.")] = None,
    sd: Annotated[float | None, typer.Option(help="SD of differences in log. Default: from your runs.")] = None,
    power: Power = 0.95,
    alpha: Alpha = 0.05,
    test: filters.Test = None,
) -> None:
    """How many observers does a change of 0.1 log take?"""
    from ocubench import analysis

    if effects and observers is not None:
        raise UsageError("Each of --effect and --observers follows from the other. Give one of them.")
    criteria, selection = given(effects=effects, power=power, alpha=alpha), kind | conditions
    if sd is not None:
        found = analysis.plan(sd, observers, **criteria)
    else:
        with runs_in.open() as data, stage_progress():
            try:
                sample = analysis.load(data, test or _test_to_plan(data), with_curves=False, **selection)
                found = analysis.plan(sample, observers, **criteria)
            except TooLittleData as error:
                if runs_in.store or selection or test not in (None, CONTRAST.name):
                    raise OcubenchError(f"{error} Or give the SD of differences with --sd.") from None
                found = analysis.plan(None, observers, **criteria)
    out.show(found.as_dict(), analysis.text.with_answer_first(found), out.output, found.save)


@analyze.command()
@with_options(runs_in=Source, kind=kind_of_run, out=Output)
def groups(
    runs_in: Source,
    out: Output,
    kind: dict[str, Any],
    groups: Annotated[Path, typer.Option("--groups", metavar="FILE", help="A table of subject and group.")],
    test: filters.Test = None,
    conditions: Conditions = None,
    acuity: Annotated[bool, typer.Option("--adjust-for-acuity", help="As well as for age.")] = False,
) -> None:
    """Do patients differ from controls of their age?"""
    from ocubench import analysis

    folder = out.folder("groups-analysis")
    with runs_in.open() as data, stage_progress():
        found = analysis.groups(data, test, groups, runs_in.spelling, acuity, conditions=conditions or (), **kind)
    out.show(found.as_dict(), analysis.text.with_answer_first(found), folder, found.save)


@analyze.command()
@with_options(runs_in=Source, kind=kind_of_run, out=Output)
def trial(
    runs_in: Source,
    out: Output,
    kind: dict[str, Any],
    baseline: Annotated[str, typer.Option(metavar="VISIT", help="The study's visit, or the condition, to adjust for.")],
    visit: Annotated[str, typer.Option("--visit", metavar="VISIT", help="The one at which the arms are compared.")],
    arms: Annotated[Path, Arms],
    test: filters.Test = None,
) -> None:
    """The difference between a trial's arms, adjusted for baseline."""
    from ocubench import analysis

    folder = out.folder("trial-analysis")
    with runs_in.open() as data, stage_progress():
        found = analysis.trial(data, test, baseline, visit, arms, spelling=runs_in.spelling, **kind)
    out.show(found.as_dict(), analysis.text.with_answer_first(found), folder, found.save)


@analyze.command()
@with_options(runs_in=Source, kind=kind_of_run, out=Output)
def methods(
    runs_in: Source,
    out: Output,
    kind: dict[str, Any],
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[A B]", help="Two instruments, procedures or tasks, such as: C-Quant bench."),
    ] = None,
    test: filters.Test = None,
    within_days: Annotated[float, typer.Option(help="The longest time between an eye's two results.")] = 30,
    retest: Retest = None,
) -> None:
    """Do two instruments, procedures or tasks agree?"""
    from ocubench import analysis

    folder = out.folder("methods-analysis")
    with runs_in.open() as data, stage_progress():
        found = analysis.methods(data, test, names or (), within_days=within_days, retest=retest, **kind)
    out.show(found.as_dict(), analysis.text.with_answer_first(found), folder, found.save)


@analyze.command()
@with_options(runs_in=Source)
def dataset(
    runs_in: Source,
    arms: Annotated[Path | None, Arms] = None,
    simulated: Simulated = False,
    output: Folder = None,
    as_json: AsJson = False,
) -> None:
    """One file for a statistician. It has a row for each subject, eye and visit, and a REDCap dictionary."""
    from ocubench.analysis import dataset, result, text

    folder = Output(output, as_json=as_json).folder("dataset")
    with runs_in.open() as data, stage_progress():
        found = dataset(data, arms, simulated=simulated, spelling=runs_in.spelling)
    if folder:
        found.save(folder)
    if as_json:
        print_json(result.records(found.table))
        for note in found.notes:
            say(note, stderr=True)
    else:
        print(text.dataset(found, folder))


@commands.command()
@with_options(out=Output)
def reproduce(
    out: Output,
    paper: Annotated[Literal["coppens-2006", "hou-2016"], typer.Argument(help="coppens-2006 or hou-2016.")],
    procedure: Annotated[Literal["published", "adaptive"], typer.Option(help="What the observers sit.")] = "published",
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Picks the observers and their answers.")] = 1,
    store: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep the runs in this new file.")] = None,
) -> None:
    """Simulate a paper's study. Each figure is set beside the published one."""
    from ocubench import analysis

    folder = out.folder(f"{paper}-{procedure}")
    with stage_progress(also_in_logs=True) as progress:
        made = analysis.reproduce(paper, procedure, seed, store=store, progress=progress)
        if folder:
            made.save(folder, out.format)
    out.show(made.as_dict(), analysis.text.reproduction(made, store), folder)


def _test_to_plan(data: Store) -> str:
    """Contrast sensitivity, unless the store has only another test."""
    return next((test.name for test in (CONTRAST, *run_tests()) if data.count_runs(test=test.name)), CONTRAST.name)
