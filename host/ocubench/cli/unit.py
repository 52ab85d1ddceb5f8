"""Commands that set up and examine a unit."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ocubench.cli.options import AsJson, Port, StorePath
from ocubench.cli.output import print_json, progress_bar, say
from ocubench.definitions.formatter import one_line
from ocubench.errors import OcubenchError
from ocubench_protocol import codec

commands = typer.Typer()


@commands.command()
def flash(port: Port = None, as_json: AsJson = False) -> None:
    """Install the firmware. The unit keeps its identity and calibration."""
    from ocubench.instrument import flashing

    with progress_bar() as bar:
        task = bar.add_task("Copying and verifying", total=1)
        identity = flashing.flash(port, lambda share: bar.update(task, completed=share))
    if as_json:
        print_json({"unit_id": identity.unit_id, "firmware_version": identity.firmware_version})
    else:
        say(f"Unit {identity.unit_id} runs firmware {identity.firmware_version}. Next: ocubench doctor")


@commands.command()
def doctor(
    yes: Annotated[bool, typer.Option("--yes", help="Light the LEDs without asking.")] = False,
    port: Port = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Say what is wrong with the set-up, and how to put it right."""
    from ocubench.doctor import examine

    def may_light(warning: str) -> bool:
        say(warning, stderr=True)
        return yes or (sys.stdin.isatty() and typer.confirm("Go on?", err=True))

    def ask(request: str) -> bool:
        if sys.stdin.isatty():
            say(request, stderr=True)
        return sys.stdin.isatty()

    diagnoses = []
    for diagnosis in examine(port, store, may_light, ask):
        diagnoses.append(diagnosis)
        if not as_json:
            say(f"{diagnosis.status:8}{diagnosis.part:18}{diagnosis.detail}")
    failed = [diagnosis.part for diagnosis in diagnoses if diagnosis.status == "failed"]
    if as_json:
        print_json({"ok": not failed, "checks": [vars(diagnosis) for diagnosis in diagnoses]})
    if failed:
        raise OcubenchError(f"Not ready: {', '.join(failed)}. The report gives the remedy for each.")


@commands.command()
def replay(
    recording: Annotated[Path, typer.Argument(metavar="FILE", help="Made by a test's --record option.")],
    messages: Annotated[bool, typer.Option("--messages", help="List every message, on stderr.")] = False,
    as_json: AsJson = False,
) -> None:
    """Play a recorded run again, with no instrument."""
    from ocubench.measurement.recording import replay

    unfinished = {"host": b"", "unit": b""}

    def watch(time_s: float, sender: str, data: bytes) -> None:
        *lines, unfinished[sender] = (unfinished[sender] + data).split(b"\n")
        for line in filter(None, lines if messages else ()):
            try:
                message = codec.decode(line)
                fields = " ".join(f"{name}={str(value)[:40]}" for name, value in message.fields.items())
                text = f"{message.sequence:5} {message.name} {fields}"
            except ValueError:
                text = f"not a frame: {line[:80]!r}"
            print(f"{time_s:10.3f} {sender} {text}", file=sys.stderr)

    run = replay(recording, watch)
    if as_json:
        print_json(run.as_dict())
    else:
        assert run.result is not None
        say(f"Replayed {run.trial_count} trials{', simulated' * run.header.simulated}: {one_line(run.result)}")
