"""Whatever fails, the light ends."""

import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocubench.errors import OcubenchError
from ocubench.instrument import connect
from ocubench.instrument.errors import Faulted
from ocubench.optics.flicker import RING_ALONE
from ocubench_firmware import pins
from ocubench_protocol import codec
from ocubench_protocol.codes import Fault, State
from tests.bench import arm_flicker, until_ended, until_showing


@pytest.fixture
def lit():
    with connect("virtual://?subject=none") as instrument:
        arm_flicker(instrument, duration_ms=2000)
        until_showing(instrument)
        assert instrument.bench.board.light.mean_cd_m2[0] > 100
        yield instrument


def freeze(board):
    board.frozen_until_s = 1e9


@pytest.mark.parametrize(
    ("mishap", "dark_within_s"),
    [
        (lambda board: None, 0.36),  # the host is killed
        (lambda board: board.usb.host_write(codec.encode("POLL", 1, {"wait_ms": 0})[:8]), 0.36),  # in mid-frame
        (lambda board: board.usb.unplug(), 0.36),
        (lambda board: board.interrupt(MemoryError()), 0.005),
        (lambda board: board.usb.host_write(b"\x03"), 0.36),
        (freeze, 0.41),
    ],
)
def test_the_ring_goes_dark(lit, mishap, dark_within_s):
    mishap(lit.bench.board)
    lit.bench.sleep(dark_within_s)
    assert lit.bench.board.light is None


def test_a_steady_ring_goes_dark_when_the_host_dies_inside_a_frame():
    with connect("virtual://?subject=none") as instrument:
        instrument.lamp(RING_ALONE)
        instrument.wire.write(b"\n@cut")
        instrument.bench.sleep(0.41)
        assert instrument.bench.board.light is None


def test_without_python_or_watchdog_the_table_still_ends_dark(lit):
    board = lit.bench.board
    board.watchdog_start(10**9)
    freeze(board)
    lit.bench.sleep(1.9)
    assert board.light is not None
    lit.bench.sleep(0.11)
    assert board.light is None


def test_ctrl_c_counts_only_once_the_host_has_fallen_silent(lit):
    boot_id = lit.identity.boot_id
    lit.wire.write(b"\x03")
    assert lit.wait(500).state == State.SHOWING
    lit.bench.sleep(0.7)
    lit.wire.write(b"\x03")
    assert lit.with_reconnect(lit.report).boot_id != boot_id


@pytest.mark.parametrize("ahead", [-3, 100, 20_000, 50_000])
def test_a_late_request_of_an_earlier_session_lights_nothing_and_the_session_goes_on(ahead):
    with connect("virtual://?subject=none") as instrument:
        lamp = {"duration_ms": 1000, "ticks": RING_ALONE, "expected_counts": 0}
        instrument.wire.write(codec.encode("LAMP", (instrument.report().sequence + ahead) % codec.SEQUENCES, lamp))
        assert instrument.wait(100).fault == 0 and instrument.bench.board.light is None


def test_after_a_late_hello_of_an_earlier_session_the_host_reconnects_at_once(lit):
    lit.wire.write(codec.encode("HELLO", (lit.report().sequence + 100) % codec.SEQUENCES, {"nonce": 1}))
    boot_id, began_s = lit.identity.boot_id, lit.bench.monotonic()
    assert lit.with_reconnect(lit.report).boot_id == boot_id and lit.bench.monotonic() - began_s < 0.3


def test_a_held_answer_outlasts_a_host_that_dies_in_mid_frame_and_a_long_frame_after_that():
    with connect("virtual://?seed=1") as instrument:
        arm_flicker(instrument)
        held = until_ended(instrument)
        instrument.wire.write(codec.encode("DARK", 0, {})[:-3])
        instrument.bench.sleep(1)
        image = np.random.default_rng(0).bytes(2000)
        instrument.link.request("UPLOAD", address=0, size=len(image), crc=zlib.crc32(image), zlib=zlib.compress(image))
        after = instrument.report()
    assert (after.boot_id, after.trial_id, after.state) == (held.boot_id, held.trial_id, held.state)


def test_a_fault_latches_until_it_is_cleared(lit):
    lit.bench.sleep(0.4)
    report = lit.report()
    assert (report.state, report.fault) == (State.INTERRUPTED, Fault.HEARTBEAT)
    with pytest.raises(OcubenchError, match="fell silent"):
        lit.lamp(RING_ALONE)
    lit.clear(Fault.HEARTBEAT)
    lit.lamp(RING_ALONE)
    assert lit.bench.board.light is not None


def test_steady_lights_have_deadlines_too():
    with connect("virtual://?subject=none") as instrument:
        board = instrument.bench.board
        instrument.background(64, (180, 180, 180))
        instrument.link.request("LAMP", duration_ms=500, ticks=RING_ALONE, expected_counts=0)
        instrument.wait(600)
        assert (board.light, board.display.backlight_duty) == (None, 64)
        instrument.bench.sleep(5.1)
        assert board.display.backlight_duty == 0


def test_a_ring_stuck_on_is_cut_off_at_its_supply(lit):
    lit.bench.board.shorted_pins.add(pins.RING)
    lit.bench.board.relight()
    report = until_ended(lit)
    assert (report.state, report.fault, lit.bench.board.light) == (State.INTERRUPTED, Fault.LIGHT_MISMATCH, None)


def test_light_while_dark_is_a_fault_that_a_new_session_does_not_clear():
    with connect("virtual://?subject=none") as instrument:
        instrument.bench.board.shorted_pins |= {pins.RING, pins.LED_SUPPLY}
        instrument.bench.board.relight()
        instrument.bench.sleep(0.4)
        instrument.recover()
        with pytest.raises(Faulted, match="sees light while its LEDs are off"):
            instrument.begin()


def test_a_dead_ring_is_never_answered():
    with connect("virtual://?dead=ring") as instrument:
        arm_flicker(instrument)
        until_showing(instrument)
        instrument.bench.hands.press("left", 0.16)
        report = until_ended(instrument)
        assert (report.state, report.fault) == (State.INTERRUPTED, Fault.LIGHT_MISMATCH)


@pytest.mark.parametrize("cable", ["open", "shorted"])
def test_no_light_without_the_monitor(lit, cable):
    board, started_s = lit.bench.board, lit.bench.monotonic()
    board.monitor.connected, board.i2c_stuck = cable != "open", cable == "shorted"
    assert until_ended(lit).fault == Fault.MONITOR
    assert board.light is None and lit.bench.monotonic() - started_s < 0.3


@given(
    st.lists(st.binary(max_size=40) | st.sampled_from([b"@", b"\n", b"AT+CGMI\r", b"@" + b"A" * 9000])), st.booleans()
)
def test_arbitrary_bytes_switch_nothing_on(chunks, with_interrupts):
    with connect("virtual://?subject=none") as instrument:
        board, lit, boot_id = instrument.bench.board, [], instrument.identity.boot_id
        board.on_light = lambda: lit.append(True)
        noise = b"".join(chunks[:8])
        instrument.wire.write(noise if with_interrupts else noise.replace(b"\x03", b""))
        instrument.with_reconnect(instrument.report)
        assert not lit and not board.display.backlight_duty
        assert with_interrupts or len(noise) > 30_000 or instrument.identity.boot_id == boot_id


def test_intact_frames_of_nonsense_never_crash_the_board():
    from ocubench_protocol.messages import KINDS

    rng = np.random.default_rng(1)
    with connect("virtual://?subject=none") as instrument:
        boot_id, refused = instrument.identity.boot_id, 0
        for kind in rng.choice([kind for kind in KINDS if kind.reply and kind.name != "HELLO"], 400):
            fields = {kind.blob: rng.bytes(20)}
            for field in kind.fields:
                values = rng.choice([field.low, field.high, rng.integers(field.low, field.high)], field.count).tolist()
                fields[field.name] = values if field.count > 1 else values[0]
            try:
                instrument.link.request(kind.name, **fields)
            except OcubenchError:
                refused += 1
            if (report := instrument.report(20)).trial_id:
                instrument.release(report.trial_id)
        assert 0 < refused < 400 and instrument.report().boot_id == boot_id
