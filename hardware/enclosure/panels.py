"""The sheet parts. Glued ones meet by tab and slot; the lid, back and door are screwed to cleats, over foam tape."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from manifold3d import Manifold

from hardware.enclosure.fasteners import Fastener, wood_screw
from hardware.enclosure.solids import TAPE_MM, Part, Span, X, Y, Z, about, block, rod, union
from hardware.optics import layout
from hardware.optics.layout import SHEET_MM as SHEET

# Inside sizes.
TUBE_WIDTH = 190.0
TUBE_HEIGHT = 170.0
PEDESTAL_LENGTH = 110.0
# Leaves room for the main board, and keeps it within reach of the display's flat cable.
TUBE_END = round(layout.DISPLAY_MM) + 53.0
BACK_FACE = TUBE_END + TAPE_MM
AXIS_HEIGHT = 400.0
SHELF_TOP = -layout.FIELD_DROP_MM - layout.FIELD_BOX_HEIGHT_MM

CLEAT = 15.0
TAB = 30.0
SLOT_PLAY = 0.2
BEAM_HOLE_MM = 44.0
# Cables and fibres pass through holes centred this far across and up, in the tube's corners.
CORNER_X, CORNER_Z = TUBE_WIDTH / 2 - 13, TUBE_HEIGHT / 2 - 13
CORNER_HOLE_MM = 16.0
# Where the right half's fibre passes baffle 2, having crossed under the beam.
CROSSING_X = layout.SENSOR_ACROSS_MM
FLOOR_SLOTS_Y = (layout.SPLITTER_MM - 25, layout.SPLITTER_MM + 25)

_WIDE, _HIGH = about(0, TUBE_WIDTH), about(0, TUBE_HEIGHT)
_SIDE, _TOP = TUBE_WIDTH / 2 + SHEET, TUBE_HEIGHT / 2
_OVERALL = about(0, 2 * (_SIDE + CLEAT))
_STANDING = (SHEET - AXIS_HEIGHT, -_TOP - SHEET)
_PEDESTAL = about(layout.SPLITTER_MM, PEDESTAL_LENGTH)
_DOOR_FACE = TUBE_WIDTH / 2 + TAPE_MM
_LEG_Y = 1000.0


@dataclass(frozen=True)
class Panel:
    name: str
    spans: tuple[Span, Span, Span]
    # By edge, such as "-z": where each tab's centre lies along it.
    tabs: Mapping[str, tuple[float, ...]]
    openings: tuple[Manifold, ...] = ()

    @property
    def normal(self) -> int:
        return int(np.ptp(self.spans, axis=1).argmin())

    def tab_solids(self, play: float = 0.0) -> list[Manifold]:
        found = []
        for name, centres in self.tabs.items():
            outward, is_far = "xyz".index(name[1]), name[0] == "+"
            edge = self.spans[outward][is_far]
            for centre in centres:
                spans = [about(centre, TAB + play)] * 3
                spans[self.normal] = about(sum(self.spans[self.normal]) / 2, SHEET + play)
                spans[outward] = (edge, edge + (SHEET if is_far else -SHEET))
                found.append(block(*spans))
        return found


def _round(far_face: float, diameter: float, x: float = 0.0, z: float = 0.0) -> Manifold:
    return rod((x, far_face - SHEET - 1, z), Y, SHEET + 2, diameter)


def _oblong(far_face: float, width: float, height: float, z: float = 0.0) -> Manifold:
    return block(about(0, width), (far_face - SHEET - 1, far_face + 1), about(z, height))


def _bulkhead(name: str, far_face: float, opening: Manifold, *corners: tuple[float, float]) -> Panel:
    holes = (_round(far_face, CORNER_HOLE_MM, x, z) for x, z in corners)
    tabs = {"-x": (-40.0, 40.0), "+x": (-40.0, 40.0), "-z": (-55.0, 55.0)}
    return Panel(name, (_WIDE, (far_face - SHEET, far_face), _HIGH), tabs, (opening, *holes))


def _baffle(number: int, *corners: tuple[float, float]) -> Panel:
    baffle = layout.BAFFLES[number - 1]
    at, width = baffle.distance_mm, 2 * baffle.half_width_mm
    opening = _round(at, width) if baffle.round else _oblong(at, width, 2 * baffle.half_height_mm)
    return _bulkhead(f"baffle {number}", at, opening, *corners)


def _tube() -> list[Panel]:
    cables, left_fibre = (-CORNER_X, -CORNER_Z), (-CORNER_X, CORNER_Z)
    front, ring, display = layout.FRONT_WALL_MM + SHEET, layout.RING_MM, layout.DISPLAY_MM
    window = _oblong(display, math.ceil(layout.DISPLAY_WIDTH_MM) + 1, math.ceil(layout.DISPLAY_HEIGHT_MM) + 2)
    length = (layout.FRONT_WALL_MM, TUBE_END)
    side_tabs = {"-z": (160.0, 290.0, 540.0, 720.0, 920.0, 1090.0)}
    floor_openings = (
        rod((0, layout.SPLITTER_MM, -_TOP + 1), -Z, SHEET + 2, BEAM_HOLE_MM),
        *(
            block(about(x, CORNER_HOLE_MM), FLOOR_SLOTS_Y, (-_TOP + 1, -_TOP - SHEET - 1))
            for x in (-CORNER_X, CORNER_X)
        ),
    )
    return [
        _bulkhead("front", front, _round(front, 2 * layout.FRONT_WALL.half_width_mm)),
        _baffle(1),
        _baffle(2, cables, left_fibre, (CROSSING_X, -CORNER_Z)),
        _bulkhead("ring mask", ring, _round(ring, 2 * layout.RING_OUTER_MM), cables, left_fibre, (CORNER_X, -CORNER_Z)),
        _baffle(3, cables),
        _baffle(4, cables),
        _bulkhead("display mask", display, window, cables),
        Panel("left side", ((-_SIDE, SHEET - _SIDE), length, _HIGH), side_tabs),
        Panel("right side", ((_SIDE - SHEET, _SIDE), length, _HIGH), side_tabs),
        Panel("floor", (_OVERALL, length, (-_TOP - SHEET, -_TOP)), {}, floor_openings),
    ]


def _stand() -> list[Panel]:
    near, far = _PEDESTAL
    standing = {"-z": (-55.0, 55.0), "+z": (-55.0, 55.0)}
    wall_tabs = standing | {"-x": (-340.0, -150.0)}
    shelf_tabs = {"-y": (-55.0, 55.0), "+y": (-55.0, 55.0), "-x": (layout.SPLITTER_MM,)}
    return [
        Panel("pedestal front", (_WIDE, (near - SHEET, near), _STANDING), wall_tabs),
        Panel("pedestal back", (_WIDE, (far, far + SHEET), _STANDING), wall_tabs),
        Panel("pedestal side", ((-_SIDE, SHEET - _SIDE), _pedestal_overall(), _STANDING), {}),
        Panel("shelf", (_WIDE, _PEDESTAL, (SHELF_TOP - SHEET, SHELF_TOP)), shelf_tabs),
        Panel("leg", (about(0, 2 * _SIDE), (_LEG_Y, _LEG_Y + SHEET), _STANDING), standing),
        Panel("base", (about(0, 300), (270, TUBE_END), (-AXIS_HEIGHT, SHEET - AXIS_HEIGHT)), {}),
    ]


def _pedestal_overall() -> Span:
    return about(layout.SPLITTER_MM, PEDESTAL_LENGTH + 2 * (SHEET + CLEAT))


def _covers() -> list[Panel]:
    lid_z, back_y = _TOP + TAPE_MM, BACK_FACE + SHEET
    door_z = (SHELF_TOP - SHEET - CLEAT, _STANDING[1] - 0.5)
    return [
        Panel("lid", (_OVERALL, (layout.FRONT_WALL_MM, back_y), (lid_z, lid_z + SHEET)), {}),
        Panel("back", (_OVERALL, (BACK_FACE, back_y), (-_TOP - SHEET, _TOP)), {}, (_oblong(back_y, 60, 20, -65),)),
        Panel("door", ((_DOOR_FACE, _DOOR_FACE + SHEET), _pedestal_overall(), door_z), {}),
    ]


PANELS = (*_tube(), *_stand(), *_covers())


def sheets() -> list[Part]:
    """Each with a slot for every other's tab."""
    found = []
    for panel in PANELS:
        slots = [slot for other in PANELS if other is not panel for slot in other.tab_solids(SLOT_PLAY)]
        solid = union([block(*panel.spans), *panel.tab_solids()]) - union([*slots, *panel.openings])
        found.append(Part(panel.name, "mdf", solid, np.eye(3)[panel.normal]))
    return found


def cleats() -> list[Part]:
    """Softwood strips, glued on. MDF would split if a screw entered its edge."""
    found = []
    for across in ((-_SIDE - CLEAT, -_SIDE), (_SIDE, _SIDE + CLEAT)):
        found.append(("lid cleat", block(across, (layout.FRONT_WALL_MM, TUBE_END), (_TOP - CLEAT, _TOP))))
        found.append(("back cleat", block(across, (TUBE_END - CLEAT, TUBE_END), (-_TOP, _TOP - CLEAT))))
    near, far = _pedestal_overall()
    across, top = (TUBE_WIDTH / 2 - CLEAT, TUBE_WIDTH / 2), _STANDING[1]
    for along in ((near, near + CLEAT), (far - CLEAT, far)):
        found.append(("door cleat", block(across, along, (SHELF_TOP - SHEET - CLEAT, top))))
    # It only gives the foam tape a face to seal on, and is thin enough for the right fibre to pass.
    found.append(("door lintel", block((TUBE_WIDTH / 2 - 4, TUBE_WIDTH / 2), _PEDESTAL, (top - CLEAT, top))))
    return [Part(name, "wood", solid) for name, solid in found]


def cover_screws() -> dict[str, list[Fastener]]:
    """By the panel that they hold."""
    across = (-_SIDE - CLEAT / 2, _SIDE + CLEAT / 2)
    near, far = _pedestal_overall()
    lid_ys = np.linspace(layout.FRONT_WALL_MM + 30, TUBE_END - 40, 5)
    door_ys = (near + CLEAT / 2, far - CLEAT / 2)
    return {
        "lid": [wood_screw((x, y, _TOP + TAPE_MM + SHEET), -Z) for x in across for y in lid_ys],
        "back": [wood_screw((x, BACK_FACE + SHEET, z), -Y) for x in across for z in (-60, 45)],
        "door": [wood_screw((_DOOR_FACE + SHEET, y, z), -X) for y in door_ys for z in (-115, -255)],
    }
