"""Runs and visits that go to the person who was really measured."""

from datetime import timedelta
from itertools import permutations

import pytest

from ocubench.errors import UsageError
from ocubench.model.facts import Facts
from ocubench.store import Store
from ocubench.store.questions import DifferentAge, SharedSitting, SimilarSubject
from tests.store.study import record

LOG = ("--instrument", "C-Quant")


@pytest.fixture
def store():
    with Store() as opened:
        yield opened


@pytest.fixture
def two_known(store, clock):
    clock(timedelta(days=-100))
    for subject in ("wrong", "right"):
        record(store, subject, "left")
    clock(timedelta())


def facts(store, subject):
    return [(run.header.eye, run.age_years, run.lens) for run in store.runs(subject=subject)]


@pytest.mark.parametrize("right_id_is", ["new", "known", "known with facts"])
@pytest.mark.parametrize("order", [(0,), (0, 1, 2), (2, 1, 0), (1, 0, 2)])
def test_a_visit_under_a_mistyped_id_moves_whole(store, clock, right_id_is, order):
    clock(timedelta(days=-400))
    if right_id_is != "new":
        store.set_subject("Y002", **{"age_years": 68, "lens_left": "cataract"} if "facts" in right_id_is else {})
    clock(timedelta())
    store.plan_visit("Y02", False, {"tests": ["straylight"]})
    store.set_subject("Y02", age_years=70, lens_left="implant", lens_right="natural")
    runs = []
    for minutes, eye in enumerate(("left", "right", "left")):
        clock(timedelta(minutes=minutes))
        runs.append(record(store, "Y02", eye))
    for place in order:
        store.correct_run(runs[place], "typo", subject="Y002", whole_visit=len(order) == 1)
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


def measure_a_visit(store, clock, subject):
    store.plan_visit(subject, False, {})
    store.set_subject(subject, age_years=71, lens_right="implant", diagnosis_left="dry AMD")
    made = []
    for minutes, eye in enumerate(("right", "left", "right"), 1):
        clock(timedelta(minutes=minutes))
        made.append(record(store, subject, eye))
    return made


@pytest.mark.parametrize(("known", "place"), [(("Anna", "Bert"), 0), (("Anna", "Bert"), 2), (("Bert",), 2), ((), 2)])
def test_a_run_that_leaves_a_visit_takes_nothing_that_was_typed_for_those_that_stay(store, clock, known, place):
    clock(timedelta(days=-180))
    for subject in known:
        store.set_subject(subject, age_years=70, lens_right="cataract")
        record(store, subject, "right")
    clock(timedelta())
    store.correct_run(measure_a_visit(store, clock, "Anna")[place], "the next patient", subject="Bert")
    assert store.visits("Anna")[-1].facts == Facts(71, lens_right="implant", diagnosis_left="dry AMD")
    assert store.visits("Bert")[-1].facts == (Facts(70.5, lens_right="cataract") if known else Facts())
    assert store.subject("Bert").lens_right == ("cataract" if known else None)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_wrong_persons_visit_that_is_moved_run_by_run_ends_as_if_moved_whole(store, clock, order):
    clock(timedelta(days=-180))
    for subject in ("Anna", "Bert"):
        store.set_subject(subject, age_years=70, lens_right="cataract")
        record(store, subject, "right")
    clock(timedelta())
    made = measure_a_visit(store, clock, "Anna")
    for place in order:
        store.correct_run(made[place], "slip", subject="Bert")
    assert [each.facts for each in store.visits("Bert")[1:]] == [
        Facts(71, lens_right="implant", diagnosis_left="dry AMD")
    ]
    assert [store.subject(each).lens_right for each in ("Anna", "Bert")] == ["cataract", "implant"]


def test_a_lens_that_was_typed_late_stays_if_the_other_person_had_a_visit_of_their_own(store, clock):
    for minutes, subject in enumerate(("Bert", "Anna")):
        clock(timedelta(minutes=minutes))
        store.set_subject(subject, lens_left="natural")
        record(store, subject, "left")
    clock(timedelta(minutes=5))
    store.set_subject("Anna", lens_left="implant", correcting=True)
    clock(timedelta(minutes=6))
    store.correct_run(record(store, "Anna", "left"), "Bert was in the chair", subject="Bert")
    assert [(run.header.subject, run.lens) for run in store.runs()] == [
        ("Bert", "natural"),
        ("Anna", "implant"),
        ("Bert", "natural"),
    ]


def test_details_that_go_with_a_run_are_named(cli, store, clock):
    record(store, "Anna")
    clock(timedelta(minutes=5))
    plain = record(store, "Anna", "right")
    assert "went with it" not in cli("correct", plain, "--subject", "Bert", "--reason", "slip").stderr
    store.set_subject("Anna", lens_left="implant", diagnosis_left="AMD", correcting=True)
    clock(timedelta(minutes=6))
    said = cli("correct", record(store, "Anna", "right"), "--subject", "Carl", "--reason", "slip").stderr
    assert "went with it (lens, diagnosis)" in said and store.subject("Anna").lens_left is None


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


def test_what_was_stated_for_a_stranger_leaves_with_their_run(store, clock):
    store.set_subject("wrong", age_years=60, lens_left="natural")
    record(store, "wrong", "left")
    clock(timedelta(hours=1))
    store.set_subject("wrong", age_years=62, lens_left="implant", correcting=True)
    store.correct_run(record(store, "wrong", "left"), "another patient", subject="right")
    assert (facts(store, "wrong"), facts(store, "right")) == ([("left", 60, "natural")], [("left", 62, "implant")])
    assert store.subject("wrong").lens_left == "natural"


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


def test_a_lens_that_was_only_copied_stays_behind_also_when_the_move_is_undone_and_made_again(store, clock):
    clock(timedelta(days=-100))
    store.set_subject("wrong", age_years=70, lens_left="cataract")
    for subject in ("wrong", "right"):
        record(store, subject)
    clock(timedelta())
    store.plan_visit("wrong", False, {})
    store.set_subject("wrong", lens_right="implant", correcting=True)
    run, _ = record(store, "wrong", "left"), record(store, "wrong", "right")
    for subject, left in 2 * [("right", None), ("wrong", "cataract")]:
        store.correct_run(run, "a slip", subject=subject, whole_visit=True)
        now = store.visits(subject)[-1].facts
        assert (now.lens_left, now.lens_right) == (left, "implant")
    assert store.subject("right").lens_left is None

    store.correct_run(run, "a slip", subject="right", whole_visit=True)
    clock(timedelta(days=100))
    store.set_subject("wrong", lens_left="implant")
    assert store.correct_run(run, "it was no slip", subject="wrong", whole_visit=True).lens == "cataract"


def test_the_command_takes_both_lenses_where_a_moved_visit_leaves_both_in_doubt(cli, clock):
    with Store() as store:
        clock(timedelta(days=-100))
        store.set_subject("wrong", lens_left="implant", lens_right="implant")
        record(store, "wrong")
        clock(timedelta())
        run, _ = record(store, "wrong", "right"), record(store, "wrong", "left")
        command = ["correct", run, "--subject", "right", "--whole-visit", "--reason", "a slip"]
        for flag, lens in (("--lens-left", "natural"), ("--lens-right", "cataract")):
            assert flag in cli(*command, status=2).stderr
            command += [flag, lens]
        cli(*command)
        assert facts(store, "right") == [("right", None, "cataract"), ("left", None, "natural")]
