from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from ocubench.definitions import scoring
from ocubench.errors import OcubenchError, UsageError
from ocubench.model import values
from ocubench.model.run import Parent, TrialRecord
from ocubench.model.values import subject_id
from ocubench.store import Store
from ocubench.store.frames import runs_frame, trials_frame
from tests.made_up import glare_test, store_of
from tests.store.study import fill, header, measured, record

TRIAL = TrialRecord(1, {"left": 10.0, "right": 0.0}, "left", 350.0, 5, 9)


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store") as opened:
        yield opened


@pytest.fixture
def years_pass(monkeypatch):
    def by(years):
        later = datetime.now(UTC) + timedelta(days=365.25 * years)
        monkeypatch.setattr(values, "datetime", type("Later", (datetime,), {"now": lambda _: later}))

    return by


def test_a_trial_is_never_doubled_replaced_or_skipped(store):
    run_id = store.begin_run(header())
    store.add_trial(run_id, TRIAL)
    store.add_trial(run_id, TRIAL)
    for wrong in (replace(TRIAL, response="right"), replace(TRIAL, number=3)):
        with pytest.raises(OcubenchError):
            store.add_trial(run_id, wrong)
    assert store.run(run_id).trials == [TRIAL]


def test_an_undone_trial_stays_on_record(store):
    run_id, second = store.begin_run(header()), replace(TRIAL, response="right")
    store.add_trial(run_id, TRIAL)
    with pytest.raises(OcubenchError, match="Only the last"):
        store.undo_trial(run_id, 2)
    store.undo_trial(run_id, 1)
    store.add_trial(run_id, second)
    assert (store.run(run_id).trials, store.undone_trials(run_id)) == ([second], [TRIAL])


def test_a_result_is_kept_as_issued(store):
    run_id = record(store, simulated=True)
    issued = store.run(run_id)
    for change in (
        lambda: store.finish_run(run_id, {"log_s": 0}),
        lambda: store.add_trial(run_id, replace(TRIAL, number=26)),
        lambda: store.undo_trial(run_id, 25),
    ):
        with pytest.raises(OcubenchError, match="as issued"):
            change()
    for statement in ("runs SET result = '{}'", "runs SET simulated = 0", "trials SET response = '1'"):
        with pytest.raises(OcubenchError, match="refused"), store.transaction() as connection:
            connection.execute(f"UPDATE {statement}")
    store.stop_run(run_id, "too late")
    assert store.run(run_id[:8].upper()) == issued


@pytest.mark.parametrize("kind", ["straylight", "sides", "letters"])
def test_a_stored_run_scores_again_to_the_same_result(store, kind):
    run = store.run(record(store, kind=kind))
    assert scoring.rescore(run).as_dict() == run.result.as_dict() == measured(kind)[2]


@pytest.mark.parametrize("wrong", ["", "  ", "a\nb", "\x1b[2J", "a\u202eb", "x" * 65, 7])
def test_unusable_subject_ids_are_refused(wrong):
    with pytest.raises(UsageError):
        subject_id(wrong)


def test_subjects_are_text_and_found_by_any_part(store):
    for subject in ("1017", "001017", "Zoe\u0308 ", "50%", "' OR 1 --"):
        store.begin_run(header(subject))
    found = {text: [each.id for each in store.search_subjects(text)] for text in ("1017", "ZOË", "%", "_", "'")}
    assert found == {"1017": ["1017", "001017"], "ZOË": ["Zoë"], "%": ["50%"], "_": [], "'": ["' OR 1 --"]}
    assert [run.header.subject for run in store.runs(subject="1017")] == ["1017"]
    assert [run.header.subject for run in store.runs(limit=2)] == ["50%", "' OR 1 --"]


def test_a_run_keeps_the_age_and_lens_of_its_day(store, years_pass):
    store.set_subject("007", age_years=60, lens_left="cataract")
    record(store)
    record(store, eye="right")
    years_pass(3)
    store.set_subject("007", age_years=63, lens_left="implant", lens_right="implant")
    record(store)
    assert [(run.age_years, run.lens) for run in store.runs()] == [(60, "cataract"), (60, None), (63, "implant")]


def test_details_given_late_or_put_right_reach_the_runs(store):
    run_id = record(store)
    store.set_subject("007", age_years=45, lens_left="natural")
    store.set_subject("007", age_years=54, same_person=True)
    changes = [(each.field, each.old, each.new) for each in store.run(run_id).amendments]
    assert changes == [("age_years", None, 45), ("lens", None, "natural"), ("age_years", 45, 54)]


def test_a_correction_is_appended_and_brings_the_right_persons_details(store):
    store.set_subject("007", age_years=30, lens_left="natural")
    store.set_subject("008", age_years=80, lens_right="implant")
    run = store.correct_run(record(store), "next on the list", subject="008", eye="right", same_person=True)
    assert (run.header.subject, run.header.eye, run.age_years, run.lens) == ("008", "right", 80, "implant")
    assert ("subject", "007", "008", "next on the list") in [(a.field, a.old, a.new, a.reason) for a in run.amendments]
    store.correct_run(record(store, "OO7"), "letters for zeros", subject="007")
    assert store.subject("OO7") is None
    with pytest.raises(UsageError, match="reason is empty"):
        store.correct_run(run.id, " ", eye="left")


def test_an_erased_subject_is_gone_from_the_disk(store, tmp_path):
    store.set_subject("Withdrawn-41", age_years=71)
    with store.transaction():
        runs = [record(store, f"Withdrawn-4{index % 3}", condition=f"secret{index % 3}") for index in range(90)]
    mistaken = store.correct_run(record(store, "Withdrawn-41"), "was not Withdrawn-41", subject="other").id
    for run_id in (runs[0], runs[1], mistaken):
        store.plot_path(run_id).write_text(store.run(run_id).header.subject)
    with Store(store.path):  # Another connection keeps the log alive.
        assert store.erase_subject("Withdrawn-41") == 30
        disk = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()).lower()
    assert b"withdrawn-40" in disk
    assert b"withdrawn-41" not in disk
    assert b"secret1" not in disk
    assert [path.stem for path in tmp_path.glob("store.plots/*")] == [runs[0]]
    assert sum(len(run.trials) for run in store.runs()) == 61 * 25


def test_a_calibration_is_never_overwritten(store):
    for _ in range(2):
        store.add_calibration("unit", "c1", '{"gain": 1}')
    with pytest.raises(OcubenchError, match="different calibration"):
        store.add_calibration("unit", "c1", '{"gain": 2}')
    store.add_check("unit", "c1", {"passed": True})
    assert [each.json_text for each in store.calibrations("unit")] == ['{"gain": 1}']
    assert [each.result for each in store.checks("unit")] == [{"passed": True}]
    assert store.checks("another") == store.calibrations("another") == []


def test_frames(store):
    assert runs_frame(store).empty
    assert trials_frame(store).empty
    fill(store)
    runs, trials = runs_frame(store), trials_frame(store)
    assert list(runs.subject[:3]) == ["001017", "1017", "=1+1"]
    assert runs.seed[2] == 2**62 + 1
    assert runs.log_s_lower[0] == measured("straylight")[2]["interval"][0]
    assert runs.log_sensitivity_1_5_cpd[3] == measured("letters")[2]["log_sensitivity"]["1.5"]
    assert list(runs[runs.excluded].exclusion) == ["+ blinked"]
    assert trials.merge(runs, on="run_id").groupby("subject").size()["1017"] == 28


@pytest.mark.parametrize("figure", [float("nan"), float("inf"), [1.0, float("nan")]])
def test_a_figure_that_is_not_finite_is_refused_and_never_stored_as_missing(store, figure):
    run_id, fields = store.begin_run(header()), {"reason": None, "figure": figure}
    for write in (
        lambda: store.add_trial(run_id, replace(TRIAL, stimulus=fields)),
        lambda: store.finish_run(run_id, fields),
        lambda: store.finish_measurement(Parent("m", "glare", fields)),
    ):
        with pytest.raises(ValueError, match="Out of range"):
            write()
    (run,) = store.runs()
    assert not run.trials
    assert run.result is None


def test_a_glare_test_is_excluded_and_taken_back_as_one():
    with store_of(glare_test("007", 0.3, 1.2)) as store:
        first, _, last = store.runs()
        store.exclude_run(first.id, "dilated")
        assert [run.exclusion for run in store.runs()] == ["dilated"] * 3
        store.include_run(last.id, "another subject was")
        assert not store.runs(excluded=True)
