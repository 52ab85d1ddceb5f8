"""Random buttons and keys, restarts, and corrections from outside. Flicker, answers, eyes and facts must hold."""

import os
import threading
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import count
from unittest import mock

import pytest
import time_machine
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from ocubench.apparatus import Reply
from ocubench.apparatus.bench.presenter import BenchPresenter
from ocubench.apparatus.bench.stimuli import FlickerStimuli
from ocubench.errors import OcubenchError
from ocubench.instrument import Instrument
from ocubench.store import Store
from tests.console.driving import STEADY_EYE, serving, until

EFFORT = int(os.environ.get("OCUBENCH_EFFORT", "1"))  # Multiplies the number of examples.
SUBJECTS = st.sampled_from(["A", "B"])
PEOPLE = {
    "Ann": {"age_years": 71, "lens_right": "implant", "lens_left": "cataract"},
    "Bo": {"age_years": 70, "lens_right": "natural", "lens_left": "natural"},
    "Cy": {"age_years": 34, "lens_right": "cataract", "lens_left": "implant"},
}
ANSWERS = st.sampled_from(["no", "no", "no", "no", "yes", "unsure"])


class ConsoleInUse(RuleBasedStateMachine):
    """What the unit does is noted beside the store, and compared with it."""

    speed = 8

    def __init__(self, path):
        super().__init__()
        self.stack, self.console = ExitStack(), ExitStack()
        self.path, self.outside = path, self.stack.enter_context(Store(path))
        self.warned = set()  # Who has said yes or unsure, by this test's own account.
        self.forbidden_flickers, self.answers = [], []
        self.between_flickers = threading.RLock()
        self.clock = self.stack.enter_context(time_machine.travel(datetime.now(UTC)))
        self.spy()
        self.restart()

    def spy(self):
        arm, flicker, present = FlickerStimuli.arm, Instrument.flicker, BenchPresenter.present

        def arm_alone(stimuli, *given):
            with self.between_flickers:
                self.subject_lit = stimuli._clearance.subject
                return arm(stimuli, *given)

        def noted_flicker(*given):
            if self.subject_lit in self.warned:
                self.forbidden_flickers.append(self.subject_lit)
            return flicker(*given)

        def noted_present(presenter, trial, trial_id):
            if isinstance(reply := present(presenter, trial, trial_id), Reply):
                self.answers.append((trial_id, reply.response))
            return reply

        self.stack.enter_context(mock.patch.object(FlickerStimuli, "arm", arm_alone))
        self.stack.enter_context(mock.patch.object(Instrument, "flicker", noted_flicker))
        self.stack.enter_context(mock.patch.object(BenchPresenter, "present", noted_present))

    def teardown(self):
        """Whatever state the example has reached, it ends with a changed eye, then a yes, then Start."""
        with self.stack:
            with self.console:
                self.change_from_outside("eye")
                self.the_eye_on_the_banner_is_the_eye_stored()
                self.change_from_outside("yes")
                self.post("order", command="stop")
                until(lambda: not self.served.state()["run"])
                before = len(self.answers)
                self.post("step", step=0)
                self.post("start")
                until(lambda: len(self.answers) > before or not self.served.state()["run"])
            self.no_flicker_follows_a_yes()
            self.check_store()

    def post(self, path, **fields):
        response = self.served.http.post(path, json={"screen_version": self.served.state()["screen_version"], **fields})
        assert response.status_code in (200, 400, 409), response.text
        return response.status_code

    def check_store(self):
        """While nothing runs."""
        stored = [(trial.trial_id, trial.response) for run in self.outside.runs() for trial in run.trials]
        assert sorted(stored) == sorted(self.answers)

    @initialize(stopped=st.booleans())
    def first_answer(self, stopped):
        """So that every example has a flicker, an answer and a run to correct."""
        self.served.begin("A")
        self.served.post("start")
        until(lambda: self.served.state() and self.answers)
        if stopped:
            self.served.post("order", command="stop")

    @rule()
    def restart(self):
        self.console.close()
        self.served = self.console.enter_context(serving(STEADY_EYE, self.console.enter_context(Store(self.path))))
        self.served.pace(self.speed)

    @rule(change=st.sampled_from(["eye", "A", "B", "exclude", "yes", "join"]))
    def change_from_outside(self, change):
        if not (runs := self.outside.runs(limit=1)):
            return
        run, subject = runs[0], runs[0].header.subject
        other = "B" if subject == "A" else "A"
        with self.between_flickers:
            if change == "eye":
                self.outside.correct_run(run.id, "slip", eye="left" if run.header.eye == "right" else "right")
            elif change in ("A", "B"):
                self.outside.correct_run(run.id, "slip", subject=change)
            elif change == "exclude":
                self.outside.exclude_run(run.id, "slip")
            elif change == "yes":
                self.outside.note_epilepsy(subject, "yes")
                self.warned.add(subject)
            elif self.outside.subject(other):
                try:
                    self.outside.join_subjects(other, subject, "one person")
                except OcubenchError:
                    return
                self.warned = {subject if each == other else each for each in self.warned}

    @invariant()
    def no_flicker_follows_a_yes(self):
        assert not self.forbidden_flickers

    @invariant()
    def the_eye_on_the_banner_is_the_eye_stored(self):
        """A run that was corrected while it ran must be stopping."""
        state, operator = self.served.state(), self.served.controller.navigation.operator
        run_id = (state.get("made") or {}).get("run") or (state["screen"] == "run" and operator and operator.run_id)
        if run_id and self.outside.run(run_id).header.eye != state["visit"]["steps"][state["visit"]["at"]]["eye"]:
            assert state["screen"] == "run"
            assert operator.view()["command"] == "stop"

    @invariant()
    def no_answer_is_lost(self):
        if not self.served.state()["run"]:
            self.check_store()


class ByRequests(ConsoleInUse):
    @rule(subject=SUBJECTS, answer=ANSWERS, tests=st.sampled_from([["straylight"], ["straylight", "csf"]]))
    def admit(self, subject, answer, tests):
        if self.post("choose", subject=subject) == 200:
            self.post("begin", epilepsy=answer, plan={"tests": tests})
            if answer != "no":
                self.warned.add(subject)

    @rule(step=st.none() | st.integers(0, 3), resuming=st.booleans(), answers=st.sampled_from([1, 2, 9]))
    def measure(self, step, resuming, answers):
        if step is not None:
            self.post("step", step=step)
        visit, before = self.served.state()["visit"], len(self.answers)
        resumable = resuming and visit and visit["steps"][visit["at"]]["resumable"]
        if (self.post("resume", run=resumable["id"]) if resumable else self.post("start")) == 200:
            eye, operator = visit["steps"][visit["at"]]["eye"], self.served.controller.navigation.operator
            until(lambda: len(self.answers) >= before + answers or not self.served.state()["run"])
            if operator and operator.run_id:
                assert self.outside.run(operator.run_id).header.eye == eye

    @rule(command=st.sampled_from(["stop", "stop", "pause", "go", "skip"]))
    def order(self, command):
        self.post("order", command=command)
        if command == "stop":
            until(lambda: not self.served.state()["run"])

    @rule(move=st.sampled_from(["results", "history", "check", "back", "leave", "baseline"]))
    def look_around(self, move):
        self.post(move)


class WithWrongIds(ConsoleInUse):
    """The operator mistypes IDs and calls up the wrong people, but always types the facts of the one in the chair."""

    speed = 1000

    def __init__(self, path):
        super().__init__(path)
        self.truth, self.slips = {}, count()  # For each run, who sat in the chair.

    @initialize()
    def first_answer(self):
        self.sit("Ann", "mistyped", "no", 2)

    def change_from_outside(self, change):
        """Others would change what the runs are checked against."""

    def begin(self, typed, seated, answer):
        self.served.post("leave")
        self.served.post("choose", subject=typed, new_subject=True)
        return self.post("begin", epilepsy=answer, facts=PEOPLE[seated], plan={"tests": ["straylight", "csf"]})

    def run_step(self, step, seated):
        if self.post("step", step=step) == 200 and self.post("start") == 200:
            self.served.reach("verdict")
            self.truth.update({run.id: seated for run in self.outside.runs() if run.id not in self.truth})

    @rule(seated=st.sampled_from(list(PEOPLE)), wrong=st.sampled_from(list(PEOPLE)), answer=ANSWERS)
    def call_up_and_think_again(self, seated, wrong, answer):
        """Begin is refused by a question, or never pressed."""
        before = self.outside.subject(wrong)
        if before and abs(PEOPLE[seated]["age_years"] - PEOPLE[wrong]["age_years"]) > 2:
            assert self.begin(wrong, seated, answer) == 400
        self.served.post("leave")
        assert self.outside.subject(wrong) == before

    @rule(
        seated=st.sampled_from(list(PEOPLE)),
        slip=st.sampled_from([None, "mistyped", "twin", "wrong person"]),
        answer=ANSWERS,
        runs=st.integers(1, 2),
    )
    def sit(self, seated, slip, answer, runs):
        self.clock.shift(timedelta(hours=5))
        wrong = {"Ann": "Bo", "Bo": "Ann"}.get(seated, seated)
        typed = {"mistyped": f"{seated}{next(self.slips)}", "twin": seated.upper(), "wrong person": wrong}.get(
            slip, seated
        )
        before = self.outside.subject(typed)
        assert self.begin(typed, seated, answer) == 200
        for step in range(runs):
            self.run_step(step, seated)
        if answer != "no":
            self.warned.add(seated)
        if typed != seated:
            made = self.served.state()["made"]["run"]
            changes = {"subject": seated, "whole_visit": True}
            going_on = self.outside.open_visit(seated, simulated=True)
            has_runs_today = going_on and self.outside.count_runs(visit=going_on.id)
            confirmed = ["same_person" if has_runs_today else "new_subject"]
            self.served.post("correct", run=made, changes=changes, reason="slip", by="Al", confirmed=confirmed)
            assert self.served.state()["subject"]["id"] == seated
            after = self.outside.subject(typed)
            assert not before or [getattr(after, x) for x in PEOPLE[seated]] == [
                getattr(before, x) for x in PEOPLE[seated]
            ]
        self.run_step(0, seated)

    @invariant()
    def every_run_has_the_age_and_lens_of_whoever_sat_there(self):
        for run in self.outside.runs():
            seated = self.truth.get(run.id, run.header.subject)
            expected = seated, PEOPLE[seated]["age_years"], PEOPLE[seated][f"lens_{run.header.eye}"]
            assert (run.header.subject, round(run.age_years), run.lens) == expected


class ByKeysAndButtons(ConsoleInUse):
    def __init__(self, path, open_tab):
        self.open_tab, self.page = open_tab, None
        super().__init__(path)

    @rule()
    def restart(self):
        super().restart()
        if self.page:
            self.page.close()
        self.page = self.open_tab(self.served)

    def teardown(self):
        self.page.close()
        super().teardown()

    def settled(self):
        """The state, once the page has caught up with it."""
        while self.page.get_attribute("body", "data-screen-version") != str(
            (state := self.served.state())["screen_version"]
        ):
            time.sleep(0.02)
        return state

    @rule(
        keys=st.lists(
            st.sampled_from([*"nyupagbtie12-", "Enter", "Enter", "Enter", "Escape", "Tab"]), min_size=3, max_size=6
        )
    )
    def press(self, keys):
        for key in keys:
            before = self.settled()
            focus = self.page.evaluate("() => document.activeElement.localName")
            self.page.keyboard.press(key)
            time.sleep(0.05)
            after = self.settled()
            stopped = before["screen"] == "verdict" and before["outcome"]["state"] == "unfinished"
            if (focus in ("input", "select") and len(key) == 1) or (stopped and key == "Enter" and focus != "button"):
                assert after["screen_version"] == before["screen_version"]
            if (subject := after["subject"]) and subject["flicker_barred_by"]:
                self.warned.add(subject["id"])

    @rule(which=st.integers(0, 11))
    def click(self, which):
        self.settled()
        self.page.evaluate(
            """(which) => {
                const scope = document.querySelector("dialog[open]") ?? document.getElementById("workspace");
                const buttons = [...scope.querySelectorAll("button:enabled")].filter((each) => each.offsetParent);
                buttons[which % buttons.length]?.click();
            }""",
            which,
        )
        self.settled()


@pytest.fixture
def explore(checked_today, runs_with, tmp_path_factory):
    runs_with(trials=4, practice=False)

    def run(machine, *given, **limits):
        """A run keeps its own time, so no example repeats exactly, and none is shrunk."""
        run_state_machine_as_test(
            lambda: machine(tmp_path_factory.mktemp("random") / "store", *given),
            settings=settings(phases=["generate"], **limits),
        )

    return run


@pytest.mark.parametrize("examples", [2, pytest.param(6 * EFFORT, marks=pytest.mark.slow)])
def test_random_requests(explore, examples):
    explore(ByRequests, max_examples=examples, stateful_step_count=12)


@pytest.mark.parametrize("examples", [1, pytest.param(4 * EFFORT, marks=pytest.mark.slow)])
def test_random_wrong_ids(explore, examples):
    explore(WithWrongIds, max_examples=examples, stateful_step_count=6)


@pytest.mark.slow
def test_random_keys_and_buttons(explore, visit):
    explore(ByKeysAndButtons, visit, max_examples=4 * EFFORT, stateful_step_count=8)
