"""Examines a set-up part by part, and gives a remedy for each part that fails."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ocubench.calibration.check import WARNING
from ocubench.calibration.clearance import SCATTER_CHECK, standing
from ocubench.calibration.lights import DARK, LEDS, Lamp
from ocubench.calibration.monitor import DRAWN_LUX, SOURCES
from ocubench.errors import OcubenchError, UsageError, for_terminal
from ocubench.instrument import Instrument, connect
from ocubench.instrument.errors import EXPLANATIONS
from ocubench.store import Store
from ocubench_protocol.codes import Buttons, Fault

PRESS_WAIT_S = 15
_SHARES_OF_DRAWN = (0.25, 4.0)  # wide: this finds dead and miswired parts, and calibration the rest


@dataclass(frozen=True)
class Diagnosis:
    part: str
    status: Literal["ok", "failed", "skipped"]
    detail: str


def examine(
    port: str | None, store_path: Path | None, may_light: Callable[[str], bool], ask: Callable[[str], bool]
) -> Iterator[Diagnosis]:
    """`may_light` gives the engineer a warning, and says whether to go on.

    `ask` has them do something, if they are there.
    """
    store = None
    try:
        store = Store(store_path)
        store.check_integrity()
        yield Diagnosis("store", "ok", str(store.path))
    except OcubenchError as error:
        yield Diagnosis("store", "failed", str(error))
    with store or Store(":memory:") as store:
        try:
            instrument = connect(port, any_firmware=True)
        except UsageError:
            raise
        except OcubenchError as error:
            yield Diagnosis("port", "failed", str(error))
            return
        with instrument:
            yield from _examine_unit(instrument, store, may_light, ask)


def _examine_unit(
    instrument: Instrument, store: Store, may_light: Callable[[str], bool], ask: Callable[[str], bool]
) -> Iterator[Diagnosis]:
    identity = instrument.identity
    yield Diagnosis(
        "port", "ok", f"unit {identity.unit_id} on {instrument.wire.name}{', simulated' * identity.simulated}"
    )
    yield Diagnosis("permissions", "ok", "the port opens, and no other program has it")
    firmware = _attempt("firmware", _examine_firmware, instrument)
    yield firmware
    if firmware.status == "failed":
        return
    instrument.clear(*EXPLANATIONS)
    for _ in range(6):  # long enough for a fault whose cause remains to latch again
        instrument.report(50)
    health, fault = instrument.link.request("EXAMINE"), instrument.report().fault
    for part, works, code in (("display", health.display, Fault.DISPLAY), ("sensor", health.monitor, Fault.MONITOR)):
        yield Diagnosis(part, "ok", "answers") if works else Diagnosis(part, "failed", EXPLANATIONS[code])
    if fault in (Fault.STRAY_LIGHT, Fault.LIGHT_MISMATCH):
        yield Diagnosis("darkness", "failed", EXPLANATIONS[fault])
    if fault:
        yield Diagnosis("lights", "skipped", "the unit stays dark while it has a fault")
    elif identity.simulated or may_light(WARNING):
        yield from _examine_lights(instrument)
    else:
        yield Diagnosis("lights", "skipped", "not lit without consent; add --yes once nobody is looking in")
    yield from _examine_buttons(instrument, ask)
    yield _attempt("calibration", _examine_calibration, instrument, store)


def _examine_firmware(instrument: Instrument) -> str:
    instrument.require_own_firmware()
    return instrument.identity.firmware_version


def _examine_calibration(instrument: Instrument, store: Store) -> str:
    found = standing(instrument, store)
    if found.reason and not found.check_due:
        raise OcubenchError(found.reason, found.next_command)
    if found.ring_barred:
        raise OcubenchError(found.ring_barred, SCATTER_CHECK)
    return f"due {found.due}. {for_terminal(found.reason, found.next_command)}" if found.reason else f"due {found.due}"


def _examine_lights(instrument: Instrument) -> Iterator[Diagnosis]:
    def shine(source: str, remedy: str) -> str:
        instrument.begin()
        dark_lux = lamp.sense_lux(DARK, settle_s=0)
        share = (lamp.sense_lux(SOURCES[source], settle_s=0) - dark_lux) / DRAWN_LUX[source]
        lamp.darken()
        if not _SHARES_OF_DRAWN[0] < share < _SHARES_OF_DRAWN[1]:
            raise OcubenchError(f"It gives {max(share, 0):.0%} of the light that it should. {remedy}")
        return f"{share:.0%} of the light as drawn"

    lamp = Lamp(instrument)
    for led in LEDS:
        yield _attempt(f"{led.replace('_', ' ')} LED", shine, led, "Check its polarity, its connector and its driver.")
    yield _attempt("backlight", shine, "white", "Check its 5 V supply.")


def _examine_buttons(instrument: Instrument, ask: Callable[[str], bool]) -> Iterator[Diagnosis]:
    def await_buttons(wanted: Callable[..., object], duration_s: float) -> int:
        for _ in range(round(duration_s * 50)):
            if wanted(buttons := instrument.report(20).buttons):
                break
        return buttons

    for side, bit in (("left", Buttons.LEFT), ("right", Buttons.RIGHT)):
        part = f"{side} button"
        if (stuck := await_buttons(lambda buttons: not buttons, 2)) & bit:
            yield Diagnosis(part, "failed", "It reads as pressed. Free it, or look for a short in its cable.")
            continue
        if instrument.bench:
            instrument.bench.hands.press(side)
        elif not ask(f"Press the {side} button."):
            yield Diagnosis(part, "skipped", "not stuck; run this in a terminal to try a press")
            continue
        pressed = await_buttons(lambda buttons, stuck=stuck: buttons & ~stuck, PRESS_WAIT_S) & ~stuck
        if pressed & bit:
            yield Diagnosis(part, "ok", "pressed")
        elif pressed:
            yield Diagnosis(part, "failed", "The other button closed. Swap the two wires of the button box.")
        else:
            yield Diagnosis(part, "failed", "No press came. Check the button box's cable.")


def _attempt(part: str, check: Callable[..., str], *arguments: object) -> Diagnosis:
    try:
        return Diagnosis(part, "ok", check(*arguments))
    except OcubenchError as error:
        return Diagnosis(part, "failed", str(error))
