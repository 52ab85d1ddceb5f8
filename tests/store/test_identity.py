"""Who somebody is, through mistyped IDs, similar IDs, joins, merges and erasure."""

import shutil
import sqlite3
from datetime import timedelta
from pathlib import Path

import pytest

from ocubench.errors import OcubenchError, UsageError
from ocubench.model.facts import Facts
from ocubench.store import Store
from ocubench.store.exchange.file_columns import Hints
from ocubench.store.exchange.merging import merge
from ocubench.store.exchange.staging import stage
from ocubench.store.questions import DifferentAge, SharedSitting, SimilarSubject
from tests.store.study import record

CASES = Path(__file__).parent / "exchange/cases"
LOG = ("--instrument", "C-Quant")
MEASURE = ("--eye", "left", "--port", "virtual://?reaction_ms=200", "--trials", 2)


@pytest.fixture
def store():
    with Store() as opened:
        yield opened


def facts(store, subject):
    return [(run.header.eye, run.age_years, run.lens) for run in store.runs(subject=subject)]


@pytest.mark.parametrize("right_id_is", ["new", "known", "known with facts"])
@pytest.mark.parametrize("whole_visit", [False, True])
def test_a_visit_under_a_mistyped_id_moves_whole(store, clock, right_id_is, whole_visit):
    clock(timedelta(days=-400))
    if right_id_is != "new":
        store.set_subject("Y002", **{"age_years": 68, "lens_left": "cataract"} if "facts" in right_id_is else {})
    clock(timedelta())
    store.plan_visit("Y02", False, {"tests": ["straylight"]})
    store.set_subject("Y02", age_years=70, lens_left="implant", lens_right="natural")
    runs = [record(store, "Y02", eye) for eye in ("left", "right", "left")]
    for run_id in runs[:1] if whole_visit else runs:
        store.correct_run(run_id, "typo", subject="Y002", whole_visit=whole_visit)
    assert facts(store, "Y002") == [("left", 70, "implant"), ("right", 70, "natural"), ("left", 70, "implant")]
    [visit] = store.visits("Y002")
    assert (visit.plan, store.subject("Y002").lens_left) == ({"tests": ["straylight"]}, "implant")
    assert store.subject("Y02") is None and store.add_subject("Y02").run_count == 0


def test_the_wrong_persons_record_stays_behind_and_is_as_it_was(store, clock):
    clock(timedelta(days=-100))
    store.set_subject("wrong", age_years=70, lens_left="natural", lens_right="implant")
    store.set_subject("right", age_years=69, lens_right="cataract")
    record(store, "wrong")
    clock(timedelta())
    before = store.subject("wrong")
    store.plan_visit("wrong", False, {})
    store.set_subject("wrong", lens_left="implant", correcting=True)
    store.correct_run(record(store, "wrong"), "next on the list", subject="right", whole_visit=True)
    assert store.subject("wrong") == before
    assert vars(store.visits("right")[0].facts).items() >= {"lens_left": "implant", "lens_right": "cataract"}.items()
    assert facts(store, "right") == [("left", 69.3, "implant")]


def test_a_first_lens_and_language_go_with_the_run_that_they_were_typed_for(store, clock):
    store.set_subject("wrong", age_years=45)
    record(store, "wrong")
    clock(timedelta(minutes=30))
    store.set_subject("wrong", age_years=46, lens_left="cataract", language="es", correcting=True)
    store.set_subject("wrong", diagnosis_left="glaucoma", acuity_logmar_left="6/60", correcting=True)
    clock(timedelta(minutes=31))
    store.correct_run(record(store, "wrong", "right"), "next on the list", subject="right")
    assert [store.visits(each)[0].facts for each in ("wrong", "right")] == [
        Facts(45),
        Facts(46, "cataract", acuity_logmar_left=1.0, diagnosis_left="glaucoma"),
    ]
    found = [(each.age_years, each.lens_left, each.language) for each in map(store.subject, ("wrong", "right"))]
    assert found == [(45, None, None), (46, "cataract", "es")]


def test_an_implant_that_was_noted_just_before_the_visit_goes_with_it(store, clock):
    for subject in ("right", "wrong"):
        store.set_subject(subject, lens_left="cataract")
        record(store, subject)
    clock(timedelta(days=100))
    store.set_subject("wrong", lens_left="implant")
    store.correct_run(record(store, "wrong"), "next on the list", subject="right")
    assert [store.subject(each).lens_left for each in ("right", "wrong")] == ["implant", "cataract"]


def test_a_lens_follows_a_visit_that_is_moved_to_and_fro(store, clock, cli):
    for subject, lens in (("A1", "cataract"), ("A2", "natural")):
        store.set_subject(subject, lens_left=lens)
        record(store, subject)
    clock(timedelta(days=100))
    store.set_subject("A2", lens_left="implant")
    run_id = record(store, "A2")
    for subject, lenses in [("A1", ["implant", "natural"]), ("A2", ["cataract", "implant"])] * 2:
        assert store.correct_run(run_id, "slip", subject=subject).lens == "implant"
        assert [store.subject(each).lens_left for each in ("A1", "A2")] == lenses
    store.correct_run(run_id, "slip", subject="A1")
    assert [(each.old, each.new) for each in store.subject_changes("A2")][-1] == ("implant", "natural")
    cli("export", "site.csv")
    cli("import", "site.csv", "--store", "centre")
    with Store("centre") as centre:
        assert centre.subject("A2") == store.subject("A2")


@pytest.mark.parametrize("other_age", [71, 45])
def test_a_run_that_leaves_somebody_elses_visit_takes_the_details_of_the_one_it_joins(store, clock, other_age):
    for subject, age in (("B1", 70), ("B2", other_age)):
        store.set_subject(subject, age_years=age)
    clock(timedelta(minutes=1))
    for subject in ("B1", "B2"):
        record(store, subject)
    store.correct_run(record(store, "B2", "right"), "slip", subject="B1")
    assert [run.age_years for run in store.runs()] == [70, other_age, 70]
    assert [store.subject(each).age_years for each in ("B1", "B2")] == [70, other_age]


@pytest.mark.parametrize("first_lens", ["natural", None])
def test_a_move_that_is_taken_back_leaves_both_as_they_were(store, clock, first_lens):
    for minutes, subject, age, lens in ((0, "P007", 50, first_lens), (20, "P008", 78, "cataract")):
        clock(timedelta(minutes=minutes))
        store.plan_visit(subject, False, {"condition": subject})
        store.set_subject(subject, age_years=age, lens_left=lens, diagnosis_left=subject, correcting=True)
        clock(timedelta(minutes=minutes + 1))
        run_id = record(store, subject)

    def state():
        people = map(store.subject, ("P007", "P008"))
        return [(x.age_years, x.lens_left, [(v.facts, v.plan) for v in store.visits(x.id)]) for x in people]

    before = state()
    clock(timedelta(minutes=30))
    store.correct_run(run_id, "slip", subject="P007", same_person=True)
    clock(timedelta(minutes=31))
    store.correct_run(run_id, "slip", subject="P008")
    assert state() == before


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


def test_a_run_can_be_moved_from_a_subject_of_two_files(cli, store, tmp_path):
    for month in (1, 2):
        (tmp_path / "log.csv").write_text(f"subject,eye,date,log_s\n4,left,2026-0{month}-01,1.2\n")
        cli("import", "log.csv", *LOG, "--same-people")
    assert store.correct_run(store.runs()[0].id, "slip", subject="2").header.subject == "2"


def test_a_mistyped_id_with_a_language_disappears(store):
    store.plan_visit("Y02", False, {})
    store.set_subject("Y02", language="es")
    store.correct_run(record(store, "Y02"), "typo", subject="Y002")
    assert (store.subject("Y02"), store.subject("Y002").language) == (None, "es")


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


def test_an_age_that_was_only_taken_from_the_wrong_record_raises_no_question(store, clock):
    store.set_subject("005", age_years=60)
    store.set_subject("006", age_years=75)
    clock(timedelta(days=36))
    assert store.correct_run(record(store, "005"), "next on the list", subject="006").age_years == 75.1


def test_someone_of_another_age_or_a_twin_is_asked_about(store):
    store.set_subject("Y002", age_years=30)
    store.set_subject("X", age_years=70)
    run_id = record(store, "X")
    for subject, question in (("Y002", DifferentAge), ("y002", SimilarSubject)):
        with pytest.raises(question):
            store.correct_run(run_id, "slip", subject=subject)
    assert [each.id for each in store.search_subjects()] == ["X", "Y002"]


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


def test_what_was_stated_for_a_stranger_leaves_with_their_run(store, clock):
    store.set_subject("wrong", age_years=60, lens_left="natural")
    record(store, "wrong", "left")
    clock(timedelta(hours=1))
    store.set_subject("wrong", age_years=62, lens_left="implant", correcting=True)
    store.correct_run(record(store, "wrong", "left"), "another patient", subject="right")
    assert (facts(store, "wrong"), facts(store, "right")) == ([("left", 60, "natural")], [("left", 62, "implant")])
    assert store.subject("wrong").lens_left == "natural"


@pytest.fixture
def two_known(store, clock):
    clock(timedelta(days=-100))
    for subject in ("wrong", "right"):
        record(store, subject, "left")
    clock(timedelta())


def test_a_yes_follows_its_visit_though_the_wrong_person_was_cleared_first(store, two_known):
    store.note_epilepsy("wrong", "yes")
    run_id = record(store, "wrong", "left")
    store.overturn_epilepsy("wrong", "somebody else was in the chair")
    store.correct_run(run_id, "another patient", subject="right", whole_visit=True)
    assert (store.subject("wrong").epilepsy, store.subject("right").epilepsy) == ("no", "yes")


def test_a_visit_that_is_put_right_twice_brings_no_strangers_withdrawal_back(store, two_known, clock):
    store.set_withdrawn("wrong", True, "moved away")
    clock(timedelta(minutes=5))
    run_id = record(store, "right", "left")
    for subject in ("wrong", "right"):
        store.correct_run(run_id, "slip", subject=subject, whole_visit=True)
    assert store.subject("wrong").withdrawn_at and not store.subject("right").withdrawn_at


def test_erasing_finds_what_was_stated_under_the_wrong_person(store, two_known):
    store.plan_visit("wrong", False, {"tests": ["straylight"]})
    store.set_subject("wrong", age_years=61.7, diagnosis_left="keratoconus")
    store.correct_run(record(store, "wrong", "left"), "another patient", subject="right", whole_visit=True)
    assert not store.subject_changes("wrong")
    store.erase_subject("right")
    held = store.path.read_bytes()
    assert b"keratoconus" not in held and b"61.7" not in held


def test_a_run_cannot_go_back_to_an_id_that_was_joined(store, two_known):
    [run] = store.runs(subject="wrong")
    store.join_subjects("wrong", "right", "one person")
    with pytest.raises(UsageError, match="a join is final"):
        store.correct_run(run.id, "undo", subject="wrong")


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


def test_two_swapped_visits_become_one_only_after_a_question_and_can_pass_by_a_spare_id(store, two_known):
    made = {}
    for subject, typed in (("wrong", {"diagnosis_left": "AMD"}), ("right", {"acuity_logmar_left": 0.3})):
        made[subject] = record(store, subject)
        store.set_subject(subject, **typed)
    with pytest.raises(SharedSitting, match="spare ID"):
        store.correct_run(made["wrong"], "swap", subject="right", whole_visit=True)
    for run, subject in (("wrong", "spare"), ("right", "wrong"), ("wrong", "right")):
        store.correct_run(made[run], "swap", subject=subject, whole_visit=True)
    found = [(run.header.subject, run.diagnosis, run.acuity_logmar) for run in map(store.run, made.values())]
    assert found == [("right", "AMD", None), ("wrong", None, 0.3)]


@pytest.mark.parametrize("put_together_by", ["a move", "a join"])
def test_a_visit_from_two_ids_moves_whole_only_after_a_question_and_every_run_is_listed(cli, store, put_together_by):
    one, other = record(store, "A"), record(store, "B")
    if put_together_by == "a move":
        assert "shares a visit" in cli("correct", one, "--subject", "B", "--reason", "slip").stderr
    else:
        store.join_subjects("A", "B", "one person")
    whole = ("correct", other, "--subject", "C", "--whole-visit", "--reason", "slip")
    assert "without --whole-visit" in cli(*whole, status=1).stderr
    listed = cli(*whole, "--same-person").stdout
    assert one[:8] in listed and other[:8] in listed


def test_a_run_that_passes_through_a_strangers_visit_takes_nothing_of_theirs_along(store):
    run_id, theirs = record(store, "A"), record(store, "B")
    store.set_subject("B", diagnosis_left="AMD")
    for subject in "BC":
        store.correct_run(run_id, "slip", subject=subject)
    assert (store.run(run_id).diagnosis, store.run(theirs).diagnosis) == (None, "AMD")


@pytest.mark.parametrize("has_own_run", [False, True])
def test_the_runs_that_stay_keep_the_details_that_came_with_their_visit(store, clock, has_own_run):
    if has_own_run:
        record(store, "right", "left")
    store.plan_visit("wrong", False, {})
    store.set_subject("wrong", age_years=60, lens_left="cataract")
    clock(timedelta(minutes=1))
    first, second = (record(store, "wrong", "left") for _ in range(2))
    clock(timedelta(minutes=2))
    store.correct_run(first, "slip", subject="right", whole_visit=True, same_person=True)
    clock(timedelta(minutes=3))
    store.correct_run(second, "slip", subject="another")
    assert (store.run(first).age_years, store.run(first).lens) == (60, "cataract")
