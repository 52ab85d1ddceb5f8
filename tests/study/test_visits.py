"""Second attempts, amendments and renamings."""

from datetime import timedelta
from itertools import product
from pathlib import Path

import pytest

from ocubench.measurement.visit import Draft, PlannedVisit
from ocubench.model.values import today
from ocubench.store import Store
from ocubench.study import roster
from ocubench.study.progress import subject_progress
from ocubench.study.protocol import Protocol
from ocubench.study.protocol_file import read_protocol
from ocubench.study.visits import OffProtocol, plan_of, require_on_protocol
from tests.store.study import record

CASES = Path(__file__).with_name("cases")
DAY = timedelta(days=1)
FIELDS = {
    "name": "trial",
    "site": "A",
    "measurements": {"s": {"test": "straylight", "procedure": "published", "start_log_c": 2.3}},
    "visits": [
        {"name": "preop", "measurements": ["s"]},
        {"name": "month 1", "measurements": ["s"], "window_days": [28, 35]},
    ],
}
PROTOCOL = Protocol(**FIELDS)


@pytest.fixture
def store():
    with Store() as opened:
        yield opened


def begin(store, visit, protocol=PROTOCOL, subject="007", anyway=False, **facts):
    draft = Draft(subject, "no", facts)

    def make_plan():
        if not anyway:
            require_on_protocol(store, protocol, draft, False, visit)
        return plan_of(store, protocol, subject, False, visit)

    return PlannedVisit.begin(store, draft, False, make_plan)


def measure(visit, steps=(0, 1), **changes):
    for request in (visit.steps()[at].request for at in steps):
        settings = {"start_log_c": 2.3, **request.labels}
        record(visit.store, visit.subject, request.eye, condition=request.condition, settings=settings, **changes)


def visits(store, protocol=PROTOCOL):
    return subject_progress(store, protocol, "007", False).visits


@pytest.mark.parametrize("days_later", [0, 2])
def test_a_visit_that_is_taken_up_asks_only_for_what_it_lacks(store, clock, days_later):
    first = begin(store, "preop")
    measure(first, [0], habit="one_button")
    measure(first, [1])
    clock(days_later * DAY)
    again = begin(store, "preop")
    assert ([step.done for step in again.steps()], again.first_to_do()) == ([False, True], 0)
    assert (visits(store)[0].state, visits(store)[0].lacking) == ("incomplete", ["S, right"])
    measure(again, [0])
    assert (visits(store)[0].state, visits(store)[0].off_protocol, again.first_to_do()) == ("done", [], None)


def test_windows_count_from_the_visit_that_has_results(store, clock):
    measure(begin(store, "preop"), [0], stop_after=2)
    clock(20 * DAY)
    assert visits(store)[0].state == "due"
    measure(begin(store, "preop"))
    assert (visits(store)[0].day, visits(store)[1].window[0]) == (today(), today() + 28 * DAY)


def test_finishing_a_visit_after_surgery_is_asked_about_and_marked(store, clock):
    measure(begin(store, "preop", lens_left="cataract"), [0])
    clock(10 * DAY)
    with pytest.raises(OffProtocol, match="left eye has had a lens implant"):
        begin(store, "preop", lens_left="implant")
    assert store.subject("007").lens_left == "cataract"
    measure(begin(store, "preop", anyway=True, lens_left="implant"), [1])
    assert visits(store)[0].off_protocol == ["the left eye has had a lens implant since the visit was begun"]


def test_visits_out_of_order_are_asked_about_and_marked(store):
    for name, warning in (("month 1", "preop has not been made"), ("preop", "month 1 has been made already")):
        with pytest.raises(OffProtocol, match=warning):
            begin(store, name)
        measure(begin(store, name, anyway=True))
        assert "made before preop" in visits(store)[1].off_protocol


def test_surgery_between_two_visits_of_one_sitting_does_not_reach_back(store):
    measure(begin(store, "preop", lens_left="cataract"))
    measure(begin(store, "month 1", lens_left="implant"))
    assert [run.lens for run in store.runs(eye="left")] == ["cataract", "implant"]


def test_a_visit_is_judged_by_what_it_was_asked(store, clock):
    measure(begin(store, "preop"))
    clock(30 * DAY)
    measure(begin(store, "month 1"), [0])
    later = {"name": "month 1", "measurements": ["s"], "window_days": [40, 50]}
    twice = {"s": FIELDS["measurements"]["s"] | {"repeats": 2}}
    amended = Protocol(**FIELDS | {"measurements": twice, "visits": [FIELDS["visits"][0], later]})
    found = [(each.state, each.lacking, each.off_protocol, each.earlier_protocol) for each in visits(store, amended)]
    assert found == [("done", [], [], PROTOCOL.hash), ("incomplete", ["S, left"], [], PROTOCOL.hash)]
    assert len(begin(store, "month 1", amended).steps()) == 2


def test_a_run_that_holds_no_protocol_is_judged_by_its_visits_plan(store):
    for request in (step.request for step in begin(store, "preop").steps()):
        study = {name: value for name, value in request.labels["study"].items() if name != "content"}
        record(
            store, eye=request.eye, condition="preop", settings={"start_log_c": 2.3, **request.labels, "study": study}
        )
    twice = {"s": FIELDS["measurements"]["s"] | {"repeats": 2}}
    assert visits(store, Protocol(**FIELDS | {"measurements": twice}))[0].state == "done"


def test_a_visit_that_is_done_is_asked_about_and_marked_on_another_day(store, clock):
    measure(begin(store, "preop"))
    measure(begin(store, "preop"))
    assert visits(store)[0].off_protocol == []
    done_on = visits(store)[0].day
    clock(30 * DAY)
    with pytest.raises(OffProtocol, match=f"preop was done on {done_on}"):
        begin(store, "preop")
    measure(begin(store, "preop", anyway=True), [0])
    assert visits(store)[0].off_protocol == [f"measured again on {today()}"]


@pytest.mark.parametrize(("day", "marks"), [(30, []), (22, ["outside its window"])])
def test_what_was_asked_holds_for_a_visit_that_was_put_right_or_exported(store, clock, cli, day, marks):
    measure(begin(store, "preop"))
    clock(day * DAY)
    measure(begin(store, "preop", anyway=True))
    store.correct_run(store.runs()[-1].id, "a slip", condition="month 1", whole_visit=True)
    earlier = FIELDS["visits"][1] | {"window_days": [20, 25]}
    twice = {"s": FIELDS["measurements"]["s"] | {"repeats": 2, "start_log_c": 2.5}}
    amended = Protocol(**FIELDS | {"measurements": twice, "visits": [FIELDS["visits"][0], earlier]})
    cli("export", "site.csv")
    cli("import", "site.csv", "--store", "centre")
    with Store("centre") as centre:
        for found in (visits(each, amended) for each in (store, centre)):
            assert [(visit.state, visit.off_protocol) for visit in found] == [("done", []), ("done", marks)]


def test_a_renamed_visit_is_noticed(store):
    measure(begin(store, "preop"))
    renamed = Protocol(**FIELDS | {"visits": [{"name": "baseline", "measurements": ["s"]}]})
    assert "1 subject with the visit 'preop', which the protocol lacks" in roster.Roster(store, renamed).renaming()


def test_a_later_visit_can_be_added_to_a_study_that_came_as_an_export(store, cli):
    [request] = read_protocol(CASES / "two_visits.toml").requests("007", "baseline")
    settings = {"start_log_c": 2.5, **request.labels}
    record(store, eye="right", procedure="adaptive", condition="Baseline", settings=settings)
    [subject] = cli("study", "status", CASES / "two_visits_amended.toml", "--json").json["subjects"]
    assert [(each["state"], each["off_protocol"]) for each in subject["visits"]] == [
        ("done", []),
        *[("upcoming", [])] * 2,
    ]


def test_status_shows_a_withdrawal_after_the_last_visit(store, cli):
    protocol = read_protocol(CASES / "two_visits.toml")
    for visit in protocol.visits:
        [request] = protocol.requests("007", visit.name)
        record(store, eye="right", condition=visit.name, settings=request.labels)
    store.set_withdrawn("007", True, "moved away")
    last_row = cli("study", "status", CASES / "two_visits.toml").stdout.splitlines()[-1]
    assert last_row.split() == ["007", "withdrawn", "moved", "away"]


def test_a_renaming_is_noticed(store):
    measure(begin(store, "preop"))
    for changes, subjects, words in (
        ({"name": "Trial"}, 1, "only the spelling differs"),
        ({"name": "the trial"}, 0, 'formerly = ["trial"]'),
        ({"name": "the trial", "formerly": ["trial"]}, 1, None),
    ):
        everyone = roster.Roster(store, Protocol(**FIELDS | changes))
        assert [each.visits[0].state for each in everyone.progress(False)] == ["done"] * subjects
        assert words in everyone.renaming() if words else everyone.renaming() is None


def test_the_due_list_is_that_of_everyones_full_progress(store, clock):
    third = {"name": "month 2", "measurements": ["s"], "window_days": [5, 12], "after": "month 1"}
    first = Protocol(**FIELDS | {"late_for_days": 4, "visits": [*FIELDS["visits"], third]})
    earlier = [FIELDS["visits"][0], FIELDS["visits"][1] | {"window_days": [20, 25]}, third]
    amended = Protocol(**FIELDS | {"late_for_days": 4, "visits": earlier})
    measure(begin(store, "preop", first, "stopped"), [0], stop_after=2)
    for subject in ("late", "half", "whole", "excluded", "withdrawn"):
        measure(begin(store, "preop", first, subject))
    store.set_withdrawn("withdrawn", True, "moved away")
    clock(29 * DAY)
    for subject, steps in (("half", [0]), ("whole", [0, 1]), ("excluded", [0])):
        measure(begin(store, "month 1", first, subject), steps)
    store.exclude_run(store.runs()[-1].id, "dilated")
    states = set()
    for day, protocol in product((29, 30, 34, 35, 36, 39, 40, 45, 46), (first, amended)):
        clock(day * DAY)
        everyone = roster.Roster(store, protocol)
        full = [(each.subject.id, visit) for each in everyone.progress(False) for visit in each.waiting()]
        assert sorted(everyone.waiting(False), key=str) == sorted(full, key=str)
        states |= {visit.state for _, visit in full}
    assert states == {"due", "late", "incomplete"}
