"""Made-up files of the kinds that clinics and labs really have."""

import csv
import io
import os
from datetime import datetime
from pathlib import Path, PureWindowsPath

import pytest

from ocubench.files import written_whole
from ocubench.store import Store
from ocubench.store.database import uri_of
from tests.portable import posix_only
from tests.store.study import fill, record

CASES = Path(__file__).with_name("cases")
LOG = ("--instrument", "C-Quant")


def edited(path, **cells):
    """Writes the file again, with these cells changed, or left out where None."""
    rows = list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(
            file, [name for name in rows[0] if cells.get(name, "") is not None], extrasaction="ignore"
        )
        writer.writeheader()
        writer.writerows(row | cells for row in rows)
    return path


def test_a_clinics_log_gives_the_same_results_from_csv_and_workbook(cli):
    assert "--instrument" in cli("import", CASES / "clinic_log.xlsx", status=1).stderr
    said = cli("import", CASES / "clinic_log.csv", *LOG).stdout
    assert "Added 59 runs" in said and "Line 13 has no log(s)" in said and "Test date as started_at" in said
    assert cli("import", CASES / "clinic_log.xlsx", *LOG, "--json").json["unchanged"] == 59
    first, _, implanted, vague = cli("runs", "--subject", "001", "--json").json
    assert (first["eye"], first["log_s"], first["q"], first["age_years"]) == ("right", 1.19, 1.42, 66.0)
    assert (first["apparatus"], first["reliable"], implanted["lens"], vague["reliable"]) == (
        "C-Quant",
        True,
        "implant",
        False,
    )
    assert first["interval"] == pytest.approx([1.19 - 0.0784, 1.19 + 0.0784], abs=1e-4)
    assert "Imported from C-Quant" in str(cli("report", "--subject", "001", "--json").json)
    cli("export", "again.csv")
    cli("import", "again.csv", "--store", "copy")
    assert cli("runs", "--store", "copy", "--json").json == cli("runs", "--json").json


def test_a_log_under_its_own_headings_with_repeats_and_no_esd(cli, tmp_path):
    (tmp_path / "log.csv").write_text(
        "Nr;Auge;Datum;Streulicht\n7;R;14.03.2026;1,20\n7;R;14.03.2026;1,20\n7;L;14.03.2026;16\n"
    )
    names = [
        word for pair in ("Nr=subject", "Auge=eye", "Datum=date", "Streulicht=log(s)") for word in ("--column", pair)
    ]
    assert "line 4: Streulicht 16 is not possible" in cli("import", "log.csv", *LOG, *names, status=1).stderr
    (tmp_path / "log.csv").write_text((tmp_path / "log.csv").read_text().replace(";16", ";1,6"))
    assert cli("import", "log.csv", *LOG, *names, "--json").json["added"] == 3
    assert "log s 1.60\n" in cli("runs").stdout
    assert "no interval given" in str(cli("report", "--json").json)
    for wrong in ("Nr", "Nr=subjekt", "Number=condition"):
        cli("import", "log.csv", *LOG, *names, "--column", wrong, status=2)


def test_once_ids_clash_no_shared_id_is_merged(cli):
    cli("import", CASES / "site_a.csv")
    before = cli("runs", "--json").json
    refusal = cli("import", CASES / "site_b.csv", status=1).stderr
    assert "--subject-prefix" in refusal and "--skip-conflicts" not in refusal
    assert "--subject-prefix" in cli("import", CASES / "site_b.csv", "--skip-conflicts").stdout
    assert cli("runs", "--json").json == before
    assert cli("import", CASES / "site_b.csv", "--subject-prefix", "B-", "--json").json["added"] == 2


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("edited_export", [], "line 2: its result has been edited"),
        ("id_as_exponent", [], "turned the subject's ID into the number '1e+05'"),
        ("future_date", [], "line 14: date '2062"),
        ("utf16", ["--encoding", "cp1252"], "is not cp1252 text"),
    ],
)
def test_a_file_that_would_mislead_is_refused_in_one_line(cli, name, options, words):
    refusal = cli("import", CASES / f"{name}.csv", *options, status=1).stderr
    assert words in refusal and refusal.count("\n") == 1


@pytest.mark.parametrize("cells", [{"log_s": "1.0101"}, {"reliable": "false"}, {"log_s_upper": "2"}])
def test_an_edit_within_the_interval_is_seen_too(cli, tmp_path, cells):
    with Store() as store:
        value = store.run(record(store)).result.log_s
    cli("export", "runs.csv")
    cli("import", edited(tmp_path / "runs.csv", log_s=f"{value:.2f}"), "--store", "rounded")
    cells = {name: f"{value + 0.02}" if name == "log_s" else cell for name, cell in cells.items()}
    assert "edited" in cli("import", edited(tmp_path / "runs.csv", **cells), "--store", "b", status=1).stderr


def test_a_run_saved_early_is_completed_and_never_cut_back(cli):
    for name, outcome, trials in (("early", "added", 60), ("late", "updated", 90), ("early", "unchanged", 90)):
        assert cli("import", CASES / f"saved_{name}.csv", "--json").json[outcome] == 1
        [run] = cli("runs", "--json").json
        assert run["trials"] == trials and cli("rescore", run["id"], "--json").json["same_as_issued"]


def test_a_gap_in_the_trials_is_named(cli):
    numbers = {int(row["trial"]) for row in csv.DictReader((CASES / "missing_trials.csv").read_text().splitlines())}
    [note] = cli("import", CASES / "missing_trials.csv", "--json").json["notes"]
    assert all(str(number) in note for number in set(range(1, 91)) - numbers)


@pytest.mark.parametrize(("name", "start"), [("psychopy_date", (15, 39)), ("row_times", (10, 0))])
def test_other_programs_dates_give_one_run(cli, name, start):
    cli("import", CASES / f"{name}.csv")
    [run] = cli("runs", "--json").json
    started = datetime.fromisoformat(run["started_at"]).astimezone()
    assert (run["trials"], started.day, started.hour, started.minute) == (90, 14, *start)


def test_one_frequency_is_called_that(cli):
    cli("import", CASES / "one_frequency.csv")
    assert "too few frequencies" in cli("runs").stdout


def test_a_long_run_pasted_twice_is_one_run(cli, tmp_path):
    rows = [f"7,OD,{n},{2 ** (n % 4)},0.0{1 + n % 9},{n % 3 > 0:d}\n" for n in range(1, 2001)]
    (tmp_path / "twice.csv").write_text("".join(["subject,eye,trial,frequency,contrast,correct\n", *rows, *rows]))
    cli("import", "twice.csv", "--alternatives", 2)
    assert [run["trials"] for run in cli("runs", "--json").json] == [2000]


def test_a_virtual_units_runs_stay_simulated_without_their_marks(cli, tmp_path):
    with Store() as store:
        record(store, simulated=True, unit_id=b"virt".hex() + "00000003")
    cli("export", "trials.csv", "--trials")
    cli("import", edited(tmp_path / "trials.csv", run_id=None, simulated=None), "--store", "other")
    assert [run["simulated"] for run in cli("runs", "--store", "other", "--json").json] == [True]


@posix_only
def test_a_file_being_written_has_no_name_and_a_full_disk_leaves_none(cli, tmp_path, monkeypatch):
    folder = tmp_path / "out"
    folder.mkdir()
    with written_whole(folder / "a.csv", overwrite=False) as file:
        file.write(b"patient data")
        assert not list(folder.iterdir())
    with Store() as store:
        fill(store)

    def no_room(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(os, "fsync", no_room)
        assert "No space left" in cli("report", "-o", folder / "visit.pdf", status=1).stderr
    assert [path.name for path in folder.iterdir()] == ["a.csv"]
    cli("report", "-o", folder / "visit.pdf")


def test_a_windows_share_has_no_authority_in_its_uri():
    assert uri_of(PureWindowsPath(r"\\server\eye clinic\a.sqlite")) == "file:////server/eye%20clinic/a.sqlite"
    assert uri_of(PureWindowsPath(r"C:\a.sqlite")) == "file:///C:/a.sqlite"


def test_a_damaged_workbook_is_named_as_one(cli, tmp_path):
    (tmp_path / "log.xlsx").write_bytes((CASES / "clinic_log.xlsx").read_bytes()[:3000])
    assert "not a workbook that can be read" in cli("import", "log.xlsx", *LOG, status=1).stderr


def test_an_export_of_no_runs_imports_as_none(cli):
    cli("export", "none.csv")
    assert cli("import", "none.csv", "--json").json["added"] == 0
