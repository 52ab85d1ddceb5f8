"""Commands that set a study up and follow it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ocubench.cli.options import AsJson, By, StorePath
from ocubench.cli.output import print_json, say
from ocubench.cli.record_text import aligned
from ocubench.errors import OcubenchError
from ocubench.model.names import counted
from ocubench.store import Store

if TYPE_CHECKING:
    from ocubench.study.progress import SubjectProgress

commands = typer.Typer()
study = typer.Typer(rich_markup_mode=None, no_args_is_help=True)
commands.add_typer(study, name="study", help="Start a study's protocol file, and follow its progress.")

USUAL_FILE = Path("study.toml")
ProtocolFile = Annotated[Path, typer.Argument(metavar="FILE", help="The protocol.")]


@study.command()
def init(
    file: ProtocolFile = USUAL_FILE,
    template: Annotated[
        Literal["implant", "agreement", "crossover"],
        typer.Option(help="A lens-implant trial, agreement with another instrument, or a crossover of procedures."),
    ] = "implant",
    as_json: AsJson = False,
) -> None:
    """Write a protocol file to edit."""
    from ocubench.study.protocol_file import template as text_of

    if file.exists():
        raise OcubenchError(f"{file} exists, and was left as it is. Name another file.")
    file.write_text(text_of(template), encoding="utf-8")
    if as_json:
        print_json({"file": str(file), "template": template})
    else:
        print(f"Wrote {file}. Edit it, then lead each visit with: ocubench console --study {file}")


@study.command()
def status(
    file: ProtocolFile = USUAL_FILE,
    subject: Annotated[str | None, typer.Option(metavar="ID", help="Only this subject.")] = None,
    simulated: Annotated[
        bool | None, typer.Option("--simulated/--people", help="Default: people, unless all are simulated.")
    ] = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """What is done, due, late, missing or off protocol. No result is shown."""
    from ocubench.measurement.chair_time import chair_minutes
    from ocubench.study.progress import subject_progress
    from ocubench.study.protocol_file import read_protocol
    from ocubench.study.roster import Roster

    protocol = read_protocol(file)
    with Store(store, readonly=True) as results:
        roster = Roster(results, protocol)
        if simulated is None:
            simulated = roster.is_simulated()
        if subject is None:
            found = roster.progress(simulated)
        else:
            found = [subject_progress(results, protocol, results.look_up_subject(subject).id, simulated)]
        renaming = roster.renaming()
    if renaming:
        say(renaming, stderr=True)
    minutes = {visit.name: chair_minutes(protocol.plan(visit.name).steps) for visit in protocol.visits}
    if as_json:
        about = {"study": protocol.name, "site": protocol.site, "protocol": protocol.hash, "simulated": simulated}
        print_json(about | {"minutes": minutes, "subjects": [each.as_dict() for each in found]})
        return
    print(f"{protocol.name}, protocol {protocol.hash}: {counted(len(found), 'subject')}{', SIMULATED' * simulated}")
    if known := [f"{visit} {max(each, 1):.0f}" for visit, each in minutes.items() if each]:
        print(f"Minutes of testing, without instructions or rests: {', '.join(known)}")
    if found:
        rows = [row for each in found for row in _rows(each)]
        print(aligned([("Subject", "Visit", "State", "Made", "Window", "Notes"), *rows]))


@study.command()
def withdraw(
    subject: Annotated[str, typer.Argument(metavar="ID", help="The subject's ID.")],
    reason: Annotated[str, typer.Option("--reason", help="Why. Analyses list it.")],
    undo: Annotated[bool, typer.Option("--undo", help="Take the subject back in.")] = False,
    by: By = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """End a subject's visits. What was measured is kept; `erase` is for those who ask for that."""
    with Store(store, create=False) as results:
        person = results.set_withdrawn(subject, not undo, reason, by)
    if as_json:
        print_json({"subject": person.id, "withdrawn_at": person.withdrawn_at, "reason": person.withdrawal_reason})
    else:
        print(f"{person.id} is {'back in' if undo else 'withdrawn'}, with {counted(person.run_count, 'run')} kept.")


def _rows(progress: "SubjectProgress") -> list[tuple[str, ...]]:
    person = progress.subject
    rows: list[tuple[str, ...]] = []
    for visit in progress.visits:
        notes = [
            visit.lacking and f"lacks {'; '.join(visit.lacking)}",
            visit.off_protocol and f"OFF PROTOCOL: {'; '.join(visit.off_protocol)}",
            visit.earlier_protocol and f"made under protocol {visit.earlier_protocol}",
            visit.state == "withdrawn" and person.withdrawal_reason,
        ]
        window = "{} to {}".format(*visit.window) if visit.window else ""
        words = ". ".join(map(str, filter(None, notes)))
        rows.append((person.id, visit.visit, visit.state, str(visit.day or ""), window, words))
    if person.withdrawn_at and not any(visit.state == "withdrawn" for visit in progress.visits):
        rows.append((person.id, "", "withdrawn", "", "", person.withdrawal_reason or ""))
    if progress.other_runs:
        words = f"OFF PROTOCOL: {counted(progress.other_runs, 'measurement')} in no visit"
        rows.append((person.id, "", "", "", "", words))
    return rows
