"""The manual's tables, by the name of the block that holds each."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from hardware import safety
from hardware.boards.fabrication import Archive
from hardware.circuit import drive
from hardware.circuit.netlist import CABLES, Circuit
from hardware.enclosure import assembly
from hardware.enclosure.panels import AXIS_HEIGHT, BACK_FACE
from hardware.optics import layout
from hardware.parts_list import parts_list
from ocubench.optics import design


def _table(header: str, rows: Iterable[Sequence[object]]) -> str:
    rule = "|---" * len(header.split("|"))
    return f"| {header} |\n{rule}|\n" + "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


def _layout() -> str:
    across, up = layout.DISPLAY_HALF_DEG
    sources = [
        ("Ring", layout.RING_MM, f"Ø{2 * layout.RING_INNER_MM:.1f} to Ø{2 * layout.RING_OUTER_MM:.1f}",
         f"{design.RING_INNER_DEG:g}° to {design.RING_OUTER_DEG:g}° from the centre"),
        ("Half fields", layout.FIELD_MM, f"Ø{2 * layout.FIELD_RADIUS_MM:.1f}",
         f"{design.FIELD_RADIUS_DEG:g}° in radius"),
        ("Display", layout.DISPLAY_MM, f"{layout.DISPLAY_WIDTH_MM:.1f} × {layout.DISPLAY_HEIGHT_MM:.1f}",
         f"{2 * across:.2f}° × {2 * up:.2f}°"),
    ]  # fmt: skip
    rows = [
        (name, f"{at:.0f}", f"{layout.apparent_mm(at):.0f}", size, angle, f"{layout.focus_dioptres(at):+.2f}")
        for name, at, size, angle in sources
    ]
    header = "Source | Path from the pupil, mm | Viewing distance, mm | Size, mm | Angle | Accommodation, D"
    return _table(header, rows)


def _light_budget(circuit: Circuit) -> str:
    drives = dict.fromkeys((channel.source, channel.drive) for channel in drive.channels(circuit).values())
    rows = [
        (source.name, f"{source.wanted_cd_m2:g}", f"{driven.total_ma * source.cd_m2_per_ma:.3g}",
         driven.leds, f"{driven.total_ma:.1f}", f"{driven.limit_ohms:g}", f"{driven.ballast_ohms:g}")
        for source, driven in drives
    ]  # fmt: skip
    return _table("Source | Wanted, cd/m² | Predicted, cd/m² | LEDs | Current, mA | Limit, Ω | Each ballast, Ω", rows)


def _cost(circuit: Circuit) -> str:
    lines = parts_list(circuit)
    groups = {line.group: sum(other.usd for other in lines if other.group == line.group) for line in lines}
    groups["**Total**"] = sum(groups.values())
    return _table("Group | USD", ((group, f"{usd:.0f}") for group, usd in groups.items()))


def _cut_list() -> str:
    parts = assembly.everything()
    several = Counter(part.name for part in parts if part.up is not None)
    cleats = Counter(tuple(np.sort(np.ptp(part.bounds, axis=0)).round(1)) for part in parts if part.material == "wood")
    copies = ", ".join(f"{count} {name}s" for name, count in several.items() if count > 1)
    strips = "; ".join(f"{count} of {' × '.join(f'{side:g}' for side in size)}" for size, count in cleats.items())
    return (
        f"Make {copies}, and one of every other part.\nSaw the cleats from softwood: {strips} mm.\n"
        f"The unit is {BACK_FACE + layout.SHEET_MM - layout.BROW_MM:g} mm long, with its line of sight "
        f"{AXIS_HEIGHT:g} mm above the table.\n"
    )


def _boards(archives: dict[str, Archive]) -> str:
    rows, needed = [], Counter(["main", *CABLES.values()])
    for name, archive in archives.items():
        width, height = archive.size_mm
        files = f"../hardware/generated/boards/{name}"
        send = f"[Gerber]({files}-gerbers.zip), [parts]({files}-parts.csv), [placement]({files}-placement.csv)"
        read = f"[schematic]({files}-schematic.pdf), [picture]({files}.png)"
        rows.append((name, needed[name], f"{width:g} × {height:g}", archive.mask_colour, send, read))
    return _table("Board | Needed | Size, mm | Solder mask | To send | To read", rows)


def _cables(circuit: Circuit) -> str:
    rows = []
    for cable in CABLES:
        near, far = circuit.headers(cable)
        wires = (near.pads[number].net.split("/")[-1] for number in sorted(near.pads, key=int))
        rows.append((cable, near.header_pins, far.header_pins, ", ".join(f"`{wire}`" for wire in wires)))
    return _table("Cable | Pins at the main board | At the far end | Wires, from pin 1", rows)


def _faults(circuit: Circuit) -> str:
    rows = [
        (fault, f"{seen.ring:.0f}", f"{seen.centre:.0f}", f"{seen.radiance_mw_cm2_sr:.2f}", f"{seen.margin:.1f}")
        for fault, seen in safety.exposures(circuit).items()
    ]
    return _table("Fault | Ring, cd/m² | Centre, cd/m² | Radiance, mW/(cm²·sr) | Margin, times", rows)


def tables(circuit: Circuit, archives: dict[str, Archive]) -> dict[str, dict[str, str]]:
    """By page, then by block."""
    return {
        "hardware.md": {
            "layout": _layout(),
            "light-budget": _light_budget(circuit),
            "cost": _cost(circuit),
        },
        "build-guide.md": {
            "boards": _boards(archives),
            "cables": _cables(circuit),
            "cut-list": _cut_list(),
        },
        "light-safety.md": {"faults": _faults(circuit)},
    }
