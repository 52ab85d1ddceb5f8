"""The eyepiece. No wall of it is both lit by the ring and seen by the eye: a wall at a grazing angle is a mirror."""

from hardware.enclosure.fasteners import CLEARANCE_MM, NUT_CORNERS_MM, NUT_MM, Fastener, bolt
from hardware.enclosure.solids import PLAY_MM, Part, Y, Z, around, rod, turned, union
from hardware.optics.layout import (
    BROW_MM,
    FRONT_WALL_MM,
    LENS_CLEAR_RADIUS_MM,
    LENS_DIAMETER_MM,
    LENS_MM,
    SHEET_MM,
    TRIAL_LENSES_MM,
)

RIM_RADIUS_MM = 22.0
BODY_RADIUS_MM = 29.0
FLANGE_RADIUS_MM = 50.0
FLANGE_FACE_MM = FRONT_WALL_MM - 6
# Nuts are trapped behind these, for the scatter tube's thumb screws.
TUBE_SCREWS = around(43, FLANGE_FACE_MM, (0, 180))
TRIAL_LENS_MM = 38.0

_LENS = (LENS_MM - 1, LENS_MM + 1.2)
_RING_MM = 2.0
_EDGE_MM = 0.1  # one thin layer of the print
_BOLT_SEATS = around(43, FLANGE_FACE_MM + 3, (45, 135, 225, 315))


def eyepiece() -> Part:
    """The brow rests on its rim, and trial lenses drop into its two slots."""
    front, clear = FRONT_WALL_MM, LENS_CLEAR_RADIUS_MM
    seat, seat_end = (LENS_DIAMETER_MM + PLAY_MM) / 2, _LENS[1] + _RING_MM
    outside = [
        (RIM_RADIUS_MM, BROW_MM), (RIM_RADIUS_MM, 36), (BODY_RADIUS_MM, 50), (BODY_RADIUS_MM, FLANGE_FACE_MM),
        (FLANGE_RADIUS_MM, FLANGE_FACE_MM), (FLANGE_RADIUS_MM, front),
    ]  # fmt: skip
    inside = [
        (26, front), (26, 51), (18.2, seat_end), (seat, seat_end), (seat, _LENS[0]), (clear + 0.5, _LENS[0]),
        (14, LENS_MM - 4), (16, LENS_MM - 4), (16, BROW_MM),
    ]  # fmt: skip
    slots = [rod((0, y - 2.4, 0), Y, 4.8, TRIAL_LENS_MM + PLAY_MM) for y in TRIAL_LENSES_MM]
    cuts = [(slot + slot.translate(50 * Z)).hull() for slot in slots]
    cuts += [rod(seat_point, -Y, 4, 6.5) for seat_point in _BOLT_SEATS]
    for x, y, z in TUBE_SCREWS:
        cuts.append(rod((x, y - 1, z), Y, 8, CLEARANCE_MM, 16))
        cuts.append(rod((x, front - NUT_MM - 0.4, z), Y, 4, NUT_CORNERS_MM + PLAY_MM, 6))
    return Part("eyepiece", "plastic", turned(*outside, *inside) - union(cuts), -Y)


def lens() -> Part:
    return Part("lens", "glass", rod((0, _LENS[0], 0), Y, _LENS[1] - _LENS[0], LENS_DIAMETER_MM))


def lens_ring() -> Part:
    """Its narrow end is the aperture stop. Its bore widens towards the lens, which keeps the bore in shadow."""
    clear, outside, (near, far) = (
        LENS_CLEAR_RADIUS_MM,
        LENS_DIAMETER_MM / 2 + PLAY_MM / 4,
        (_LENS[1], _LENS[1] + _RING_MM),
    )
    solid = turned((clear + 0.7, near), (outside, near), (outside, far), (clear, far), (clear, far - _EDGE_MM))
    return Part("lens ring", "plastic", solid, -Y)


def bolts() -> list[Fastener]:
    return [bolt(seat, Y, FRONT_WALL_MM + SHEET_MM - seat[1]) for seat in _BOLT_SEATS]
