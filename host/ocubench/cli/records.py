"""Commands that list and amend stored runs."""

import json
import sys
from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated, Literal

import typer

from ocubench.cli import record_text as text
from ocubench.cli.filters import filtered
from ocubench.cli.options import AsJson, By, StorePath
from ocubench.cli.output import print_json, say
from ocubench.cli.record_options import Lens, Limit, Reason, RunId, SamePerson, age_years, list_length
from ocubench.cli.subjects import whom
from ocubench.definitions import run_test, scoring
from ocubench.definitions.formatter import one_line
from ocubench.model import values
from ocubench.model.names import details_taken_along
from ocubench.model.run import StoredRun
from ocubench.model.values import Json
from ocubench.norms import percentile_of
from ocubench.store import Store

commands = typer.Typer()


@commands.command()
@filtered
def runs(
    chosen: dict[str, Json],
    run_id: Annotated[str | None, typer.Argument(metavar="RUN", help="Show this run and its trials.")] = None,
    limit: Limit = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """List results, oldest first, or show one run."""
    with Store(store, readonly=True) as results:
        if run_id is not None:
            run = results.run(run_id)
            if as_json:
                print_json({**_listed(run), "trial_records": [asdict(trial) for trial in run.trials]})
            else:
                print(text.run_view(run))
            return
        if chosen["subject"] is not None:
            whom(results, chosen["subject"])
        limit = list_length(limit, as_json)
        found = results.each_run(limit=limit, with_trials=False, **chosen)
        if as_json:
            _print_json_list(map(_listed, found))
            return
        total = results.count_runs(**chosen)
        if not total:
            print("No run matches." if results.count_runs() else f"There are no runs in {results.path} yet.")
            return
        print(text.run_list(found))
        if limit and total > limit:
            print(f"These are the latest {limit} of {total:,} runs. --limit 0 lists them all.")


@commands.command()
def rescore(
    run_id: RunId,
    procedure: Annotated[str | None, typer.Option(help="Score as this procedure would. Default: its own.")] = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Score a run again from its trials. The stored result stays as issued."""
    with Store(store, readonly=True) as results:
        run = results.run(run_id)
    result = scoring.rescore(run, procedure).as_dict()
    line = one_line(run_test(run.header.test).result_type(result))
    same = run.result is not None and all(
        values.agree(value, run.result.as_dict().get(k, value)) for k, value in result.items()
    )
    if as_json:
        about = {"id": run.id, "simulated": run.header.simulated}
        print_json({**result, **about, "same_as_issued": same, "issued": run.result and run.result.as_dict()})
        return
    print(text.run_list([run]))
    if run.result is None:
        print(f"Provisional, and no measurement: {line}")
    else:
        print("Scored again: the same result." if same else f"Scored again, it differs: {line}")


@commands.command()
def correct(
    run_id: RunId,
    reason: Reason,
    subject: Annotated[str | None, typer.Option(metavar="ID", help="Who was really measured.")] = None,
    eye: Annotated[
        Literal["left", "right", "both"] | None, typer.Option(help="The eye that was really measured.")
    ] = None,
    condition: Annotated[str | None, typer.Option(metavar="LABEL", help="The new label; '' for none.")] = None,
    age: Annotated[str | None, typer.Option(metavar="YEARS", help="The age at the run's visit.")] = None,
    lens: Annotated[Lens, typer.Option(help="The eye's lens at the run's visit.")] = None,
    lens_left: Annotated[Lens, typer.Option(help="The left eye's, whichever eye this run measured.")] = None,
    lens_right: Annotated[Lens, typer.Option(help="The right eye's, likewise.")] = None,
    acuity: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The eye's, such as 6/12, '0.3 logMAR' or '0.5 decimal'.")
    ] = None,
    diagnosis: Annotated[str | None, typer.Option(metavar="TEXT", help="The eye's; '' for none.")] = None,
    correction: Annotated[str | None, typer.Option(metavar="TEXT", help="The lenses worn; '' for none.")] = None,
    whole_visit: Annotated[
        bool, typer.Option("--whole-visit", help="Give every run of its visit this subject or condition.")
    ] = False,
    same_person: SamePerson = False,
    by: By = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Correct a run's mistyped subject, eye or other label. The old value stays on record."""
    with Store(store, create=False) as results:
        before = results.run(run_id)
        owner, in_visit = before.header.subject, results.runs(visit=before.visit_id, with_trials=False)
        visit = results.visit(str(before.visit_id))
        run = results.correct_run(
            run_id,
            reason,
            subject=subject,
            eye=eye,
            condition=condition,
            correction=correction,
            age_years=age_years(age),
            lens=lens,
            lens_left=lens_left,
            lens_right=lens_right,
            acuity_logmar=acuity,
            diagnosis=diagnosis,
            whole_visit=whole_visit,
            same_person=same_person,
            by=by,
        )
        people = {results.look_up_subject(each, new_subject=True).id for each in (owner, run.header.subject)}
        doubtful = [each for person in sorted(people) for each in results.runs_in_doubt(person)]
        now = [results.run(each.id) for each in in_visit]
        changed = [new for old, new in zip(in_visit, now, strict=True) if new.amendments != old.amendments]
        met = {each.id for each in results.runs(visit=run.visit_id, with_trials=False)} - {each.id for each in now}
        if run.header.subject != owner and (taken := details_taken_along(visit, results.visit(visit.id))):
            say(taken, stderr=True)
    if met:
        say(f"It now shares a visit with {len(met)} more of {run.header.subject}'s runs.", stderr=True)
    for each in doubtful if subject or age or lens or lens_left or lens_right else ():
        say(text.doubt(each), stderr=True)
    if subject is not None and values.subject_id(subject) != run.header.subject:
        say(f"{subject} is now part of {run.header.subject}.", stderr=True)
    print(json.dumps(run.as_dict()) if as_json else text.run_list(changed or [run]))


@commands.command()
def exclude(
    run_id: RunId,
    reason: Reason,
    undo: Annotated[bool, typer.Option("--undo", help="Let an excluded run count again.")] = False,
    alone: Annotated[bool, typer.Option("--alone", help="Only this run, not the rest of its glare test.")] = False,
    by: By = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Leave a run out of analyses. It stays in the store, marked."""
    with Store(store, create=False) as results:
        run = (results.include_run if undo else results.exclude_run)(run_id, reason, by, alone)
        parts = results.runs(measurement=run.parent.id, with_trials=False) if run.parent else [run]
    print(json.dumps(run.as_dict()) if as_json else text.run_list(parts))


def _listed(run: StoredRun) -> dict[str, Json]:
    return run.as_dict() | {"percentile": percentile_of(run)}


def _print_json_list(items: Iterable[object]) -> None:
    """An item at a time, so that a large store needs no more memory than a small one."""
    sys.stdout.write("[")
    sys.stdout.writelines((", " if index else "") + json.dumps(item) for index, item in enumerate(items))
    sys.stdout.write("]\n")
