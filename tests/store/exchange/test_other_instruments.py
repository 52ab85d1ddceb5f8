"""Other instruments' curves and trials, as they were saved."""

import csv
import math
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ocubench.store.exchange import Hints, export_csv, open_data

CASES = Path(__file__).with_name("cases")
OTHER = ("--instrument", "Chart")
TRIALS = ("--alternatives", 2, "--column", "level=contrast")
CURVE = {1: 2.0, 1.5: 2.0, 6: 1.4, 18: -0.2}
# A trapezoid, and then a triangle up to where the line meets 0.
AREA = 1.7 * math.log10(4) + 0.7 * math.log10(3) * 1.4 / 1.6
CELLS = {
    "date": "2025-03-03",
    "age_years": "61.0",
    "lens": "implant",
    "condition": "dim",
    "correction": "+1.25",
    "acuity_logmar": "0.3",
    "diagnosis": "AMD",
    "luminance_cd_m2": "85.0",
    "glare_lux": "4.0",
    "seed": "3",
    "log_s": "1.19",
    "esd": "0.04",
    "sd": "0.05",
    "q": "1.4",
    "aulcsf": "1.31",
    "hwci": "0.1",
    "acuity_cpd": "41.5",
    "aulcsf_low_band": "0.4",
    "peak_frequency_cpd": "2.5",
    "peak_log_sensitivity": "1.9",
    "task": "letters",
    "log_sensitivity_3_cpd": "1.62",
    "log_sensitivity_0_5_cpd": "1.2",
    "measured_loss": "0.3",
    "trials": "25",
    "unit_id": "Q7",
    "procedure": "published",
    "procedure_version": "4",
    "reason": "tired",
    "status": "finished",
    "apparatus": "wall",
    "host_version": "9",
    "stop_reason": "done",
    "trial": "1",
    "reaction_ms": "400.0",
    "exclusion": "dilated",
    "firmware_version": "2.1",
    "local_date": "2025-03-04",
    "visit_id": "2",
    "part_of": "x",
}


def write(name, rows):
    Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return name


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sets(st.sampled_from(sorted(CELLS))), st.sampled_from(["log_s", "aulcsf"]))
def test_whatever_is_understood_is_stored_and_the_rest_is_named(tmp_path, chosen, measure):
    cells = {"subject": "P1", "eye": "left"} | {name: CELLS[name] for name in sorted({*chosen, measure})}
    with open_data(write(tmp_path / "in.csv", [cells, cells.values()]), hints=Hints("Chart")) as staged:
        export_csv(staged, tmp_path / "out.csv", overwrite=True)
        understood, named, issued = staged.understood, staged.ignored_columns, [x.as_dict() for x in staged.runs()]
    assert sorted([*understood, *named]) == sorted(cells)
    exported = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    for name in understood:
        column = {"date": "local_date"}.get(name, name)
        assert cells[name] in [str(row.get(column)).removeprefix("'") for row in (*exported, *issued)], name


def test_a_logs_sensitivities_and_acuity_are_kept_exported_and_analysed(cli):
    cli("import", CASES / "curve_columns.csv", *OTHER)
    cli("export", "runs.csv")
    cli("import", "runs.csv", "--store", "copy")
    [run] = cli("runs", "--store", "copy", "--json").json
    assert (run["aulcsf"], run["acuity"], run["log_sensitivity"]) == (1.31, 21.5, {"3": 1.62, "6": 1.27})
    cli("analyze", "dataset", "-o", "analysis")
    [row] = csv.DictReader(next(Path("analysis").glob("data*.csv")).read_text(encoding="utf-8-sig").splitlines())
    assert {"1.62", "1.27", "21.5"} <= set(row.values())
    cli("report")


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        ("logCS", lambda x: x),
        ("Sensitivity", lambda x: 10**x),
        ("CS", lambda x: x),
        ("threshold", lambda x: min(10**-x, 1)),
        ("threshold (%)", lambda x: 100 * min(10**-x, 1)),
    ],
)
@pytest.mark.parametrize("wide", [False, True])
def test_a_table_by_frequency_is_a_curve(cli, heading, value, wide):
    curve = CURVE | {18: 0.0} if "threshold" in heading else CURVE
    points = [(f"{frequency:g}", f"{value(log_s):.9f}") for frequency, log_s in curve.items()]
    long = [("subject", "SpatialFreq", heading), *((who, *point) for point in points for who in "AB")]
    across = [
        ("subject", *(f"{heading} {cpd} cpd" for cpd, _ in points)),
        *((who, *dict(points).values()) for who in "AB"),
    ]
    assert (
        cli("import", write("curves.csv", across if wide else long), *OTHER, "--set", "eye=both", "--json").json[
            "added"
        ]
        == 2
    )
    area = AREA + ("threshold" in heading) * 0.7 * math.log10(3) * 0.2 / 1.6
    for run in cli("runs", "--json").json:
        assert (run["reliable"], run["aulcsf"]) == (True, pytest.approx(area, abs=1e-4))
        assert run["log_sensitivity"] == pytest.approx({"1": 2.0, "1.5": 2.0, "6": 1.4, "18": 0.0})


def test_a_curve_that_does_not_cover_the_band_is_kept_without_an_aulcsf(cli):
    cli("import", write("curves.csv", [("subject", "eye", 0.5, 2, 8), ("A", "OD", 40, 100, 10)]), *OTHER)
    cli("export", "runs.csv")
    cli("import", "runs.csv", "--store", "copy")
    [run] = cli("runs", "--store", "copy", "--json").json
    assert (run["aulcsf"], run["log_sensitivity"]["2"]) == (None, 2.0) and "has no AULCSF" in cli("runs").stdout
    cli("report")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([("sf", "cs"), (2, 0.01), (4, 0.02)], "may be a threshold"),
        ([("sf", "cs"), (2, 100), (2, 80)], "comes twice"),
        ([("sf", "logCS"), (2, 100), (4, 80)], "no eye has"),
        ([("sf", "threshold"), (2, 1.5), (4, 2)], "from 0 to 1"),
    ],
)
def test_a_curve_in_doubt_is_refused(cli, rows, words):
    constants = ("--set", "subject=A", "--set", "eye=OD")
    assert words in cli("import", write("curve.csv", rows), *OTHER, *constants, status=1).stderr


def test_a_row_with_both_tests_gives_two_results_and_numbered_repeats_are_no_curve(cli):
    rows = [("subject", "eye", "log_s", "aulcsf", 1, 2, 3), ("A", "OD", 1.2, 1.1, 1.19, 1.2, 1.21)]
    assert cli("import", write("log.csv", rows), *OTHER, "--json").json["ignored_columns"] == ["1", "2", "3"]
    assert sorted(run["test"] for run in cli("runs", "--json").json) == ["csf", "straylight"]


def test_a_row_of_means_is_no_subject(cli):
    rows = [("subject", "OD log s", "OS log s"), ("A", 1.2, 1.1), ("B", 1.4, 1.3), ("Mean", 1.3, 1.2)]
    found = cli("import", write("log.csv", rows), *OTHER, "--json").json
    assert (found["added"], found["notes"]) == (4, ["Line 4, 'Mean', is no subject, and was left out."])


def test_a_missing_column_is_named_with_the_option_that_gives_it(cli):
    assert "--set eye=both" in cli("import", CASES / "no_eye.csv", *TRIALS, status=1).stderr
    shown = cli("import", CASES / "no_eye.csv", *TRIALS, "--set", "eye=both", "--dry-run").stdout
    assert "as they were read" in shown and ["Z9", "both"] in [line.split()[:2] for line in shown.splitlines()]
    assert cli("runs", "--json").json == []
    assert (
        "its own column" in cli("import", CASES / "cut_off_last_row.csv", *TRIALS, "--set", "eye=OD", status=2).stderr
    )


def test_several_files_are_imported_together_or_not_at_all(cli):
    header, *rows = (CASES / "no_eye.csv").read_text().splitlines()
    files = [write(f"day{day}.csv", [[line] for line in (header, *rows[::step])]) for day, step in ((1, 1), (2, -1))]
    options = (*files, *TRIALS, "--set", "eye=both")
    assert "--set run={file}" in cli("import", *options, status=1).stderr and cli("runs", "--json").json == []
    found = cli("import", *options, "--set", "condition={file}", "--json").json
    assert (found["added"], [each["added"] for each in found["files"]]) == (2, [1, 1])
    assert sorted(run["condition"] for run in cli("runs", "--json").json) == ["day1", "day2"]


@pytest.mark.parametrize(("heading", "contrast"), [("Contrast (%)", 0.008), ("Contrast at 75%", 0.8)])
def test_a_contrast_under_a_heading_in_percent_is_one(heading, contrast, tmp_path):
    rows = [("subject", "eye", "sf", heading, "correct"), ("A", "OD", 3, 0.8, 1), ("A", "OD", 6, 0.5, 0)]
    hints = Hints(alternatives=2, headings={heading: "contrast"})
    with open_data(write(tmp_path / "trials.csv", rows), hints=hints) as staged:
        assert staged.runs()[0].trials[0].stimulus["contrast"] == pytest.approx(contrast)


def test_an_unanswered_trial_is_left_out_and_counted(cli):
    lines = len((CASES / "cut_off_last_row.csv").read_text().splitlines())
    [note] = cli("import", CASES / "cut_off_last_row.csv", *TRIALS, "--json").json["notes"]
    assert f"1 row with no answer or no stimulus: line {lines}" in note
    assert [run["trials"] for run in cli("runs", "--json").json] == [lines - 2]


def test_rows_can_be_chosen_and_a_heading_passed_over(cli):
    rows = [("subject", "viewing", "aulcsf", "task"), ("A", "OU", 1.3, "qCSF"), ("A", "dominant", 1.2, "qCSF")]
    options = ("--where", "viewing=OU", "--set", "eye=both", "--column", "task=")
    said = cli("import", write("log.csv", rows), *OTHER, *options).stdout
    assert "--where left out 1 row" in said and "not used: 'task'" in said
    assert [run["aulcsf"] for run in cli("runs", "--json").json] == [1.3]


def test_redcaps_subject_row_gives_the_birth_date_to_those_that_repeat(cli):
    cli("import", CASES / "redcap_repeating.csv", *OTHER)
    assert [(run["subject"], run["age_years"]) for run in cli("runs", "--json").json] == [("1", 69.5), ("1", 69.7)]


@pytest.mark.parametrize("copies", [1, 2])
def test_unnumbered_trials_that_were_pasted_twice_are_named(cli, copies):
    trials = [("A", "OD", 0, level, "left" if level < 20 else "right") for level in range(2, 50, 2)]
    name = write("trials.csv", [("subject", "eye", "left", "right", "response"), *trials * copies])
    assert ("same 24 trials and answers twice" in " ".join(cli("import", name, "--json").json["notes"])) == (
        copies == 2
    )
