from dataclasses import replace

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from ocubench.instrument import Instrument
from ocubench.measurement import Command, Operator, Request, measure
from tests.instrument.faults import DAMAGE, FAULTS, FailingStore, FaultyWire, attempt, audit, finish

SHORT = Request("a", "left", "straylight", "published", trials=2, seed=1, practice=False)


def clean_run(request):
    wire, store = FaultyWire(seed=1), FailingStore()
    return finish(wire, store, request, lives=1), wire, store


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("request_", [SHORT, replace(SHORT, test="csf", trials=1)], ids=["straylight", "csf"])
def test_each_transfer_fails_in_turn(request_, fault):
    clean, wire, _ = clean_run(request_)
    for number in range(wire.transfers):
        wire, store = FaultyWire(seed=1), FailingStore()
        wire.plan = {number: fault}.get
        run = finish(wire, store, request_, lives=1 if fault in DAMAGE else 5)
        assert wire.faults == 1 and len(run.trials) == request_.trials
        audit(wire, run.trials)
        assert fault == "reset" or run.result == clean.result
        wire.bench.sleep(0.5)
        assert wire.bench.board.light is None


@pytest.mark.parametrize("fault", ["disk full", "kill"])
def test_each_commit_fails_in_turn(fault):
    clean, _, store = clean_run(SHORT)
    for number in range(store.writes):
        wire, store = FaultyWire(seed=1), FailingStore()
        store.plan = {number: fault}.get
        run = finish(wire, store, SHORT, lives=2)
        assert store.faults == 1 and run.result == clean.result
        audit(wire, run.trials)


def test_the_audit_can_fail():
    run, wire, _ = clean_run(replace(SHORT, trials=4))
    first, second, *rest = run.trials
    flipped = replace(first, response={"left": "right", "right": "left"}[first.response])
    for wrong in ([first, *rest], [first, first, second, *rest], [second, first, *rest], [flipped, second, *rest]):
        with pytest.raises(AssertionError):
            audit(wire, wrong)


@pytest.mark.slow
@pytest.mark.parametrize("asked", [{"test": "straylight"}, {"test": "csf", "trials": 30}])
def test_with_one_frame_in_twenty_damaged_the_result_is_the_same(asked):
    request, rng = Request("a", "left", seed=2, **asked), np.random.default_rng(3)
    clean, damaged = FaultyWire(seed=2, habit=""), FaultyWire(seed=2, habit="")
    damaged.plan = lambda number: rng.choice(["drop", "corrupt"]) if rng.random() < 0.05 else None
    results = [measure(Instrument(wire), FailingStore(), request).result for wire in (clean, damaged)]
    assert damaged.faults > 40 and results[0] == results[1]


class Fidget(Operator):
    def __init__(self, pause_at, stop_at):
        self._calls, self._pause_at, self._stop_at = 0, pause_at, stop_at

    def command(self):
        self._calls += 1
        if self._calls >= self._stop_at:
            return Command.STOP
        return Command.PAUSE if 0 <= self._calls - self._pause_at < 4 else Command.GO


class LivesOfAHost(RuleBasedStateMachine):
    REQUEST = replace(SHORT, trials=8)

    def __init__(self):
        super().__init__()
        self.wire, self.store = FaultyWire(seed=4), FailingStore()

    @rule(
        faults=st.dictionaries(st.integers(0, 120), st.sampled_from(FAULTS), max_size=5),
        commits=st.dictionaries(st.integers(0, 3), st.sampled_from(["disk full", "kill"]), max_size=1),
        pause_at=st.integers(0, 60),
        stop_at=st.integers(1, 80),
    )
    def work(self, faults, commits, pause_at, stop_at):
        self.wire.plan = {self.wire.transfers + number: fault for number, fault in faults.items()}.get
        self.store.plan = {self.store.writes + number: fault for number, fault in commits.items()}.get
        attempt(self.wire, self.store, self.REQUEST, Fidget(pause_at, stop_at))
        self.wire.plan = self.store.plan = {}.get

    @rule(duration_s=st.floats(0.5, 2))
    def stand_idle(self, duration_s):
        self.wire.bench.sleep(duration_s)
        assert self.wire.bench.board.light is None

    @rule()
    def reset_the_board(self):
        self.wire.reset_board()

    @invariant()
    def the_store_holds_the_eyes_answers(self):
        for run in self.store.runs():
            audit(self.wire, run.trials, finished=False)

    def teardown(self):
        audit(self.wire, finish(self.wire, self.store, self.REQUEST, lives=6).trials)


TestLivesOfAHost = LivesOfAHost.TestCase
TestLivesOfAHost.settings = settings(max_examples=20, stateful_step_count=8)
