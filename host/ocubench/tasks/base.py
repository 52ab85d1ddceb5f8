"""What a task must say about itself. Nothing outside the tasks branches on which task it is."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from typing import ClassVar

import numpy as np

from ocubench.errors import one_of
from ocubench.tasks.faults import NOT_MEASURABLE, Fault, is_excess
from ocubench.tasks.plans import Plan, plan_for
from ocubench.tasks.scene import Pattern, Picture, Scene
from ocubench.tasks.trials import SIDES, Answer, ContrastTrial, DirectionTrial, Response, parts_of

_AXES = (SIDES, ("up", "down"))


class Task(ABC):
    """What the estimator needs to know of a way of asking."""

    name: ClassVar[str]
    stimuli: ClassVar[str]  # What it shows, in the plural.
    stimuli_per_trial: ClassVar[int] = 1
    takes_dont_know: ClassVar[bool] = False
    trials_to_judge: ClassVar[int] = 24  # Before these, guessing cannot be told from bad luck.
    trials_for_a_result: ClassVar[int] = 56  # With these, about nine ordinary people in ten get one.

    def plan_for(self, alternatives: int) -> Plan:
        return plan_for(alternatives)

    @abstractmethod
    def trial(
        self, frequency: float, contrasts: Sequence[float], alternatives: int, rng: np.random.Generator
    ) -> ContrastTrial: ...

    @abstractmethod
    def owns(self, trial: ContrastTrial) -> bool:
        """Whether this task could have made the trial."""

    @abstractmethod
    def checked(self, response: Response) -> Response:
        """The response in its one spelling, or UsageError."""

    @abstractmethod
    def habit(self, answers: Sequence[Answer]) -> Fault | None:
        """A way of answering that spoils the run, if the answers show one."""


class DrawnTask(Task):
    """A task that an apparatus shows. As it stands, each trial is answered with one of `answers`."""

    title: ClassVar[str] = ""  # For the console's list.
    answers: ClassVar[tuple[str, ...]]
    if_reversed: ClassVar[str]  # Advice for a subject who gives the opposite of the right answers.

    @property
    def keyed(self) -> bool:
        """Whether the operator keys the answers, because the bench's two buttons cannot give them."""
        return set(self.answers) != set(SIDES)

    def from_keys(self, keys: str | Sequence[str | None]) -> Response:
        """The response, from a key for each stimulus."""
        parts = parts_of(keys)
        return self.checked(str(parts[0]) if len(parts) == self.stimuli_per_trial == 1 else keys)

    def instructions(self, on_page: bool) -> str:
        """Their code in the catalogue."""
        return f"task.{self.name}.{'page' if on_page else 'bench'}"

    @abstractmethod
    def scene(self, trial: ContrastTrial) -> Scene: ...

    def sample_scene(self, frequency: float) -> Scene:
        """Any one, for where its places lie."""
        contrasts = [1.0] * self.stimuli_per_trial
        return self.scene(self.trial(frequency, contrasts, len(self.answers), np.random.default_rng(0)))

    def checked(self, response: Response) -> Response:
        return one_of(str(response), "answer", self.answers)

    def habit(self, answers: Sequence[Answer]) -> Fault | None:
        favourite = max(Counter(answer.response for answer in answers).values())
        if favourite >= 0.9 * len(answers) and sum(answer.correct[0] for answer in answers) < 0.8 * len(answers):
            advice = f"Check that {'both' if len(self.answers) == 2 else 'all'} buttons are understood and work."
            return Fault(NOT_MEASURABLE, "one button pressed throughout", advice)
        # Each axis is judged alone: an operator who faces the subject may swap only left and right.
        for axis in _AXES:
            along = [x.correct[0] for x in answers if x.response in axis and x.trial.right_answer in axis]
            if is_excess(along.count(False), len(along), 0.5):
                return Fault(NOT_MEASURABLE, "task reversed", self.if_reversed)
        return None

    def practice(self, stimuli: Sequence[tuple[float, float]], rng: np.random.Generator) -> list[ContrastTrial]:
        """A trial for each frequency and contrast, in which every answer is right about equally often."""
        trials: list[ContrastTrial] = []
        for (frequency, contrast), turn in zip(stimuli, rng.permutation(len(stimuli)), strict=True):
            drawn = (self.trial(frequency, [contrast], len(self.answers), rng) for _ in count())
            trials.append(next(x for x in drawn if x.right_answer == self.answers[turn % len(self.answers)]))
        return trials


class DirectionTask(DrawnTask):
    """One stimulus in the middle, which points in the direction of one of `answers`."""

    patterns: ClassVar[Mapping[str, Pattern]]  # For each answer.

    def scene(self, trial: ContrastTrial) -> Scene:
        assert isinstance(trial, DirectionTrial)
        return Scene(trial.frequency, (Picture(self.patterns[trial.direction], trial.contrast),))

    def trial(
        self, frequency: float, contrasts: Sequence[float], alternatives: int, rng: np.random.Generator
    ) -> ContrastTrial:
        return DirectionTrial(frequency, contrasts[0], alternatives, self.answers[rng.integers(alternatives)])

    def owns(self, trial: ContrastTrial) -> bool:
        fits = isinstance(trial, DirectionTrial) and trial.alternatives == len(self.answers)
        return fits and trial.right_answer in self.answers
