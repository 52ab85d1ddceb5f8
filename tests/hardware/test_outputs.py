import os
import shutil
import subprocess
import sys

import pytest

from hardware.__main__ import regenerate
from hardware.optics import traced
from hardware.outputs import CHECKOUT

PAGES = ("hardware.md", "build-guide.md", "light-safety.md")


@pytest.fixture
def copy(tmp_path):
    folder = tmp_path / "copy"
    shutil.copytree(CHECKOUT / "hardware", folder / "hardware", ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "docs").mkdir()
    for page in PAGES:
        shutil.copy(CHECKOUT / "docs" / page, folder / "docs")
    (folder / traced.PATH).parent.mkdir(parents=True)
    shutil.copy(CHECKOUT / traced.PATH, folder / traced.PATH)
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def check(folder):
    """With no PATH, since checking needs no other program."""
    command = [sys.executable, "-B", "-m", "hardware", "--check"]
    return subprocess.run(command, cwd=folder, env=os.environ | {"PATH": ""}, capture_output=True, text=True)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_the_committed_files_are_current_in_any_folder_and_checking_leaves_nothing(copy):
    before = contents(copy)
    done = check(copy)
    assert (done.returncode, done.stderr) == (0, "")
    assert contents(copy) == before


@pytest.mark.slow
def test_a_changed_source_makes_all_that_follows_from_it_stale(copy):
    edit(copy / "hardware/optics/layout.py", "SHEET_MM = 6.0", "SHEET_MM = 6.0\nRING_MM = 300.0")
    before = contents(copy)
    done = check(copy)
    assert done.returncode == 1
    for name in ("optics.svg", "enclosure.png", "ring-box.stl", "ring-mask.dxf", "traced_builds.json", "hardware.md"):
        assert name in done.stderr
    assert "boards/" not in done.stderr
    assert contents(copy) == before


def test_a_board_edited_in_kicad_makes_its_archive_stale(copy):
    edit(copy / "hardware/boards/left/left.kicad_pcb", "(width 0.25)", "(width 0.3)")
    with pytest.raises(SystemExit, match=r"Stale: \S+left-gerbers.zip, \S+left.png\. "):
        regenerate(copy, check=True)


def test_kicads_autosaved_sheet_makes_nothing_stale(copy):
    shutil.copy(copy / "hardware/boards/left/left.kicad_sch", copy / "hardware/boards/left/_autosave-left.kicad_sch")
    regenerate(copy, check=True)


@pytest.mark.slow
def test_an_edited_schematic_is_kept_and_reaches_the_parts_the_simulation_and_the_safety_table(copy, program):
    program("kicad-cli")
    program("ngspice")
    edit(copy / "hardware/boards/left/left.kicad_sch", '"Value" "110"', '"Value" "47"')
    before = contents(copy)
    with pytest.raises(SystemExit, match=r"Stale: \S+left-netlist.xml, \S+left-schematic.pdf\. "):
        regenerate(copy, check=True)
    regenerate(copy, check=False)
    changed = {path.name for path, content in before.items() if path.read_bytes() != content}
    assert changed >= {"left-parts.csv", "simulation.json", "hardware.md", "light-safety.md"}
    assert not any(".kicad_" in name for name in changed)


@pytest.mark.slow
def test_regenerating_restores_edited_and_missing_files(copy, program):
    program("ngspice")
    generated = copy / "hardware/generated"
    exact = {path: path.read_bytes() for path in (generated / "parts.csv", copy / "docs/light-safety.md")}
    edit(generated / "parts.csv", "BSS138", "2N7002")
    edit(copy / "docs/light-safety.md", "Limit resistor shorted", "Nothing")
    for name in ("optics.svg", "simulation.json"):
        (generated / name).unlink()
    with pytest.raises(SystemExit, match=r"optics\.svg.*parts\.csv.*python -m hardware"):
        regenerate(copy, check=True)
    regenerate(copy, check=False)
    regenerate(copy, check=True)
    assert {path: path.read_bytes() for path in exact} == exact
