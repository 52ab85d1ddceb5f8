"""The unit as drawn: what calibration expects to find, and what the hardware drawings must deliver.

Luminances are as seen from the eye point, with the source driven all the time.
"""

RING_INNER_DEG = 5.0
RING_OUTER_DEG = 10.0
FIELD_RADIUS_DEG = 1.6

RING_CD_M2 = 300.0
# 40:1, so that the two ranges still overlap when each LED is 30% off in opposite directions.
BRIGHT_LED_CD_M2 = 900.0
DIM_LED_CD_M2 = 22.5

SURROUND_CD_M2 = 50.0  # the veil of an eye with log s 2.1

DISPLAY_WHITE_CD_M2 = 300.0
DISPLAY_GAMMA = 2.2
DISPLAY_WEIGHTS_RGB = (0.2126, 0.7152, 0.0722)
PIXEL_WIDTH_MM = 0.1506
PIXEL_HEIGHT_MM = 0.1432
VIEWING_DISTANCE_MM = 1030.0
RING_MM = 350.0  # from the pupil, like LENS_MM
FIELD_MM = 655.0  # by way of the beam splitter
FIELD_BAR_MM = 1.2
LENS_MM = 32.0
LENS_FOCAL_MM = 1000.0

# Illuminance on the monitor sensor for each cd/m² of a source.
MONITOR_RING_LUX_PER_CD_M2 = 0.14
MONITOR_FIELD_LUX_PER_CD_M2 = 0.02
MONITOR_DISPLAY_LUX_PER_CD_M2 = 0.01
# The same on the probe at the end of the scatter tube. It cancels in the result.
TUBE_LUX_PER_CD_M2 = 0.0025

# From the ray trace: each photometer's reading divided by what the eye responds to. The ring is dimmest at its inner
# edge, which the eye weighs most, and a half field is brightest in its middle.
RING_READS = {"probe": 1.029, "meter": 1.042}
HALF_FIELD_READS = {"probe": 1.003, "meter": 1.059}
# How far one build's ratio of ring to half field may differ from these figures, as a share.
READS_WITHIN = 0.012
# How far the scatter read from afar may be from the eye's, as a share of the ring. The lens mirrors the lit eye.
SCATTER_WITHIN = 4e-5


def apparent_mm(distance_mm: float) -> float:
    """The distance that turns a height behind the lens into the angle that the eye sees."""
    return LENS_MM + (distance_mm - LENS_MM) * (1 - LENS_MM / LENS_FOCAL_MM)
