"""A scene as the bench's display chip draws it: indexed images, palettes and bars."""

from dataclasses import dataclass

from ocubench.optics import layout
from ocubench.optics.calibration import Display
from ocubench.optics.glyph import Glyph
from ocubench.optics.palette import Background
from ocubench.tasks.scene import Scene
from ocubench_protocol.limits import DISPLAY_HEIGHT_PX, DISPLAY_WIDTH_PX

# A coarse pattern is sent small and enlarged by the display chip, with 12 or more samples left to a cycle.
_ZOOM_FROM_PX_PER_CYCLE = (24, 56)


@dataclass(frozen=True)
class Image:
    glyph: Glyph
    palette: bytes
    contrast: float  # as delivered
    left_px: int


@dataclass(frozen=True)
class Frame:
    images: tuple[Image, ...]
    row: layout.Layout


def compose(display: Display, background: Background, scene: Scene) -> Frame:
    size_px = (DISPLAY_WIDTH_PX, DISPLAY_HEIGHT_PX)
    row = layout.lay_out(scene.frequency, len(scene.places), display.pixels_per_deg, size_px, _ZOOM_FROM_PX_PER_CYCLE)
    images = [Image(*background.image(glyph, contrast), left) for glyph, contrast, left in row.glyphs(scene)]
    return Frame(tuple(images), row)
