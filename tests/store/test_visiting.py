"""Visits, and the rule that nothing reaches an earlier one as a side effect."""

from datetime import datetime, timedelta

import pytest

from ocubench.measurement.measuring import why_not_resumable
from ocubench.report.patient.summary import find_visit, summarise_visit
from ocubench.store import Store
from ocubench.store.exchange import export_csv, merge, open_data
from ocubench.store.questions import DifferentAge, LensInDoubt
from tests.store.study import record

DAY = timedelta(days=1)


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store") as opened:
        yield opened


def visits_of(store):
    order = [visit.id for visit in store.visits("007")]
    return [order.index(run.visit_id) for run in store.runs(subject="007")]


def test_midnight_does_not_end_a_visit_and_four_idle_hours_do(store, clock, tmp_path):
    evening = datetime(2026, 3, 14, 23, 57).astimezone()
    for minutes, eye in ((0, "right"), (5, "left")):
        clock(evening + timedelta(minutes=minutes))
        record(store, eye=eye)
    assert set(summarise_visit(store, find_visit(store, "007")).rows[0].cells) == {"left", "right"}
    for minutes in (240, 485):
        clock(evening + timedelta(minutes=minutes))
        record(store)
    record(store, simulated=True)
    assert visits_of(store) == [0, 0, 0, 1, 2]

    export_csv(store, tmp_path / "runs.csv")
    with open_data(tmp_path / "runs.csv") as file, Store(":memory:") as other:
        merge(other, file)
        assert [run.visit_id for run in other.runs()] == [run.visit_id for run in store.runs()]


def test_runs_keep_their_order_when_the_clock_is_set_back(store, clock):
    first = record(store)
    clock(-DAY)
    second = record(store)
    assert [run.id for run in store.runs()] == [first, second]
    assert find_visit(store, "007").id == store.run(second).visit_id != store.run(first).visit_id


def test_a_clock_set_back_does_not_make_an_old_run_resumable(store, clock):
    cut_short = store.run(record(store, stop_after=3))
    assert why_not_resumable(store, cut_short) is None
    clock(-DAY)
    assert "clock" in why_not_resumable(store, cut_short)
    clock(DAY)
    record(store, "another")
    clock(timedelta(hours=1))
    assert "4 hours ago" in why_not_resumable(store, cut_short)


def test_an_age_reaches_only_the_open_visit_and_a_very_different_one_is_questioned(store, clock):
    store.set_subject("007", age_years=67)
    record(store)
    clock(DAY)
    record(store)
    with pytest.raises(DifferentAge, match="same person"):
        store.set_subject("007", age_years=25)
    assert store.subject("007").age_years == 67
    store.set_subject("007", age_years=25, same_person=True, by="Ada")
    assert [run.age_years for run in store.runs()] == [67, 25]
    assert [(x.old, x.new) for x in store.subject_changes("007")] == [(None, 67), (67, 25)]
    assert store.runs()[1].amendments[0].by == store.subject_changes("007")[1].by == "Ada"


def test_the_command_asks_about_a_very_different_age(cli):
    cli("subject", "007", "--age", 67)
    assert "--same-person" in cli("subject", "007", "--age", 25, status=2).stderr
    assert cli("subject", "007", "--age", 25, "--same-person", "--json").json["age_years"] == 25


@pytest.mark.parametrize(
    ("then", "now", "wanted"),
    [
        ("implant", "implant", "implant"),
        ("cataract", "implant", "cataract"),
        (None, "natural", "natural"),
        (None, "implant", LensInDoubt),
        (None, None, LensInDoubt),
    ],
)
@pytest.mark.parametrize("moved", [{"eye": "right"}, {"subject": "008"}])
def test_a_corrected_run_gets_the_lens_that_its_new_eye_had_then(store, clock, then, now, wanted, moved):
    subject, lens = moved.get("subject", "007"), f"lens_{moved.get('eye', 'left')}"
    clock(-DAY)
    store.set_subject("007", lens_left="implant")
    clock(0 * DAY)
    store.set_subject(subject, **{lens: then})
    run_id = record(store)
    clock(100 * DAY)
    store.set_subject(subject, **{lens: now})
    if wanted is LensInDoubt:
        with pytest.raises(LensInDoubt):
            store.correct_run(run_id, "slip", **moved)
        moved, wanted = moved | {"lens": "unknown"}, None
    run = store.correct_run(run_id, "slip", **moved)
    assert (run.lens, store.visit(run.visit_id).subject) == (wanted, subject)


def test_a_backup_holds_subjects_who_were_never_measured(store):
    store.set_subject("waiting", age_years=40)
    store.plan_visit("waiting", False, {"tests": []})
    with Store(":memory:") as backup:
        merge(backup, store)
        assert backup.subject("waiting") == store.subject("waiting")
        assert backup.subject_changes("waiting") == store.subject_changes("waiting")


def test_visits_keep_their_order_after_one_run_was_made_with_the_clock_ahead(clock):
    with Store() as store:
        made = []
        for days in (900, 0, 30, 60, 90, 120):
            clock(timedelta(days=days))
            made.append(store.run(record(store, "007")).visit_id)
        assert [visit.id for visit in store.visits("007")] == made


@pytest.mark.parametrize("lens", ["cataract", "implant"])
def test_a_run_moved_to_somebody_operated_on_that_day_needs_its_lens_and_changes_no_other(store, clock, lens):
    for seconds, stated in enumerate(("cataract", "implant")):
        clock(timedelta(seconds=seconds))
        store.set_subject("007", lens_left=stated)
        record(store)
    store.set_subject("070", lens_left=lens)
    run_id = record(store, "070")
    with pytest.raises(LensInDoubt):
        store.correct_run(run_id, "slip", subject="007")
    store.correct_run(run_id, "slip", subject="007", lens=lens)
    assert [run.lens for run in store.runs()] == ["cataract", "implant", lens]
    assert (len(store.visits("007")), store.subject("007").lens_left) == (2, "implant")
