from dataclasses import replace

import pytest

from ocubench.apparatus.screen.record import load_screen
from ocubench.definitions.contrast.result import ContrastResult
from ocubench.model.comparability import key_of, mismatch
from ocubench.model.names import setting_of
from ocubench.model.run import RunHeader

SIZE = ("--width-mm", 310, "--width-px", 1920)
KNOWN = ("--gamma", 2.2, "--white", 120)
WHO = ("--subject", "007", "--eye", "left", "--no-browser")


def test_a_screen_says_what_it_allows_and_keeps_its_calibration_at_another_distance(cli):
    near = cli("screen", "add", "Laptop", *SIZE, "--distance-cm", 50, *KNOWN).stdout
    assert "1.19 to 15 cycles/degree" in near and "sit 101 cm away" in near and "nearer than 59 cm" in near
    far = cli("screen", "add", "laptop", *SIZE, "--distance-cm", 101, "--json").json
    assert far["ready"] and far["frequency_range"] == pytest.approx([1.19, 30.95])
    assert len(cli("screen", "list", "--json").json) == 1
    mistyped = cli("screen", "add", "laptop", "--width-mm", 130, "--width-px", "2,560", "--distance-cm", 40, "--json")
    assert (mistyped.json["width_px"], mistyped.json["calibration"]) == (2560, far["calibration"])


def test_a_screens_file_may_be_edited_and_is_never_overwritten_unasked(cli, home):
    add = ("screen", "add", "my laptop", *SIZE, "--distance-cm", 100)
    assert '--port "screen://my laptop"' in cli(*add, *KNOWN).stdout
    path = home / "screens" / "my laptop.json"
    measured = path.read_text().replace("stated", "photometer")
    for encoding in ("utf-8-sig", "utf-16"):
        path.write_text(measured, encoding=encoding)
        assert cli("screen", "list", "--json").json[0]["ready"]
    assert "--overwrite" in cli(*add, *KNOWN, status=2).stderr

    path.write_text(measured.replace('"distance_cm": 100.0', '"distance_cm": 2'))
    assert "cannot be 2 cm" in cli("screen", "list").stderr
    assert "cannot be 2 cm" in cli("csf", *WHO, "--port", "screen://my%20laptop", status=1).stderr
    assert cli(*add, "--json").json["calibration"]["kind"] == "photometer"

    path.write_text(measured.replace('"gamma": 2.2', '"gamma": "2,2"'))
    listed = cli("screen", "list")
    assert "damaged (calibration.tone.gamma: " in listed.stderr and not listed.stdout

    path.write_text(measured[:-20])
    assert "damaged (line " in cli(*add, status=1).stderr and path.read_text() == measured[:-20]
    assert not cli(*add, "--overwrite", "--json").json["ready"]


def test_a_copy_of_a_screens_file_is_another_screen(cli, home):
    cli("screen", "add", "Laptop", *SIZE, "--distance-cm", 100, *KNOWN)
    original = home / "screens" / "laptop.json"
    before = original.read_text()
    original.with_stem("desk").write_text(before.replace('"distance_cm": 100.0', '"distance_cm": 150'))
    load_screen("desk").save()  # As a calibration does.
    assert original.read_text() == before
    assert [each["port"] for each in cli("screen", "list", "--json").json] == ["screen://desk", "screen://Laptop"]


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        ({"settings": {"distance_cm": 102}}, None),
        ({"settings": {"distance_cm": 40}}, "the distance from the screen (100 cm and 40 cm)"),
        ({"unit_id": "screen://Lab"}, None),
        ({"unit_id": "screen://tv"}, "screen (lab and tv)"),
    ],
)
def test_results_are_comparable_only_at_one_distance_and_on_one_screen_of_unknown_light(other, difference):
    where = {"apparatus": "screen", "unit_id": "screen://lab", "settings": {"distance_cm": 100}}
    header = RunHeader(
        subject="a", eye="left", test="csf", procedure="adaptive", procedure_version=1, seed=1, simulated=False, **where
    )
    assert str(mismatch(key_of(header), key_of(replace(header, **other)))) == str(difference)
    assert setting_of(header) == "screen lab at 100 cm"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("../x", *SIZE, "--distance-cm", 100), "cannot name a screen"),
        (("a", *SIZE, "--distance-cm", 1.5), "distance cannot be 1.5 cm"),
        (("a", *SIZE, "--distance-cm", "nan"), "distance cannot be nan"),
        (("a", *SIZE, "--distance-cm", 900), "Sit within"),
        (("a", "--width-mm", 31, "--width-px", 1920, "--distance-cm", 100), "width cannot be 31 mm"),
        (("a", "--width-mm", 1200, "--width-px", 1280, "--distance-cm", 40), "Sit at least 57 cm"),
        (("a", *SIZE, "--distance-cm", 100, "--gamma", 2.2), "both the gamma and the white"),
        (("a", *SIZE, "--distance-cm", 100, "--gamma", 22, "--white", 200), "gamma cannot be 22."),
    ],
)
def test_a_screen_that_cannot_be_is_refused(cli, arguments, words):
    assert words in cli("screen", "add", *arguments, status=2).stderr
    assert cli("screen", "list", "--json").json == []


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (("csf", *WHO, "--port", "screen://new"), 1, "not calibrated, so it measures nobody"),
        (("csf", *WHO, "--port", "screen://lba"), 1, "There is no screen lba. Known screens: lab, new."),
        (("csf", *WHO, "--port", "screen://lab", "--luminance", 90), 2, "from 3 to 60"),
        (("csf", *WHO, "--port", "screen://lab", "--luminance", 95), 2, "from 3 to 60"),
        (("csf", *WHO, "--port", "screen://lab", "--glare", 10), 2, "need the bench"),
        (("csf", *WHO, "--port", "screen://lab", "--record", "x"), 2, "a screen has none"),
        (("straylight", *WHO, "--port", "screen://lab"), 2, "need the bench"),
        (("glare", *WHO, "--port", "screen://lab"), 2, "need the bench"),
        (
            ("calibrate", "--port", "screen://lab", "--photometer", "probe"),
            2,
            "Give typed, ls100:PORT, spotread or eye",
        ),
    ],
)
def test_what_a_screen_cannot_do_is_refused_with_the_reason(cli, arguments, status, words):
    cli("screen", "add", "lab", *SIZE, "--distance-cm", 100, *KNOWN)
    cli("screen", "add", "new", *SIZE, "--distance-cm", 100)
    assert words in cli(*arguments, status=status).stderr


@pytest.mark.parametrize(
    ("tested", "said"), [((1.19, 17.98), []), ((1.19, 15.0), ["Above 15"]), ((2.2, 30.95), ["Below 2.2"])]
)
def test_a_result_says_which_part_of_its_curve_is_extrapolated(tested, said):
    result = ContrastResult({"acuity": 35.0, "peak_log_sensitivity": 2.0, "tested_frequencies": tested})
    assert [remark.partition(" cycles")[0] for remark in result.remarks(None, None) if "extrapolated" in remark] == said
