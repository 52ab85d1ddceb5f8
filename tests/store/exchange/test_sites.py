"""Two sites and a centre act and merge at random. A plain model says what each store must then hold."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest
import time_machine
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as explore

from ocubench.store import Store
from ocubench.store.exchange import merge
from tests.store.study import header

EFFORT = int(os.environ.get("OCUBENCH_EFFORT", "1"))
SITES = st.sampled_from("ABC")
PICKS = st.integers(0, 30)


@dataclass(frozen=True, order=True)
class Act:
    number: int
    kind: str
    about: str  # A subject's ID or a run's.
    value: object = None


class Model:
    """What follows from a set of acts. IDs are never reused here, so an ID stands for a subject."""

    def __init__(self, acts):
        self.acts, self.person = sorted(acts), {act.about: act.about for act in acts if act.kind == "added"}
        for act in self.acts:
            if act.kind == "joined" or (act.kind == "mistyped" and self.person[act.about] == act.about):
                gone, kept = self.person[act.about], self.person[act.value]
                self.person = {each: kept if now == gone else now for each, now in self.person.items()}
        erased = {self.person[act.about] for act in self.of_kind("erased")}
        self.people = sorted(set(self.person.values()) - erased)
        self.runs = {}
        for act in self.of_kind("measured", "labelled"):
            self.runs.setdefault(act.about, {}).update(act.value)
        for run_id, run in list(self.runs.items()):
            run["subject"] = self.person[run["subject"]]
            if run["subject"] in erased:
                del self.runs[run_id]

    def of_kind(self, *kinds, person=None):
        return [act for act in self.acts if act.kind in kinds and (not person or self.person[act.about] == person)]

    def standing(self, kind, person):
        ended = {number for act in self.of_kind(f"no longer {kind}", person=person) for number in act.value}
        return frozenset(act.number for act in self.of_kind(kind, person=person)) - ended


def content(store):
    people = sorted(store.search_subjects(limit=None), key=lambda each: each.id)
    visits = [store.visits(each.id) for each in people]
    runs = {run.id: run.as_dict() for run in store.runs()}
    return people, visits, runs, [store.subject_changes(each.id) for each in people]


class Sites(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.travel = time_machine.travel(datetime(2027, 1, 1, 9, tzinfo=UTC), tick=False)
        self.clock = self.travel.start()
        self.stores, self.known = {site: Store(":memory:") for site in "ABC"}, {site: set() for site in "ABC"}
        self.acts, self.moved = 0, False

    @initialize(erasing=st.booleans())
    def start(self, erasing):
        self.erasing = erasing
        for site in "AAB":
            self.measure(site, None, 2)
        self.share_all()

    def note(self, site, kind, about, value=None):
        self.acts += 1
        self.known[site].add(Act(self.acts, kind, about, value))
        self.clock.shift(timedelta(minutes=1))

    def pick(self, site, pick, kind="people"):
        found = list(getattr(Model(self.known[site]), kind))  # Not sorted: run IDs are random.
        return found[pick % len(found)] if found else None

    def share_all(self):
        for into, source in ("CA", "CB", "AC", "BC"):
            self.send(into, source)

    @rule(site=SITES, pick=st.none() | PICKS, runs=st.integers(1, 2))
    def measure(self, site, pick, runs):
        self.clock.shift(timedelta(days=1))
        store, subject = self.stores[site], None if pick is None else self.pick(site, pick)
        if subject is None:
            subject = f"{site}{self.acts}"
            self.note(site, "added", subject)
        elif store.subject(subject).age_years is None:
            assert self.moved  # The visit in which it was stated has gone to somebody else.
        if not store.subject(subject) or store.subject(subject).age_years is None:
            store.plan_visit(subject, False, {})
            store.set_subject(subject, age_years=60, lens_left="natural")
            self.clock.shift(timedelta(minutes=1))  # Or they would count as stated after the first run.
        for _ in range(runs):
            run = store.run(store.begin_run(header(subject)))
            assert run.lens == store.subject(subject).lens_left and 60 <= run.age_years < 61
            labels = {"subject": subject, "eye": "left", "exclusion": None, "lens": run.lens}
            self.note(site, "measured", run.id, tuple(labels.items()))

    @rule(site=SITES, pick=PICKS)
    def operate(self, site, pick):
        self.clock.shift(timedelta(days=1))
        if (subject := self.pick(site, pick)) and self.stores[site].subject(subject).lens_right != "implant":
            self.stores[site].set_subject(subject, lens_right="implant")
            self.note(site, "implanted", subject)

    @rule(site=SITES, pick=PICKS, kind=st.sampled_from(["warned", "withdrawn"]), ending=st.booleans())
    def warn(self, site, pick, kind, ending):
        store, subject = self.stores[site], self.pick(site, pick)
        if subject and ending:
            store.overturn_epilepsy(subject, "why") if kind == "warned" else store.set_withdrawn(subject, False, "why")
            # A move copies what stood under the wrong ID, so all that this site knows of may have been ended.
            model = Model(self.known[site])
            self.note(
                site,
                f"no longer {kind}",
                subject,
                frozenset(act.number for act in model.of_kind(kind, person=None if self.moved else subject)),
            )
        elif subject:
            store.note_epilepsy(subject, "yes") if kind == "warned" else store.set_withdrawn(subject, True, "why")
            self.note(site, kind, subject)

    @rule(site=SITES, one=PICKS, other=PICKS)
    def join(self, site, one, other):
        gone, kept = self.pick(site, one), self.pick(site, other)
        if gone != kept:
            self.stores[site].join_subjects(gone, kept, "one person")
            self.note(site, "joined", gone, kept)

    @rule(site=SITES, pick=PICKS, reason=st.sampled_from([None, "blinked", "dilated"]))
    def exclude(self, site, pick, reason):
        store, run_id = self.stores[site], self.pick(site, pick, "runs")
        if run_id and store.run(run_id).exclusion != reason:
            store.exclude_run(run_id, reason) if reason else store.include_run(run_id, "why")
            self.note(site, "labelled", run_id, (("exclusion", reason),))

    @rule(site=SITES, pick=PICKS, to=PICKS, whole_visit=st.booleans())
    def put_right(self, site, pick, to, whole_visit):
        if self.erasing:  # What one site has erased, another cannot afterwards give to somebody else.
            self.share_all()
        store, run_id, target = self.stores[site], self.pick(site, pick, "runs"), self.pick(site, to)
        if not run_id or (source := store.run(run_id).header.subject) == target:
            return
        moved = store.runs(visit=store.run(run_id).visit_id) if whole_visit else [store.run(run_id)]
        recorded_lens = store.subject(target).lens_left  # None if the visit that stated it has gone to somebody else.
        store.correct_run(run_id, "slip", subject=target, whole_visit=whole_visit, same_person=True)
        self.moved = True
        for run in map(store.run, (each.id for each in moved)):
            assert run.lens in ("natural", recorded_lens)
            self.note(site, "labelled", run.id, (("subject", target), ("lens", run.lens)))
        if store.subject(source) is None:
            self.note(site, "mistyped", source, target)
        if self.erasing:
            self.share_all()

    @precondition(lambda self: self.erasing)
    @rule(site=SITES, pick=PICKS)
    def erase(self, site, pick):
        if subject := self.pick(site, pick):
            self.stores[site].erase_subject(subject)
            self.note(site, "erased", subject)

    @rule(into=SITES, source=SITES)
    def send(self, into, source):
        if into != source:
            assert merge(self.stores[into], self.stores[source]).conflicts == []
            self.known[into] |= self.known[source]

    @invariant()
    def each_store_holds_what_its_acts_lead_to(self):
        for site, store in self.stores.items():
            self.check(store, Model(self.known[site]))

    def check(self, store, model):
        people = {each.id: each for each in store.search_subjects(limit=None)}
        assert sorted(people) == model.people
        held = {run.id: run.as_dict() for run in store.runs()}
        assert held.keys() == model.runs.keys()
        for run_id, labels in model.runs.items():
            # A lens that was unknown may be learnt from a run that joins the visit later.
            lenses = [labels["lens"]] if labels["lens"] else [None, "natural"]
            assert any(held[run_id].items() >= (labels | {"lens": lens}).items() for lens in lenses)
        for subject, person in people.items():
            for kind, stands in (("warned", person.barred_from_flicker), ("withdrawn", bool(person.withdrawn_at))):
                # After a move one may stand for two people, but none is ever lost.
                assert stands or not model.standing(kind, subject)
                assert self.moved or stands == bool(model.standing(kind, subject))
            assert person.lens_right == "implant" or not model.of_kind("implanted", person=subject)

    def teardown(self):
        try:
            merged = []
            for order in permutations("ABC"):
                with Store(":memory:") as store:
                    for site in order:
                        assert merge(store, self.stores[site]).conflicts == []
                    self.check(store, Model(set().union(*self.known.values())))
                    merged.append(content(store))
            self.share_all()
            assert all(each == merged[0] for each in (*merged, *map(content, self.stores.values())))
        finally:
            self.travel.stop()


@pytest.mark.parametrize("examples", [5, pytest.param(60 * EFFORT, marks=pytest.mark.slow)])
def test_any_order_gives_the_same_store(examples):
    explore(Sites, settings=settings(max_examples=examples, stateful_step_count=25, phases=["generate"]))


def test_an_earlier_join_that_arrives_late_takes_the_runs_from_the_person_who_had_them():
    sites = Sites()
    sites.start(erasing=False)
    sites.measure("B", None, 1)
    sites.join("C", 2, 1)  # B6 is A3.
    sites.put_right("A", 0, 2, whole_visit=True)  # A0 is B6.
    sites.put_right("B", 4, 3, whole_visit=True)  # B6 is B9.
    sites.teardown()
    assert {each.id: each.run_count for each in sites.stores["C"].search_subjects()} == {"A3": 4, "B9": 3}
