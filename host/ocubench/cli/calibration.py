"""Commands that calibrate a unit, print its certificate and check it."""

from pathlib import Path
from typing import Annotated

import typer

from ocubench.cli.options import AsJson, Browser, Port, StorePath
from ocubench.cli.spelling import Decimal, Encoding, stated
from ocubench.errors import UsageError
from ocubench.model.run import SCREEN_PORT

commands = typer.Typer()
MAX_NAME_CHARACTERS = 120


@commands.command()
def calibrate(
    photometer: Annotated[
        str | None,
        typer.Option(
            help="probe, typed, virtual, ls100:PORT or a CSV file. Default: probe; with --meter, typed. "
            "For a screen: typed (the default), ls100:PORT, spotread or eye."
        ),
    ] = None,
    meter: Annotated[str, typer.Option(help="The meter's model, serial number and certificate, for the record.")] = "",
    engineer: Annotated[str, typer.Option(help="Who calibrates, for the record.")] = "",
    binocular: Annotated[bool, typer.Option("--binocular", help="Both eyes see this unit's display at once.")] = False,
    six_bit: Annotated[bool, typer.Option("--six-bit", help="The unit's display has 6 bits: dither for it.")] = False,
    restart: Annotated[bool, typer.Option("--restart", help="Drop the readings of an unfinished calibration.")] = False,
    restore: Annotated[bool, typer.Option("--restore", help="Give a wiped unit its record from the store.")] = False,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a blank readings file, then show its lights in turn.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="With a CSV file or --restore: the unit is shut, so wait for nobody.")
    ] = False,
    decimal: Decimal = None,
    encoding: Encoding = None,
    browser: Browser = True,
    port: Port = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Calibrate a unit by its probe or a spot meter. Run it again to go on after an interruption."""
    from ocubench.cli import calibrating, screens

    if sum(map(bool, (photometer, restore, sheet))) > 1:
        raise UsageError("--photometer, --restore and --sheet are separate jobs. Give one.")
    if not all(name.isprintable() and len(name) <= MAX_NAME_CHARACTERS for name in (meter, engineer)):
        raise UsageError(f"--meter and --engineer each take one line of up to {MAX_NAME_CHARACTERS} characters.")
    if port and port.startswith(SCREEN_PORT):
        if restore or sheet or binocular or six_bit or yes:
            raise UsageError("--restore, --sheet, --binocular, --six-bit and --yes are for the bench. Leave them out.")
        return screens.calibrate(port, photometer, ", ".join(filter(None, (meter, engineer))), browser, store, as_json)
    if sheet:
        return calibrating.walk_sheet(sheet, yes, port, as_json)
    if restore:
        return calibrating.announce(calibrating.restore(yes, port, store), as_json)
    options = {"binocular": binocular, "six_bit": six_bit, "restart": restart}
    spelling = stated(decimal, None, encoding)
    made = calibrating.calibrate(photometer, spelling, yes, port, store, meter=meter, engineer=engineer, **options)
    return calibrating.announce(made, as_json)


@commands.command()
def certificate(
    calibration: Annotated[
        str | None, typer.Argument(help="The ID of a calibration in the store. Default: the connected unit's.")
    ] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: in your data folder.")] = None,
    readings: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write its readings as CSV.")] = None,
    port: Port = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Print a calibration's certificate again."""
    from ocubench.cli import calibrating

    calibrating.certificate(calibration, output, readings, port, store, as_json)


@commands.command()
def check(
    chart: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The drift chart: PNG, SVG or PDF. Default: in your data folder."),
    ] = None,
    scatter: Annotated[
        bool, typer.Option("--scatter", help="Instead, measure the scatter that dust or a trial lens adds.")
    ] = False,
    photometer: Annotated[
        str | None, typer.Option(help="With --scatter: probe (default), typed or ls100:PORT.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Light the unit without waiting for Enter.")] = False,
    port: Port = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """The daily check, by the unit's own sensor. Drift past tolerance stops measurement until it is calibrated."""
    from ocubench.cli import checking

    if scatter and (chart or yes):
        raise UsageError("--scatter draws no chart, and needs someone to turn the tube. Leave out --chart and --yes.")
    if scatter:
        return checking.scatter(photometer, port, store, as_json)
    if photometer:
        raise UsageError("The daily check needs no photometer. Add --scatter, or leave --photometer out.")
    if chart and chart.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise UsageError(f"A chart cannot be written to {chart}. End its name with .png, .svg or .pdf.")
    return checking.daily(chart, yes, port, store, as_json)
