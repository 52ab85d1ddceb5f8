"""Two IDs of one person, and IDs that were only typing slips."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from ocubench.errors import OcubenchError
from ocubench.store import Store
from ocubench.store.questions import DifferentAge
from tests.store.study import record


@pytest.fixture
def store():
    with Store() as opened:
        yield opened


def test_joining_moves_every_visit_and_makes_one_of_a_sitting_under_both_ids(store, clock):
    clock(timedelta(days=-400))
    store.set_subject("0412", age_years=66, lens_left="cataract", lens_right="natural")
    old = store.run(record(store, "0412"))
    clock(timedelta(0))
    store.plan_visit("0412", False, {"condition": "dilated"})
    record(store, "0412", "right")
    store.set_subject("STUDY-0412", lens_left="implant")
    record(store, "STUDY-0412")

    person = store.join_subjects("0412", "STUDY-0412", "prefix left out", by="Ann")
    assert (person.run_count, int(person.age_years), person.lens_left, person.lens_right) == (
        (3, 67, "implant", "natural")
    )
    assert [each.id for each in store.search_subjects()] == ["STUDY-0412"]
    first, second = store.visits("STUDY-0412")
    assert (first.id, second.plan) == (old.visit_id, {"condition": "dilated"})
    assert [run.visit_id for run in store.runs()] == [first.id, second.id, second.id]
    moved = store.run(old.id)
    assert (moved.lens, moved.age_years, moved.result) == ("cataract", 66, old.result)
    joins = [(each.old, each.reason, each.by) for each in store.subject_changes("0412") if each.field == "id"]
    assert (joins, store.subject("0412")) == ([("0412", "prefix left out", "Ann")], person)


@pytest.mark.parametrize("warned", ["a", "b"])
def test_a_yes_under_either_id_stands_after_joining(store, warned):
    for subject in "ab":
        store.note_epilepsy(subject, "yes" if subject == warned else "no")
    assert store.join_subjects("a", "b", "one person").epilepsy == "yes"


def test_a_withdrawal_under_either_id_stands_after_joining(store):
    for subject in "ab":
        record(store, subject)
        store.set_withdrawn(subject, True, "moved away")
    store.set_withdrawn("b", False, "a mistake")
    assert store.join_subjects("a", "b", "one person").withdrawal_reason == "moved away"


def test_what_may_be_two_people_is_not_joined(store):
    record(store, "person")
    record(store, "demo", simulated=True)
    store.set_subject("person", age_years=67)
    store.set_subject("child", age_years=9)
    for pair in (("demo", "person"), ("person", "demo"), ("demo", "child"), ("person", "person"), ("person", "x")):
        with pytest.raises(OcubenchError):
            store.join_subjects(*pair, "why")
    with pytest.raises(DifferentAge):
        store.join_subjects("child", "person", "why")
    assert len(store.search_subjects()) == 3
    assert store.join_subjects("child", "person", "why", same_person=True).age_years == 67


def test_only_an_id_without_runs_or_a_warning_is_dropped(store):
    record(store, "measured")
    store.note_epilepsy("warned", "unsure")
    store.note_epilepsy("slip", "no")
    store.plan_visit("slip", False, {})
    assert [store.drop_if_unused(each) for each in ("measured", "warned", "slip", "x")] == [False, False, True, False]
    assert (store.subject("slip"), store.visits("slip")) == (None, [])


def test_the_command_joins_and_asks_about_a_different_age(store, cli):
    for subject, age in (("a", 30), ("b", 60)):
        store.set_subject(subject, age_years=age)
        record(store, subject)
    assert "--same-person" in cli("join", "a", "--into", "b", "--reason", "typo", status=1).stderr
    assert cli("join", "a", "--into", "b", "--reason", "typo", "--same-person", "--json").json["run_count"] == 2
    assert "typo" in cli("subject", "b").stdout


def test_a_terminal_is_told_first_that_a_join_is_final(cli, store, monkeypatch):
    for subject in "ab":
        store.add_subject(subject)
    asked = []
    monkeypatch.setattr("ocubench.cli.subjects.sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    monkeypatch.setattr("typer.confirm", lambda question, err: asked.append(question))
    cli("join", "a", "--into", "b", "--reason", "one person", status=1)
    assert ("cannot be undone" in asked[0], store.subject("a").id) == (True, "a")
    cli("join", "a", "--into", "b", "--reason", "one person", "--yes")
    assert (len(asked), store.subject("a").id) == (1, "b")


@pytest.mark.parametrize("ids", [("K1", "J1"), ("J1", "K1")])
def test_an_implant_under_one_id_holds_for_the_others_later_visits(store, clock, ids):
    for day, subject, lens in ((0, "J1", "cataract"), (100, "K1", "implant"), (200, "J1", None)):
        clock(timedelta(days=day))
        store.set_subject(subject, lens_left=lens)
        record(store, subject)
    store.join_subjects(*ids, "one person")
    assert [run.lens for run in store.runs()] == ["cataract", "implant", "implant"]
