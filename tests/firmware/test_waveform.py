"""The flicker as the pins carry it: on an emulator that is not ours, and on the bench's model."""

from collections import deque
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pioemu import State, emulate

from ocubench.instrument import connect
from ocubench.virtual.chips import pio
from ocubench.virtual.subject.scatter import field_veil_share
from ocubench_firmware.drivers import waveform
from ocubench_protocol import limits
from tests.bench import arm_flicker, until_showing


def loaded(left, right):
    """The program and the words that the firmware gives the PIO for this trial."""
    with connect("virtual://?subject=none") as instrument:
        board, seen = instrument.bench.board, {}
        board.pio_init = lambda *arguments, real=board.pio_init: (seen.update(pio=arguments), real(*arguments))
        board.dma_start = lambda *arguments, real=board.dma_start: (seen.update(dma=arguments), real(*arguments))
        arm_flicker(instrument, left=left, right=right)
        until_showing(instrument)
        return pio.Program(**seen["pio"][0]), np.frombuffer(bytes(seen["dma"][0]), "<u4")


def emulated(program, words):
    """(pins, cycles) for each stretch, with the FIFO kept full as the DMA would."""
    end = 0xFFFF_FFE0 | 31  # a marker word, so that the last stretch has an end
    start = State(transmit_fifo=deque([*map(int, words), end]), pin_directions=31)
    steps = emulate(
        program.opcodes,
        stop_when=lambda opcode, state: state.pin_values == 31,
        initial_state=start,
        auto_pull=True,
        pull_threshold=program.pull_bits,
        shift_osr_right=program.shift_right,
        out_count=program.out_count,
    )
    pins = [after.pin_values for _, after in steps][1:-1]  # the first cycle only fills the shift register
    return [(state, len(list(cycles))) for state, cycles in groupby(pins)]


def modelled(program, words):
    played = pio.play(program, limits.CLOCK_HZ, words, len(words))
    stretches = groupby(zip(played.states.tolist(), played.cycles.tolist(), strict=True), key=lambda pair: pair[0])
    return [(state, sum(cycles for _, cycles in pairs)) for state, pairs in stretches]


def test_the_program_is_what_micropythons_assembler_makes():
    assert loaded(40, 0)[0].opcodes == [0b011_00000_000_00101, 0b011_00000_001_11011, 0b000_00000_010_00010]


@pytest.mark.slow
def test_the_model_agrees_with_the_emulator_across_the_change_of_phase():
    program, words = loaded(300, 20)
    around = words[1024 - 8 : 1024 + 8]
    assert emulated(program, around) == modelled(program, around)
    assert sum(cycles for _, cycles in modelled(program, around)) == 2 * 3 * limits.PERIOD_TICKS


def test_the_model_agrees_with_the_emulator_over_a_whole_cycle():
    program, words = loaded(0, 40)
    brief = words & 31 | words >> 5 >> 9 << 5  # every word, with its delay cut so that the emulator can get through
    assert emulated(program, brief) == modelled(program, brief)


@given(st.lists(st.integers(0, limits.PERIOD_TICKS), min_size=3, max_size=3), st.permutations(range(5)))
def test_each_period_has_the_applied_widths_and_ends_dark(widths, order):
    asked = tuple([*widths, 0, 0][place] for place in order)
    applied = waveform.applied(asked)
    words = np.frombuffer(waveform.period(applied), "<u4").astype(int)
    ticks = (words >> 5) // 3 + 1
    assert [int(ticks @ (words >> led & 1)) for led in range(5)] == list(applied)
    assert (len(words), ticks.sum(), words[-1] & 31) == (8, limits.PERIOD_TICKS, 0)
    assert all(width == 0 or width >= limits.MIN_PULSE_TICKS for width in applied)


@pytest.mark.parametrize("other_share", [0, 0.5, 0.98])
def test_rate_phase_and_balance_over_the_whole_range(other_share):
    with connect("virtual://?subject=none") as instrument:
        board = instrument.bench.board
        for trial_id, compensation in enumerate(np.geomspace(1.5, 1000, 25), 1):
            asked = (compensation, other_share * compensation)[:: 1 if trial_id % 2 else -1]
            arm_flicker(instrument, trial_id, *asked)
            until_showing(instrument)
            ring, *halves = board.light.flicker_cd_m2()
            assert 1 / board.light.turn_s == pytest.approx(8, rel=0.001)
            assert board.light.mean_cd_m2[1] == pytest.approx(board.light.mean_cd_m2[2], rel=0.01)
            per_s = ring * field_veil_share((5.0, 10.0), 1.6)
            for half, wanted in zip(halves, asked, strict=True):
                assert abs(half / per_s) == pytest.approx(wanted, rel=0.005, abs=0.01)
                if wanted:
                    assert abs(np.angle(-half / ring)) / (2 * np.pi * 8) < 0.1e-3
            instrument.release(trial_id)
