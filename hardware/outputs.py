"""Every generated file, and whether the copy in a checkout is current.

Text is compared whole. KiCad's exports, shapes, pictures, the ray trace and the simulation differ a little between
versions of the programs that make them, so each carries a fingerprint of its inputs instead, and checking needs
none of those programs.
"""

import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from hardware.boards import BOARDS, artwork, fabrication, kicad
from hardware.circuit import spice
from hardware.circuit.netlist import GPIO, Circuit, netlist_path, read_circuit
from hardware.enclosure import assembly, export
from hardware.optics import budget, drawing, traced
from hardware.optics.builds import builds
from hardware.parts_list import Line, as_csv, parts_list
from hardware.tables import tables

SOURCES = Path(__file__).parent
CHECKOUT = SOURCES.parent


@dataclass(frozen=True)
class Text:
    path: Path
    text: str

    def current(self) -> bool:
        return self.path.exists() and self.path.read_text(encoding="utf-8") == self.text

    def write(self) -> None:
        self.path.write_text(self.text, encoding="utf-8", newline="\n")


@dataclass(frozen=True)
class Stamped:
    path: Path
    make: Callable[[Path, str], None]
    # Patterns under hardware/, and whatever else the result depends on.
    sources: tuple[str, ...]
    values: str

    @property
    def stamp(self) -> str:
        files = [path for pattern in self.sources for path in sorted(SOURCES.glob(pattern))]
        inputs = self.values + "".join(path.read_text(encoding="utf-8") for path in files)
        return hashlib.sha256(inputs.encode()).hexdigest()[:32]

    def current(self) -> bool:
        return self.path.exists() and self.stamp.encode() in self.path.read_bytes()

    def write(self) -> None:
        self.make(self.path, self.stamp)


def _write_svg(path: Path, svg: str, stamp: str) -> None:
    Text(path, f"{svg}\n<!-- inputs {stamp} -->\n").write()


def _optics(path: Path, stamp: str) -> None:
    drawing.draw(path)
    _write_svg(path, path.read_text(encoding="utf-8"), stamp)


def _write_png(path: Path, picture: Image.Image, stamp: str) -> None:
    notes = PngInfo()
    notes.add_text("inputs", stamp)
    picture.save(path, pnginfo=notes, optimize=True)


def _run(module: str, *arguments: object) -> None:
    """In a process of its own, so that only drawing and tracing need Mitsuba."""
    command = [sys.executable, "-m", f"hardware.{module}", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True, text=True, cwd=CHECKOUT)


def _rendered(command: tuple[str, ...], path: Path, stamp: str) -> None:
    _run(*command, path)
    with Image.open(path) as rendered:
        picture = rendered.copy()
    _write_png(path, picture, stamp)


def _trace(path: Path, stamp: str) -> None:
    _run("optics.tracing", path)
    found = json.loads(path.read_bytes(), parse_float=lambda digits: float(f"{float(digits):.4g}"))
    lines = ",\n".join(json.dumps(build) for build in found)
    Text(path, f'{{"inputs": "{stamp}", "builds": [\n{lines}\n]}}\n').write()


def _from_the_solids(checkout: Path) -> Iterator[Stamped]:
    folder, shapes = checkout / "hardware" / "generated", assembly.fingerprint(assembly.everything())
    yield Stamped(folder / "optics.svg", _optics, ("optics/drawing.py", "optics/layout.py"), shapes)
    for name, part in export.files().items():
        placed = f"{assembly.fingerprint([part])} {part.up}"
        yield Stamped(folder / "enclosure" / name, partial(export.write, part), ("enclosure/export.py",), placed)
    pictures = {"cut-away": "enclosure.png", "exploded": "exploded.png"}
    pictures |= {step: f"steps/{step.replace(' ', '-')}.png" for step in assembly.steps()}
    for name, file in pictures.items():
        draw = partial(_rendered, ("enclosure.pictures", name))
        yield Stamped(folder / file, draw, ("enclosure/pictures.py",), shapes)
    tracer = tuple(f"optics/{name}.py" for name in ("scenes", "cavities", "views", "tracing"))
    inputs = f"{shapes} {builds()} {budget.LENS_TRANSMITTANCE} {budget.FIELD_PATH} {budget.FIBRE_TRANSMITTANCE}"
    yield Stamped(checkout / traced.PATH, _trace, tracer, inputs)
    yield Stamped(
        folder / "traced.png", partial(_rendered, ("optics.picture",)), (*tracer, "optics/picture.py"), inputs
    )


def _kicad_exports(board: str, checkout: Path) -> Iterator[Stamped]:
    project, folder = checkout / "hardware" / "boards" / board, checkout / "hardware" / "generated" / "boards"
    schematic, pcb = project / f"{board}.kicad_sch", project / f"{board}.kicad_pcb"
    archive = fabrication.archive_of(folder, board)

    def draw(path: Path, stamp: str) -> None:
        _write_png(path, artwork.picture(archive), stamp)

    # KiCad's own backups start with an underscore.
    sheets = "".join(path.read_text(encoding="utf-8") for path in sorted(project.glob("[!_]*.kicad_sch")))
    layout = pcb.read_text(encoding="utf-8")
    yield Stamped(netlist_path(folder, board), partial(kicad.write_netlist, schematic), ("boards/kicad.py",), sheets)
    yield Stamped(folder / f"{board}-schematic.pdf", partial(kicad.write_pdf, schematic), ("boards/kicad.py",), sheets)
    yield Stamped(archive.path, partial(fabrication.write_archive, pcb), ("boards/fabrication.py",), layout)
    yield Stamped(folder / f"{board}.png", draw, ("boards/artwork.py",), layout)


def _simulation(circuit: Circuit, path: Path) -> Stamped:
    def simulate(path: Path, stamp: str) -> None:
        found = {key: {name: round(x, 4) for name, x in row.items()} for key, row in spice.simulate(circuit).items()}
        Text(path, json.dumps({"inputs": stamp, "channels": found}, indent=2) + "\n").write()

    wiring = [(part.ref, part.value, part.part_number, part.pads) for part in circuit]
    return Stamped(path, simulate, ("circuit/*.py",), f"{wiring} {GPIO} {spice.PULSE_S:.4g} {spice.PERIOD_S:.4g}")


def _from_the_circuit(checkout: Path) -> Iterator[Text | Stamped]:
    folder = checkout / "hardware" / "generated"
    circuit = read_circuit(folder / "boards")
    archives = {board: fabrication.archive_of(folder / "boards", board) for board in BOARDS}
    yield Text(folder / "parts.csv", as_csv(Line._fields, parts_list(circuit)))
    for board, archive in archives.items():
        parts = circuit.board(board)
        yield Text(folder / "boards" / f"{board}-parts.csv", fabrication.assembly_csv(parts, archive))
        yield Text(folder / "boards" / f"{board}-placement.csv", fabrication.placement_csv(archive))
    yield _simulation(circuit, folder / "simulation.json")
    for page, blocks in tables(circuit, archives).items():
        yield _page(checkout / "docs" / page, blocks)


def _page(path: Path, blocks: dict[str, str]) -> Text:
    text = path.read_text(encoding="utf-8")
    for name, table in blocks.items():
        before, start, _, end, after = re.split(f"(<!-- /?{name} -->\n)", text)
        text = before + start + table + end + after
    return Text(path, text)


def outputs(checkout: Path) -> Iterator[Text | Stamped]:
    """In the order of their making: a later one may read an earlier one's file."""
    yield from _from_the_solids(checkout)
    exports = [each for board in BOARDS for each in _kicad_exports(board, checkout)]
    yield from exports
    if all(each.path.exists() for each in exports):
        yield from _from_the_circuit(checkout)
