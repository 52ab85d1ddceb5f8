import io
import os
import threading
from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocubench.calibration import steps
from ocubench.calibration.journal import Journal
from ocubench.calibration.photometers import ls100, open_photometer
from ocubench.calibration.photometers.base import BadReading
from ocubench.calibration.photometers.sheet import Sheet, write_sheet
from ocubench.calibration.photometers.typed import Typed
from ocubench.calibration.prompts import Prompts
from ocubench.errors import OcubenchError, UsageError
from ocubench.virtual.photometer import SpotMeter
from tests.calibration.delivered import Silent, calibrate, compensation_errors_log

RING = steps.RING[0]


class Typist(Silent):
    def __init__(self, *lines):
        super().__init__()
        self.lines = list(lines)

    def ask(self, prompt):
        return self.lines.pop(0)


def typed(text):
    return Typed(Typist(text)).read(RING, "", None)


def test_a_virtual_photometer_never_calibrates_a_real_unit(unit, as_if_real):
    instrument = unit()
    with pytest.raises(UsageError, match="never calibrates a real one"):
        open_photometer("virtual", instrument, Silent())
    assert not open_photometer(None, instrument, Silent()).virtual


@given(st.integers(0, 999), st.integers(0, 99), st.sampled_from(".,"))
def test_a_decimal_comma_is_a_decimal_point(whole, fraction, mark):
    assert typed(f"{whole}{mark}{fraction}") == float(f"{whole}.{fraction}")


@pytest.mark.parametrize(
    ("text", "named"),
    [("E0", "overload"), ("OL", "overload"), ("l2.5", "not a number"), ("", "not a number"), ("nan", "not a number"),
     ("1,500", "could be 1.5"), ("1 5", "not a number")],
)  # fmt: skip
def test_what_is_no_reading_is_named(text, named):
    with pytest.raises(BadReading, match=named):
        typed(text)


def test_the_step_s_range_settles_a_comma_before_three_digits():
    assert Typed(Typist("1,533")).read(steps.LED_SERIES["left_dim"][3], "", None) == 1.533
    assert Typed(Typist("1,030")).read(steps.TO_DISPLAY[0], "", None) == 1030


def test_typed_slips_cost_no_earlier_reading(released, unit, store):
    lines = [f"{value:g}".replace(".", ",") for value in released.evidence.readings.values()]
    lines[20:20] = ["1o2", "E0", "9999"]
    typist = Typist(*lines)
    made = calibrate(unit(), store, Typed(typist))
    assert made.evidence.readings == released.evidence.readings
    assert not typist.lines
    assert [word in said for word, said in zip(("1o2", "overload", "typo"), typist.said, strict=True)] == [True] * 3


def test_the_end_of_input_keeps_the_readings(unit, store, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("59,5\n59.6\n"))
    with pytest.raises(OcubenchError, match=r"input ended.* 2 readings are kept"):
        calibrate(unit(), store, Typed(Prompts(present=False)))
    assert list(Journal.open("7669727400000007", False, "meter", "", False).readings.values()) == [59.5, 59.6]


@pytest.fixture
def sheet(released, tmp_path):
    """Opens unit 7's readings file, after an edit to its text."""
    path = tmp_path / "readings.csv"
    write_sheet(path, released.unit_id, released.evidence.readings)
    clean = path.read_text(encoding="utf-8-sig")

    def edited(edit=str, prompts=None):
        path.write_text(edit(clean), encoding="utf-8")
        return Sheet(path, released.unit_id, prompts or Silent(), None)

    return edited


def two_columns(readings, separator, mark):
    return [f"{name}{separator}{f'{value:g}'.replace('.', mark)}" for name, value in readings.items()]


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", ",")])
def test_a_file_is_read_as_people_save_it(released, sheet, separator, mark):
    rows = [row.upper() for row in reversed(two_columns(released.evidence.readings, separator, mark))]
    opened = sheet(lambda text: "\r\n".join(["Bench 2", "", f"Step{separator}Reading", separator, *rows]))
    read = {name: opened.read(steps.Step(name, "", None, 0, 0), "", None) for name in opened.supplied}
    assert read == released.evidence.readings


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (lambda text: text.replace("0007", "0008"), "line 2: this is a reading of 'unit 7669727400000008'"),
        (lambda text: text.replace("ring_full", "ring_ful"), "line 22: there is no step 'ring_ful'"),
        (lambda text: text + "ring_full,,,1,\n", "ring_full has another reading on line 22"),
        (lambda text: "step,reading\nring_full,1,5\n", "3 cells under 2 headings"),
        (lambda text: text * 300, "over 1 MB"),
    ],
)
def test_a_wrong_file_is_refused(sheet, edit, named):
    with pytest.raises(OcubenchError, match=named):
        sheet(edit)


def with_cell(released, name, cell):
    readings = released.evidence.readings | {name: cell}
    return lambda text: "step;reading\n" + "\n".join(f"{step};{value}" for step, value in readings.items())


@pytest.mark.parametrize(
    ("cell", "named"),
    [("", "no reading for ring_full"), ("E0", "line 22: .*overload"), ("3x0", "line 22: .*not a number"),
     ("2970", "line 22: A typo")],
)  # fmt: skip
def test_a_bad_cell_is_named_by_its_line(released, sheet, unit, store, cell, named):
    with pytest.raises(OcubenchError, match=f"{named}.* 20 readings are kept"):
        calibrate(unit(), store, sheet(with_cell(released, "ring_full", cell)))


def test_a_corrected_file_outranks_the_readings_kept(released, sheet, unit, store):
    wrong = 1.05 * released.evidence.readings["ring_full"]
    with pytest.raises(OcubenchError, match="disagree"):
        calibrate(unit(), store, sheet(with_cell(released, "ring_full", wrong)))
    assert calibrate(unit(), store, sheet()).left == released.left


def test_someone_present_is_asked_for_a_bad_cell(released, sheet):
    typist = Typist("297,5")
    typist.present = True
    assert sheet(with_cell(released, "ring_half", "E0"), typist).read(RING, "", None) == 297.5
    assert "overload" in typist.said[0]


@pytest.fixture
def fake_ls100():
    """A meter on a pty. `reply(command)` gives its bytes."""
    pty = pytest.importorskip("pty")
    master, slave = pty.openpty()

    def serve(reply):
        with suppress(OSError), open(master, "r+b", buffering=0) as line:
            for command in line:
                assert command.endswith(b"\r\n")
                line.write(reply(command.strip().decode()))

    def start(reply):
        threading.Thread(target=serve, args=(reply,), daemon=True).start()
        return f"ls100:{os.ttyname(slave)}"

    yield start
    os.close(slave)


def test_an_ls100_calibrates_a_unit_through_an_overload_and_line_noise(fake_ls100, unit, store):
    instrument = unit()
    optics, commands, read = SpotMeter(instrument.bench), [], []
    mishaps = {1: b"ER00\r\n", 9: b"ER10\r\n", 30: b"O\xff00,CcPM 1\r\n"}

    def reply(command):
        commands.append(command)
        if len(commands) in mishaps or command == "MDS,04":
            return mishaps.get(len(commands), b"OK00\r\n")
        read.append(optics.luminance_cd_m2())
        return f"OK00,CcPM {read[-1]:8g}\r\n".encode()

    prompts = Silent()
    with closing(open_photometer(fake_ls100(reply), instrument, prompts)) as meter:
        aimed = meter.aimed
        meter.aimed = lambda aim: (optics.point_at(aim), aimed(aim))
        settings = meter._port.get_settings()
        made = calibrate(instrument, store, meter)
    assert [settings[name] for name in ("baudrate", "bytesize", "parity", "stopbits")] == [4800, 7, "E", 2]
    assert commands[:2] == ["MDS,04"] * 2 and set(commands[2:]) == {"MES"}
    assert read[0] > 50  # a dark first reading can end the link
    assert sum("overload" in said or "holds no reading" in said for said in prompts.said) == 2
    assert abs(compensation_errors_log(instrument, made, (0.6, 2.2))).max() < 0.01


@pytest.mark.parametrize(
    ("answer", "error", "named"),
    [
        (b"OK00\r\n", BadReading, "holds no reading"),
        (b"OK00,CcPM 1,5\r\n", BadReading, "holds no reading"),
        (b"OK12,CcPM 15\r\n", BadReading, "holds no reading"),
        (b"OK00,CfPM 15\r\n", OcubenchError, "foot-lamberts"),
        (b"ER19\r\n", BadReading, "overload"),
        (b"ER30\r\n", OcubenchError, "battery"),
        (b"OK00,CcPM 12", OcubenchError, "No whole reply"),
        (b"", OcubenchError, "F held down"),
    ],
)
def test_an_ls100_s_odd_reply_is_never_a_reading(fake_ls100, unit, monkeypatch, answer, error, named):
    monkeypatch.setattr(ls100, "TIMEOUT_S", 0.5)
    port = fake_ls100(lambda command: answer if command == "MES" else b"OK00\r\n")
    with closing(open_photometer(port, unit(), Silent())) as meter, pytest.raises(error, match=named):
        meter.read(RING, "", None)
