"""Who somebody is, through similar IDs, joins, merges and erasure."""

import shutil
import sqlite3
from datetime import timedelta
from pathlib import Path

import pytest

from ocubench.errors import OcubenchError
from ocubench.store import Store
from ocubench.store.exchange.file_columns import Hints
from ocubench.store.exchange.merging import merge
from ocubench.store.exchange.staging import stage
from tests.store.study import record

CASES = Path(__file__).parent / "exchange/cases"
LOG = ("--instrument", "C-Quant")
MEASURE = ("--eye", "left", "--port", "virtual://?reaction_ms=200", "--trials", 2)


@pytest.fixture
def store():
    with Store() as opened:
        yield opened


def test_a_visit_that_copied_a_lens_from_before_an_implant_is_named(cli, store, clock):
    store.set_subject("007", lens_left="cataract")
    run_ids = []
    for day in (0, 100, 200):
        clock(timedelta(days=day))
        run_ids.append(record(store))
    [warning] = cli("correct", run_ids[1], "--lens", "implant", "--reason", "forgot").stderr.splitlines()
    assert "left lens cataract" in warning and run_ids[2][:8] in warning


def test_a_visit_that_took_over_a_mistyped_age_is_named(cli, store, clock):
    store.set_subject("007", age_years=17)
    first = record(store)
    clock(timedelta(days=100))
    second = record(store)
    warning = cli("correct", first, "--age", 71, "--reason", "slip").stderr
    assert "has age 17.3" in warning and f"correct {second[:8]}" in warning
    assert not cli("correct", second, "--age", 71.3, "--reason", "slip").stderr


def test_a_visit_with_a_run_is_not_abandoned(store):
    visit = store.plan_visit("007", False, {})
    store.set_subject("007", lens_left="implant")
    record(store, stop_after=0)
    assert (store.abandon_visit(visit.id), store.subject("007").lens_left) == (False, "implant")


def test_an_implant_lasts_through_visits_whose_file_gives_no_lens(cli, store, tmp_path):
    rows = [f"007,left,2026-0{month}-01,1.2,{lens}" for month, lens in enumerate(("cataract", "", "IOL", ""), 1)]
    (tmp_path / "log.csv").write_text("\n".join(["subject,eye,date,log_s,lens", *rows]))
    cli("import", "log.csv", *LOG)
    cli("export", "all.csv")
    for carrier in (("log.csv", *LOG), ("all.csv",)):
        assert cli("import", *carrier, "--json").json["unchanged"] == 4
    assert [run.lens for run in store.runs()] == ["cataract", None, "implant", "implant"]


@pytest.mark.parametrize("typed", ["o'néil 7", "O’Néil 7", "O'Neil 7", "O'Néil ７", "O'Néil7"])  # noqa: RUF001
def test_every_door_asks_about_a_similar_id(cli, store, typed, tmp_path):
    run_id = record(store, "other")
    store.set_subject("O'Néil 7")
    (tmp_path / "log.csv").write_text(f"subject,eye,date,log_s\n{typed},left,2026-03-01,1.2\n", encoding="utf-8")
    for command in (
        ("subject", typed, "--epilepsy", "no"),
        ("straylight", "--subject", typed, *MEASURE),
        ("correct", run_id, "--subject", typed, "--reason", "slip"),
        ("runs", "--subject", typed),
        ("erase", typed, "--yes"),
        ("import", "log.csv", *LOG),
    ):
        assert "O'Néil 7" in cli(*command, status=1).stderr
    assert [each.id for each in store.search_subjects(typed)] == ["O'Néil 7"]
    cli("subject", typed, "--new")
    cli("import", "log.csv", *LOG)
    assert [each.run_count for each in store.search_subjects(typed)] == [1, 0]


@pytest.mark.parametrize(("option", "subjects"), [("--same-people", ["007"]), ("--new-subjects", ["007", "００７"])])  # noqa: RUF001
def test_a_files_own_similar_ids_are_asked_about(cli, option, subjects):
    assert option in cli("import", CASES / "fullwidth_id.csv", *LOG, status=1).stderr
    cli("import", CASES / "fullwidth_id.csv", *LOG, option)
    assert sorted(each["id"] for each in cli("subjects", "--json").json) == subjects
    assert cli("import", CASES / "fullwidth_id.csv", *LOG, "--json").json["unchanged"] == 2


def test_an_id_that_was_joined_away_leads_to_the_person_and_their_yes(cli, store):
    store.set_subject("0412")
    store.note_epilepsy("STUDY-0412", "yes")
    store.join_subjects("0412", "STUDY-0412", "one person")
    assert "answered yes" in cli("straylight", "--subject", "0412", *MEASURE, "--epilepsy", "no", status=1).stderr
    assert "0412 is now part of STUDY-0412" in cli("runs", "--subject", "0412").stderr
    assert store.run(record(store, "0412")).header.subject == "STUDY-0412"


@pytest.mark.parametrize("carrier", ["site", "site.csv"])
def test_two_sites_that_number_alike_are_merged_only_on_request(cli, carrier):
    for name, age in (("centre", 70), ("site", 71)):
        with Store(name) as store:
            store.set_subject("001", age_years=age)
            record(store, "001")
    cli("export", "site.csv", "--store", "site")
    shutil.copy("centre", "apart")
    refusal = cli("import", carrier, "--store", "centre", status=1).stderr
    assert "--same-people" in refusal and "--subject-prefix" in refusal
    cli("import", carrier, "--store", "apart", "--subject-prefix", "B-")
    cli("import", carrier, "--store", "centre", "--same-people")
    for name, runs in (("centre", [2]), ("apart", [1, 1])):
        cli("import", carrier, "--store", name)  # By now the stores share that person.
        assert [each["run_count"] for each in cli("subjects", "--store", name, "--json").json] == runs


@pytest.mark.parametrize("carrier", ["site", "site.csv"])
def test_a_withdrawal_of_an_id_that_the_centre_joined_away_reaches_the_person(cli, carrier):
    for name in ("centre", "site"):
        cli("import", CASES / "two_ids.csv", *LOG, "--store", name)
    cli("join", "QQDUP", "--into", "QQONE", "--reason", "one person", "--store", "centre")
    cli("study", "withdraw", "QQDUP", "--reason", "moved away", "--store", "site")
    cli("subject", "QQDUP", "--lens-right", "implant", "--store", "site")
    cli("export", "site.csv", "--store", "site")
    cli("import", carrier, "--store", "centre")
    cli("import", "centre", "--store", "site")
    [person] = cli("subjects", "--store", "centre", "--json").json
    assert (person["id"], person["withdrawal_reason"], person["lens_right"]) == ("QQONE", "moved away", "implant")
    assert cli("subjects", "--store", "site", "--json").json == [person]


def test_erasing_a_joined_away_id_leaves_no_trace_and_no_copy_brings_it_back(cli, tmp_path):
    for name in ("centre", "site"):
        cli("import", CASES / "two_ids.csv", *LOG, "--store", name)
    cli("export", "old.csv", "--store", "site")
    cli("join", "QQDUP", "--into", "QQONE", "--reason", "QQDUP was a second ID", "--store", "centre")
    assert "Erased QQONE and QQDUP and 2 runs" in cli("erase", "QQDUP", "--yes", "--store", "centre").stdout
    for source in (["site"], ["old.csv"], [CASES / "two_ids.csv", *LOG]):
        assert cli("import", *source, "--store", "centre", "--json").json["erased"] == 2
    assert cli("import", "centre", "--store", "site", "--json").json["erased_at_source"] == ["QQDUP", "QQONE"]
    assert not [name for name in ("centre", "site") if b"qq" + b"dup" in (tmp_path / name).read_bytes().lower()]


def test_erasing_a_mistyped_id_takes_it_out_of_the_notes(cli, store):
    store.correct_run(record(store, "Smith-J"), "typed Smith-J for the code", subject="007")
    cli("erase", "Smith-J", "--yes")
    assert b"smith" not in b"".join(path.read_bytes() for path in store.path.parent.glob("*.sqlite*")).lower()
    assert store.subject("007").run_count == 1


def test_erasing_on_a_full_disk_tells_the_truth_and_can_be_finished(cli, store, monkeypatch):
    record(store, "gone")
    connect = sqlite3.connect

    class Full(sqlite3.Connection):
        def execute(self, statement, *parameters):
            if statement == "VACUUM":
                error = sqlite3.OperationalError("database or disk is full")
                error.sqlite_errorcode = sqlite3.SQLITE_FULL
                raise error
            return super().execute(statement, *parameters)

    with monkeypatch.context() as full:
        full.setattr(sqlite3, "connect", lambda *given, **options: connect(*given, factory=Full, **options))
        assert "is deleted, but traces remain" in cli("erase", "gone", "--yes", status=1).stderr
    assert "now gone" in cli("erase", "gone", "--yes").stdout
    assert "no subject" in cli("erase", "gone", "--yes", status=1).stderr


def test_commands_refuse_what_the_console_refuses(cli, store):
    run_id = record(store)
    assert "its sign" in cli("straylight", "--subject", "007", *MEASURE, "--correction", "1.25", status=2).stderr
    assert "its sign" in cli("correct", run_id, "--correction", "1.25", "--reason", "slip", status=2).stderr
    store.set_withdrawn("007", True, "moved away")
    for test in ("straylight", "csf"):
        assert "has withdrawn" in cli(test, "--subject", "007", *MEASURE, status=1).stderr
    assert store.count_runs() == 1


def test_an_implant_within_a_sitting_begins_another_visit(cli, store):
    store.set_subject("007", lens_left="cataract")
    record(store)
    assert "keep their lens" in cli("subject", "007", "--lens-left", "implant").stdout
    record(store)
    assert ([run.lens for run in store.runs()], len(store.visits("007"))) == (["cataract", "implant"], 2)


@pytest.mark.parametrize("typed", ["6/12", "20 / 40", "0,3 logMAR", "decimal 0.5"])
def test_acuity_and_diagnosis_are_facts_of_a_visits_eye(cli, store, typed):
    first, _, _ = (record(store, eye=eye) for eye in ("left", "left", "right"))
    assert "6/12" in cli("correct", first, "--acuity", "0.5", "--reason", "from the notes", status=2).stderr
    cli("correct", first, "--acuity", typed, "--diagnosis", "AMD", "--reason", "from the notes")
    cli("export", "runs.csv")
    cli("import", "runs.csv", "--store", "copy")
    found = [(run["acuity_logmar"], run["diagnosis"]) for run in cli("runs", "--store", "copy", "--json").json]
    assert found == [(0.3, "AMD"), (0.3, "AMD"), (None, None)]


@pytest.mark.parametrize("prefixes", [("A-", "B-"), ("", "B-")])
@pytest.mark.parametrize("other_log_s", [1.2, 1.5])
def test_two_sites_with_a_like_row_in_their_logs_stay_apart(tmp_path, prefixes, other_log_s):
    with Store(tmp_path / "a") as one, Store(tmp_path / "b") as other, Store(tmp_path / "z") as centre:
        import_row(one, tmp_path, 1.2)
        import_row(other, tmp_path, other_log_s)
        other.note_epilepsy("001", "yes")
        for _ in range(2):
            for site, prefix in zip((one, other), prefixes, strict=True):
                assert merge(centre, site, subject_prefix=prefix).written
        ours = (f"{prefixes[0]}001", 1.2)
        assert sorted((run.header.subject, run.result.log_s) for run in centre.runs()) == [ours, ("B-001", other_log_s)]
        assert (centre.subject(ours[0]).epilepsy, centre.subject("B-001").epilepsy) == (None, "yes")
        other.erase_subject("001")
        assert merge(centre, other, subject_prefix="B-").erased_at_source == ["B-001"]
        assert [(run.header.subject, run.result.log_s) for run in centre.runs()] == [ours]


@pytest.mark.parametrize(("other_log_s", "left"), [(None, 0), (1.2, 1), (1.5, 1)])
def test_an_erasure_reaches_the_same_log_row_and_no_strangers(store, tmp_path, other_log_s, left):
    import_row(store, tmp_path, 1.2)
    with Store(tmp_path / "b") as other:
        import_row(other, tmp_path, other_log_s)
        other.erase_subject("001")
        merge(store, other)
        assert import_row(other, tmp_path, other_log_s).erased_subjects == ["001"]
    assert len(store.runs()) == left


def import_row(store, folder, log_s):
    """With no `log_s`, from the very file that was last imported."""
    path = folder / "log.csv"
    if log_s:
        path.write_text(f"subject,eye,date,log_s\n001,OD,2026-03-01,{log_s}\n")
    with stage(path, None, Hints(instrument="C-Quant")) as source:
        return merge(store, source)


def test_a_sites_prefix_cannot_be_forgotten(store, tmp_path):
    with Store(tmp_path / "b") as site:
        record(site, "001", "left")
        merge(store, site, subject_prefix="B-")
        record(site, "002", "left")
        with pytest.raises(OcubenchError, match="--subject-prefix B-"):
            merge(store, site)
    assert store.subject("002") is None


def test_a_lens_that_was_mistyped_and_cleared_under_a_second_id_does_not_blank_the_known_one(clock):
    with Store() as store:
        clock(timedelta(days=-100))
        store.set_subject("known", lens_left="cataract", lens_right="cataract")
        record(store, "known")
        clock(timedelta())
        store.plan_visit("second", False, {})
        store.set_subject("second", lens_left="implant", correcting=True)
        record(store, "second", "right")
        store.set_subject("second", lens_left="unknown", lens_right="implant", correcting=True)
        assert store.subject("second").lens_left is None
        person = store.join_subjects("second", "known", "one person")
    assert (person.lens_left, person.lens_right) == ("cataract", "implant")
