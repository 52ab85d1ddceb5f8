"""Pulse widths to the words that the PIO program plays: LED states in 5 bits, then how long they last."""

import struct

from ocubench_protocol import limits

WORDS_PER_PERIOD = 8
PHASE_BYTES = limits.PERIODS_PER_PHASE * WORDS_PER_PERIOD * 4
TABLE_BYTES = 2 * PHASE_BYTES
TABLE_WORDS = TABLE_BYTES // 4


def applied(widths_ticks: "tuple[int, ...]") -> "tuple[int, ...]":
    """The nearest widths that the drivers can make."""
    widths = tuple(
        0 if 2 * width < limits.MIN_PULSE_TICKS else min(max(width, limits.MIN_PULSE_TICKS), limits.MAX_PULSE_TICKS)
        for width in widths_ticks
    )
    if 2 * sum(1 for width in widths if width) >= WORDS_PER_PERIOD:
        raise ValueError("at most three LEDs in a phase")
    return widths


def period(widths_ticks: "tuple[int, ...]") -> bytes:
    """One carrier period, which ends dark. Pulses are centred in it, so a width does not shift the flicker's phase."""
    pulses = [((limits.PERIOD_TICKS - width) // 2, (limits.PERIOD_TICKS + width) // 2) for width in widths_ticks]
    edges = {edge for on, off in pulses if on < off for edge in (on, off)}
    # A period always has the same number of words. Those left over each hold one tick of its dark end.
    spare = limits.PERIOD_TICKS
    while len(edges) < WORDS_PER_PERIOD:
        edges.add(spare)
        spare -= 1
    words = b""
    start = 0
    for end in sorted(edges):
        lit = sum(1 << led for led, (on, off) in enumerate(pulses) if on <= start < off)
        # The program's own three instructions take the first tick.
        words += struct.pack("<I", lit | (end - start - 1) * limits.CYCLES_PER_TICK << 5)
        start = end
    return words
