import csv
import re

import pytest

from ocubench import analysis
from ocubench.virtual.people.flicker import FlickerObserver
from tests.made_up import csf_run, glare_test, measured, store_of, straylight_run
from tests.portable import is_private


@pytest.fixture
def files(cli, tmp_path):
    runs = [straylight_run("007", value, condition="pre", lens="cataract") for value in (1.5, 1.54)]
    runs += [csf_run("007", 1.0 + level / 100, condition="pre", luminance_cd_m2=level) for level in (3, 85)]
    runs += [csf_run("007", 1.77, condition="pre", luminance_cd_m2=3, eye="right", reliable=False)]
    runs += [*glare_test("007", 0.3, 1.1, condition="post", day=90), straylight_run("007", 9, exclusion="blinked")]
    runs += [straylight_run("=1+1", 1.0, apparatus="<C-Quant>"), straylight_run("9", 1.0, simulated=True)]
    store_of(runs, "s").close()
    (tmp_path / "arms.csv").write_text("subject,arm\n007,new\n8,old\n")
    assert "4 rows of 2 subjects" in cli("analyze", "dataset", "--store", "s", "--arms", "arms.csv").stdout
    paths = (tmp_path / "dataset" / name for name in ("dataset.csv", "dataset-dictionary.csv"))
    return [list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())) for path in paths]


def test_a_row_holds_all_of_an_eyes_visit_and_unlike_results_never_share_a_column(files):
    (pre, other_eye, post, imported), _ = files
    assert [pre[name] for name in ("subject", "arm", "eye", "visit", "lens")] == [
        "007",
        "new",
        "left",
        "pre",
        "cataract",
    ]
    assert [pre[name] for name in ("log_s_bench", "log_s_repeats_bench")] == ["1.52", "2"]
    assert (pre["aulcsf_3cd"], pre["aulcsf_85cd"]) == ("1.03", "1.85")
    assert (other_eye["aulcsf_3cd"], other_eye["aulcsf_status_3cd"]) == ("", "unreliable")
    assert [post[name] for name in ("visit_number", "measured_loss", "log_s_bench", "aulcsf_3cd")] == [
        "2",
        "0.3",
        "1.1",
        "",
    ]
    assert [imported[name] for name in ("subject", "log_s_bench", "log_s_c_quant")] == ["'=1+1", "", "1"]


def test_the_dictionary_describes_every_column_as_redcap_needs(files):
    rows, fields = files
    names = [field["Variable / Field Name"] for field in fields]
    assert names == list(rows[0]) and names[0] == "record_id" and len(fields[0]) == 18
    assert all(re.fullmatch(r"[a-z](_?[a-z0-9])*", name) for name in names)
    patterns = {"integer": r"\d+", "number": r"-?[\d.]+", "date_ymd": r"\d{4}-\d\d-\d\d", "": ".*"}
    for name, field in zip(names, fields, strict=True):
        codes = [choice.split(",")[0] for choice in field["Choices, Calculations, OR Slider Labels"].split(" | ")]
        pattern = "|".join(codes) or patterns[field["Text Validation Type OR Show Slider Number"]]
        assert all(re.fullmatch(pattern, row[name]) for row in rows if row[name])
        assert field["Field Label"] and "<" not in field["Field Note"]


def test_an_older_version_is_scored_again_or_else_gets_its_own_columns():
    old, new = (measured(n, FlickerObserver(1.2), "straylight", n, procedure_version=n) for n in (0, 1))
    table = analysis.dataset(store_of([old, new, straylight_run(2, 1.5, procedure_version=0)])).table
    assert table["log_s_v1"].notna().tolist() == [True, True, False]
    assert table["log_s_v0"][2] == 1.5


def test_a_row_keeps_its_key_when_other_patients_and_visits_are_added():
    first = [straylight_run("5", 1.1), straylight_run("5", 1.2, eye="right"), straylight_run("5", 1.3, correction="+2")]
    more = [straylight_run("1", 1.4, day=3), straylight_run("5", 1.5, day=9)]
    before, after = (analysis.dataset(store_of(runs)).table.set_index("record_id") for runs in (first, first + more))
    assert after.index.is_unique and len(after) == 5
    assert after["log_s"][before.index].tolist() == before["log_s"].tolist()


def test_every_file_is_private_also_in_a_folder_that_others_may_read(cli, tmp_path):
    store_of([straylight_run(n // 2, 1 + n**2 / 100) for n in range(8)], "s").close()
    (tmp_path / "open").mkdir(mode=0o755)
    for command in (["dataset"], ["straylight", "agreement"], ["change", "--subject", "1"]):
        cli("analyze", *command, "--store", "s", "-o", "open")
    assert {is_private(path) for path in (tmp_path / "open").iterdir()} == {True}


def test_an_undated_sitting_has_no_number_and_takes_none(cli, tmp_path):
    (tmp_path / "undated.csv").write_text("subject,eye,log_s\n1,left,1.5\n")
    (tmp_path / "dated.csv").write_text("subject,eye,log_s,date\n1,left,1.0,2020-01-01\n")
    cli("import", "undated.csv", "--instrument", "X")
    assert "visit_number" not in cli("analyze", "dataset", "--json").json[0]
    cli("import", "dated.csv", "--instrument", "X")
    rows = cli("analyze", "dataset", "--json").json
    assert [(row["log_s"], row["visit_number"]) for row in rows] == [(1.0, 1), (1.5, None)]


def test_a_fact_that_only_one_tests_runs_have_stays_a_number(tmp_path):
    runs = [straylight_run("1", 1.0, age=50.5), csf_run("2", 1.5), csf_run("3", 1.5, reliable=False, task="rings")]
    found = analysis.dataset(store_of(runs))
    found.save(tmp_path)
    assert found.table["age_years"].dtype == float and found.table["age_years"][0] == 50.5


def test_slips_in_the_arms_file_and_visits_made_again_are_named(cli, tmp_path):
    runs = [straylight_run(subject, 1.0, condition="pre") for subject in ("A1", "A2", "A3")]
    store_of([*runs, straylight_run("A2", 1.1, condition="pre", day=9)], "s").close()
    (tmp_path / "arms.csv").write_text("subject,arm\nA1,a\nA2,b\nA30,a\n")
    command = ("analyze", "dataset", "--store", "s", "--arms", "arms.csv")
    for shown in (cli(*command).stdout, cli(*command, "--json").stderr):
        assert all(words in shown for words in ("not in the arms file: A3.", "a result: A30.", "made again: A2."))
