"""The schematics' netlists against the firmware's pins, the parts' ratings and the parts list."""

import re
import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.circuit import drive
from hardware.circuit.netlist import CABLES, GPIO, GROUND, CircuitError, read_circuit
from hardware.parts_list import parts_list
from tests.hardware.circuits import CIRCUIT, EXPORTS, edited, part, rewired, without

CHANNELS = drive.channels(CIRCUIT)
LOGIC = CIRCUIT.pico.net("3V3")


def reaches(pin):
    """The net of a firmware pin, and those that one series resistor of up to 1 kΩ leads to."""
    net = CIRCUIT.gpio_net(pin)
    return {net} | {resistor.other_net(net) for resistor in CIRCUIT.on(net, "R") if resistor.quantity <= 1000}


def pulled_to(pin):
    net = CIRCUIT.gpio_net(pin)
    return {resistor.other_net(net) for resistor in CIRCUIT.on(net, "R") if resistor.quantity > 1000}


def watts(resistor):
    return {"0805": 0.125, "1206": 0.25, "2512": 1.0}[re.search(r":R_(\d+)_", resistor.footprint)[1]]


def test_the_picos_wired_pads_are_the_firmwares_pins():
    # Each fifth pad of a side, from the third on, is ground.
    pads = [pad for pad in range(1, 30) if pad % 5 != 3]
    wired = {int(number): pad.net for number, pad in CIRCUIT.pico.pads.items() if pad.name.startswith("GPIO")}
    assert wired == {pads[gpio]: f"/{name}" for name, gpio in GPIO.items()}


def test_each_led_pin_lights_its_own_leds():
    # The filter covers the second LED of each half field.
    assert {pin: sorted(led.ref for led in channel.leds) for pin, channel in CHANNELS.items()} == {
        "RING": [f"D{number}" for number in range(201, 213)],
        "LEFT_BRIGHT": ["D301"],
        "LEFT_DIM": ["D302"],
        "RIGHT_BRIGHT": ["D401"],
        "RIGHT_DIM": ["D402"],
    }


@pytest.mark.parametrize("sensor", ["monitor", "probe"])
def test_each_sensor_is_on_its_own_bus_at_address_0x44(sensor):
    (chip,) = (each for each in CIRCUIT.assembly(sensor) if each.symbol == "OPT4001")
    data, clock = (f"{sensor.upper()}_{line}" for line in ("SDA", "SCL"))
    nets = {"1": LOGIC, "2": GROUND, "4": GROUND, "5": CIRCUIT.gpio_net(clock), "8": CIRCUIT.gpio_net(data)}
    assert {number: pad.net for number, pad in chip.pads.items()} == nets
    assert pulled_to(data) == pulled_to(clock) == {LOGIC}


@pytest.mark.parametrize(("pin", "contact"), [("BUTTON_LEFT", "T"), ("BUTTON_RIGHT", "R")])
def test_a_button_pulls_its_pin_low(pin, contact):
    (jack,) = (each for each in CIRCUIT if each.value == "BUTTONS")
    assert jack.pads[contact].net in reaches(pin)
    assert (jack.pads["S"].net, pulled_to(pin)) == (GROUND, {LOGIC})


def test_the_display_has_its_signals_in_either_socket():
    first, second = ({int(number): pad.net for number, pad in each.pads.items()} for each in CIRCUIT.display_sockets)
    for number, line in {3: "SCK", 4: "MISO", 5: "MOSI", 6: "CS", 8: "PD"}.items():
        assert first[number] in reaches(f"DISPLAY_{line}")
    assert (first[1], first[17]) == (LOGIC, first[18])
    assert second == {21 - number: net for number, net in first.items()}
    # The module joins its pins 2, 19 and 20, so the build guide's test finds a short in the wrong socket only.
    assert {first[2], first[19], first[20]} == {GROUND}
    assert {second[2], second[19], second[20]} == {GROUND, LOGIC}


def test_no_two_plugs_at_the_main_board_are_alike_and_a_sensors_fits_no_leds_header():
    pins_of = {cable: CIRCUIT.headers(cable)[0].header_pins for cable in CABLES}
    assert len(set(pins_of.values())) == len(pins_of)
    assert min(pins_of["monitor"], pins_of["probe"]) > max(pins_of["ring"], pins_of["left"], pins_of["right"])


@pytest.mark.parametrize("pin", CHANNELS)
def test_the_resistors_give_the_designed_luminance(pin):
    source, driven = CHANNELS[pin].source, CHANNELS[pin].drive
    assert driven.leds == source.leds
    assert driven.total_ma * source.cd_m2_per_ma == pytest.approx(source.wanted_cd_m2, rel=0.05)


@pytest.mark.parametrize("pin", CHANNELS)
def test_no_single_fault_overloads_another_part(pin):
    channel = CHANNELS[pin]
    for driven in (channel.drive, *channel.drive.faults.values()):
        amps = driven.total_ma / 1000
        assert amps**2 * driven.limit_ohms < watts(channel.limit)
        assert (amps / driven.leds) ** 2 * driven.ballast_ohms < min(map(watts, channel.ballasts))
        assert driven.total_ma / driven.leds < drive.LED_MAX_MA


def test_each_fuse_has_a_fifth_of_its_rating_to_spare_for_a_warm_box():
    loads = drive.fuse_loads(CIRCUIT).values()
    assert len({branch.fuse_ref for branch, _ in loads}) == 2
    assert all(amps < 0.8 * branch.fuse.hold_a for branch, amps in loads)


def test_each_resistors_part_number_has_its_value_and_size():
    for resistor in (each for each in CIRCUIT if each.prefix == "R"):
        size, code = re.fullmatch(r"RC(\d{4})F[RK]-07(\w+)L", resistor.part_number).groups()
        assert replace(resistor, value=code).quantity == pytest.approx(resistor.quantity), resistor.ref
        assert f":R_{size}_" in resistor.footprint, resistor.ref


def test_parts_with_one_part_number_are_alike():
    kinds = {(each.part_number, each.footprint, each.description, each.maker, each.usd) for each in CIRCUIT}
    assert len(kinds) == len({each.part_number for each in CIRCUIT})
    capacitors = {(each.part_number, each.quantity) for each in CIRCUIT if each.prefix == "C"}
    assert len(capacitors) == len(dict(capacitors))


def test_the_parts_list_has_every_part_once_and_meets_the_budget():
    lines = parts_list(CIRCUIT)
    assert sorted(ref for line in lines for ref in line.references.split()) == sorted(each.ref for each in CIRCUIT)
    # USD 425 for the unit and 23 for its probe. Raise this only on purpose.
    assert sum(line.usd for line in lines) < 450


@given(st.integers(1, 999), st.integers(0, 9), st.sampled_from([("R", 1), ("k", 1e3), ("n", 1e-9), ("µ", 1e-6)]))
def test_a_value_reads_the_same_however_it_is_written(whole, tenths, multiplier):
    letter, scale = multiplier
    for value in (f"{whole}.{tenths}{letter}", f"{whole}{letter}{tenths}", f"{whole}.{tenths} {letter}F"):
        assert replace(part("R106"), value=value).quantity == pytest.approx((whole + tenths / 10) * scale)


@pytest.mark.parametrize(
    ("circuit", "complaint"),
    [
        (edited("R106", value="4,7k"), "R106 has the value '4,7k'"),
        (edited("R106", value="1.5k2"), "R106 has the value '1.5k2'"),
        (edited("R205", value="820"), "RING must switch the cathodes of LEDs that have equal ballast"),
        (rewired("D302", {"1": part("D302").net("A"), "2": part("D302").net("K")}), "LEFT_DIM must switch the cath"),
        (without("R106"), "one limit resistor for RING, and found none"),
        (rewired("R109", {"1": "+8V"}), r"one MOSFET that feeds \+8V"),
        (rewired("J106", {"17": "+5V", "18": "+5V"}), r"one MOSFET that feeds \+5V"),
        (rewired("U101", {"1": part("U102").net("IN")}), "one regulator behind F101, and found U101, U102"),
        (edited("F101", part_number="MF-MSMF110-2"), "Add its ratings"),
    ],
)
def test_a_circuit_that_the_calculations_do_not_cover_is_refused(circuit, complaint):
    with pytest.raises(CircuitError, match=complaint):
        drive.fuse_loads(circuit)


def read_with(folder, old, new):
    for netlist in EXPORTS.glob("*.xml"):
        shutil.copy(netlist, folder)
    text = (folder / "left-netlist.xml").read_text(encoding="utf-8")
    assert old in text
    (folder / "left-netlist.xml").write_text(text.replace(old, new, 1), encoding="utf-8")
    return read_circuit(folder)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('<field name="MPN">', '<field name="Part">', "D301 needs these fields in its symbol: MPN"),
        ('<comp ref="D301">', '<comp ref="R?"/><comp ref="D301">', r"R\? has no number"),
        ('"USD">0.15', '"USD">$0.15', "D301 has '.0.15' in its USD field"),
        ('ref="J301" pin="4"', 'ref="J301" pin="5"', "J103 and J301 share a cable"),
    ],
)
def test_a_netlist_that_cannot_be_ordered_or_plugged_in_is_refused(tmp_path, old, new, complaint):
    with pytest.raises(CircuitError, match=complaint):
        read_with(tmp_path, old, new)


def test_a_part_marked_do_not_populate_is_left_out(tmp_path):
    assert read_with(tmp_path, '<comp ref="D301">', '<comp ref="D301"><property name="dnp"/>') == without("D301")
