import subprocess
import sys

import pytest
from mpremote.transport_serial import SerialTransport

from ocubench import firmware_bundle
from ocubench.errors import OcubenchError
from ocubench.instrument import connect, flashing
from ocubench.measurement import Request, measure
from ocubench.store import Store
from tests.firmware.micropython_rig import MicroPythonRig, Scribe

EYE = "log_s=1.2&seed=3&reaction_ms=200"


@pytest.mark.parametrize("name", firmware_bundle.files())
def test_compiles_for_the_rp2350(name, tmp_path):
    (tmp_path / "module.py").write_bytes(firmware_bundle.files()[name])
    subprocess.run([sys.executable, "-m", "mpy_cross", "-march=armv7emsp", "module.py"], cwd=tmp_path, check=True)
    assert (tmp_path / "module.mpy").read_bytes()[:1] == b"M"


@pytest.mark.slow
@pytest.mark.parametrize(
    "asked", [{"test": "straylight"}, {"test": "csf", "trials": 10}, {"test": "csf", "task": "letters", "trials": 3}]
)
def test_micropython_measures_as_the_virtual_bench_does(program, asked):
    request, store = Request("a", "left", seed=5, **asked), Store(":memory:")
    with MicroPythonRig(program("micropython"), EYE) as rig, connect(rig.port) as instrument:
        behind_pty = measure(instrument, store, request, Scribe(rig))
    with connect(f"virtual://?{EYE}") as instrument:
        in_process = measure(instrument, store, request)
    assert rig.boots == 1
    assert behind_pty.status == "finished" and behind_pty.header.simulated
    assert behind_pty.result == in_process.result


@pytest.mark.parametrize("trials", [48, pytest.param(120, marks=pytest.mark.slow)])
def test_the_heap_stays_flat(program, trials):
    from tests.benchmarks.link import heap_over_trials

    heap_bytes = heap_over_trials(program("micropython"), trials=trials, samples=3)
    assert 0 < max(heap_bytes) < 150_000
    assert max(heap_bytes) - min(heap_bytes) < 1000


@pytest.mark.slow
def test_a_second_process_cannot_have_the_port(program):
    with MicroPythonRig(program("micropython")) as rig, connect(rig.port) as owner:
        second = subprocess.run(
            [sys.executable, "-m", "ocubench", "csf", "--subject", "a", "--eye", "left", "--port", rig.port],
            capture_output=True,
            text=True,
        )
        assert second.returncode == 1 and "another program is using it" in second.stderr
        assert owner.report().fault == 0


@pytest.mark.slow
def test_flash_a_new_board_that_holds_someones_program(program, cli):
    with MicroPythonRig(program("micropython"), installed=False) as rig:
        (rig.flash / "main.py").write_text("print('mine')")
        (rig.flash / "fw-notes").write_text("mine too")
        assert cli("flash", "--port", rig.port, "--json").json["firmware_version"] == firmware_bundle.version()
        assert (rig.flash / "main.py.before-ocubench").read_text() == "print('mine')"
        assert (rig.flash / "fw-notes").read_text() == "mine too"
        assert cli("doctor", "--port", rig.port, "--json").json["ok"]


@pytest.mark.slow
def test_an_interrupted_upgrade_leaves_the_old_firmware_and_can_be_finished(program, monkeypatch):
    with MicroPythonRig(program("micropython"), installed=False) as rig:
        with monkeypatch.context() as older:
            older.setattr(firmware_bundle, "version", lambda: "0.0.9+old")
            before = flashing.flash(rig.port)
        record = (rig.flash / "calibration-1").read_bytes()

        boots = []

        def interrupt(share):
            if share > 0.5:
                boots.append(rig.boots)
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            flashing.flash(rig.port, interrupt)
        rig.await_boot(boots[0] + 1)
        with pytest.raises(OcubenchError, match=r"has firmware 0\.0\.9\+old"):
            connect(rig.port)

        after = flashing.flash(rig.port)
        assert (after.unit_id, after.firmware_version) == (before.unit_id, firmware_bundle.version())
        assert (rig.flash / "calibration-1").read_bytes() == record
        assert len(list(rig.flash.glob("fw-*"))) == 1


def test_a_file_that_lands_wrong_is_never_booted(program, monkeypatch):
    write = SerialTransport.fs_writefile
    monkeypatch.setattr(SerialTransport, "fs_writefile", lambda self, path, data, **_: write(self, path, data[:-1]))
    with MicroPythonRig(program("micropython"), installed=False) as rig:
        with pytest.raises(OcubenchError, match="read back wrong"):
            flashing.flash(rig.port)
        assert not (rig.flash / "main.py").exists()
