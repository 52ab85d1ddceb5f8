"""Every part, in the order in which a unit is put together."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from hardware.enclosure import eyepiece, half_fields, holders, panels, probe, ring, routes
from hardware.enclosure.fasteners import Fastener
from hardware.enclosure.solids import Part, union


@dataclass(frozen=True)
class Step:
    name: str
    parts: tuple[Part, ...]
    fasteners: tuple[Fastener, ...] = ()

    @property
    def pieces(self) -> list[Part]:
        return [*self.parts, *(fastener.part for fastener in self.fasteners)]


def _step(name: str, parts: Iterable[Part], fasteners: Iterable[Fastener] = ()) -> Step:
    return Step(name, tuple(parts), tuple(fasteners))


def _undrilled() -> list[Step]:
    wooden, screws = [*panels.sheets(), *panels.cleats()], panels.cover_screws()

    def named(*beginnings: str) -> list[Part]:
        return [part for part in wooden if part.name.startswith(beginnings)]

    fields = [
        half_fields.box(),
        *half_fields.filter_cells(),
        *half_fields.boards(),
        *half_fields.opals(),
        half_fields.mask(),
    ]
    sensor = [holders.sensor_mount(), holders.sensor_board("sensor board", holders.SENSOR)]
    upright = named("front", "baffle", "ring mask", "display mask")
    covers = [part for part in wooden if part.name in ("lid", "door")]
    back = [part for part in wooden if part.name == "back"]
    return [
        _step("tube", [*upright, *named("left side", "right side", "floor", "lid cleat", "back cleat")]),
        _step("stand", named("pedestal", "shelf", "leg", "base", "door ")),
        _step("ring", [ring.box(), ring.board(), ring.opal()], ring.bolts()),
        _step("half fields", fields, half_fields.fasteners()),
        _step("beam splitter", [holders.splitter_cradle(), holders.splitter()], holders.cradle_bolts()),
        _step("sensor", sensor, holders.sensor_fasteners()),
        _step(
            "display",
            [*holders.display(), *holders.display_clips(), *holders.main_board(), *back],
            [*holders.display_bolts(), *holders.main_board_bolts(), *screws["back"]],
        ),
        _step("fibres and cables", routes.parts()),
        _step("eyepiece", [eyepiece.eyepiece(), eyepiece.lens(), eyepiece.lens_ring()], eyepiece.bolts()),
        _step("covers", [*covers, *holders.button_box()], [*screws["lid"], *screws["door"]]),
        _step("probe", probe.probe(), probe.probe_screws()),
        _step("scatter tube", probe.tube(), probe.tube_fasteners()),
    ]  # fmt: skip


def may_touch(first: NDArray[np.float64], second: NDArray[np.float64]) -> bool:
    """Whether two parts' `bounds` overlap."""
    return bool((first[0] < second[1]).all() and (second[0] < first[1]).all())


def _drilled(part: Part, fasteners: Sequence[Fastener]) -> Part:
    if part.up is None and part.material != "wood":
        return part
    holes = [each.hole for each in fasteners if may_touch(part.bounds, np.reshape(each.hole.bounding_box(), (2, 3)))]
    return replace(part, solid=part.solid - union(holes))


@cache
def steps() -> dict[str, Step]:
    """The last two are not fixed to the unit: each is drawn as it sits on the eyepiece."""
    *unit, on_probe, on_tube = _undrilled()
    fixed = [fastener for step in unit for fastener in step.fasteners]
    found = [(step, fixed) for step in unit] + [(step, list(step.fasteners)) for step in (on_probe, on_tube)]
    return {
        step.name: replace(step, parts=tuple(_drilled(part, fasteners) for part in step.parts))
        for step, fasteners in found
    }


def unit() -> list[Part]:
    """The parts of the unit itself, without the probe and the scatter tube."""
    return [piece for step in list(steps().values())[:-2] for piece in step.pieces]


def everything() -> list[Part]:
    return [*(piece for step in steps().values() for piece in step.pieces), probe.meter_stop()]


def fingerprint(parts: Iterable[Part]) -> str:
    """Changes with any shape or place, and not with how a library cuts it into triangles."""
    figures = [
        (p.name, p.material, f"{p.solid.volume():.5g} {p.solid.surface_area():.5g}", (p.bounds.round(2) + 0).tolist())
        for p in parts
    ]
    return hashlib.sha256(repr(figures).encode()).hexdigest()
