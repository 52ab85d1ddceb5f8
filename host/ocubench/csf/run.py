"""The run loop that the procedures share, and the scoring of answers that were stored."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from numbers import Real

import numpy as np

from ocubench.csf import adaptive, published
from ocubench.csf.areas import Band
from ocubench.csf.model import adaptive_model, published_model
from ocubench.csf.posterior import Posterior
from ocubench.csf.result import ContrastScore, summarise
from ocubench.csf.stimulus_space import StimulusSpace, stimulus_space
from ocubench.csf.trials import checked_answer
from ocubench.csf.verdict import fault_in_answers
from ocubench.errors import UsageError, one_of
from ocubench.run_settings import PRECISIONS, Precision, check_lengths, given_or_random, short_run_warning
from ocubench.tasks import DrawnTask, drawn_task, task_named
from ocubench.tasks.trials import Answer, ContrastTrial, Response

PROCEDURES = ("adaptive", "published")
PROCEDURE_VERSION = 3
MAX_TRIALS = 5000
PUBLISHED_TRIALS = 50

Answers = Iterable[tuple[ContrastTrial, Response]]


class Run:
    """Made by `start`. Its state follows from its seed and its answers alone."""

    def __init__(
        self,
        procedure: str,
        space: StimulusSpace,
        seed: int,
        trials: int | None,
        max_trials: int | None,
        band: Band | None,
        precision: Precision,
    ) -> None:
        self.procedure, self.task, self.trials, self.seed = procedure, space.task.name, trials, seed
        self._space = space
        self._rules = (
            adaptive.Adaptive(space, band, precision, trials, max_trials)
            if procedure == "adaptive"
            else published.Published(space, min(PUBLISHED_TRIALS, max_trials or MAX_TRIALS))
        )
        self._progress = [0.0]  # after each answer
        self._waiting: ContrastTrial | None = None

    @cached_property
    def _posterior(self) -> Posterior:
        """Made on first use, so that starting a run never waits for the compiler."""
        return _posterior_of([], self.procedure, self.task)

    @property
    def answers(self) -> tuple[Answer, ...]:
        return tuple(self._posterior.answers)

    @property
    def progress(self) -> float:
        """From 0 to 1, when the run is over. Only `undo` sets it back."""
        return self._progress[-1]

    @property
    def most_trials(self) -> int:
        return self.trials or self._rules.most_trials

    @property
    def hint(self) -> str | None:
        """What seems to be going wrong and what to do about it, for the operator in mid-run."""
        fault = fault_in_answers(self._posterior)
        fault = fault and fault.worded_for(self._space.task.stimuli)
        return f"{fault.cause.capitalize()}. {fault.advice}" if fault else None

    def next(self) -> ContrastTrial | None:
        """The trial to show, the same one until it is answered; None when the run is over."""
        if self._waiting is None and self.progress < 1:
            rng = np.random.default_rng([self.seed, len(self._posterior.answers)])
            frequency, contrasts = self._rules.choose(self._posterior, rng)
            self._waiting = self._space.trial(frequency, contrasts, rng)
        return self._waiting

    def answer(self, response: Response, delivered: ContrastTrial | None = None) -> None:
        """`delivered` is the trial as it was really shown, if that differs from the one asked for."""
        trial = delivered or self.next()
        if trial is None or self.progress >= 1:
            raise UsageError("The run is over and takes no more answers. Ask for its result.")
        self._posterior.update(checked_answer(trial, response, self._space.task))
        self._waiting = None
        done = len(self._posterior.answers) / self.trials if self.trials else self._rules.progress(self._posterior)
        self._progress.append(min(max(done, self.progress), 1.0))

    def undo(self) -> None:
        if not self._posterior.answers:
            raise UsageError("There is no answer to take back. Answer a trial first.")
        self._posterior = _posterior_of(self.answers[:-1], self.procedure, self.task)
        self._waiting = None
        self._progress.pop()

    def result(self) -> ContrastScore:
        return summarise(self._posterior, self.procedure)


def start(
    procedure: str = "adaptive",
    task: str = "sides",
    trials: int | None = None,
    seed: int | None = None,
    contrast_range: tuple[float, float] = (0.002, 1.0),
    max_frequency: float | None = None,
    band: Band | None = None,
    *,
    precision: Precision = "standard",
    max_trials: int | None = None,
    min_frequency: float | None = None,
    alternatives: int | None = None,
    frequencies: Iterable[float] | None = None,
) -> Run:
    """Begin a run of exactly `trials` trials, or one that stops by the procedure's own rule, by `max_trials` at most.

    `precision` says where an adaptive run's own rule stops it. `contrast_range`, `min_frequency` and `max_frequency`
    are what the display can deliver: only with a `min_frequency` does a poor eye get stimuli coarser than 1.19
    cycles/degree. `band` aims an adaptive run, and its stopping rule, at the mean log S between two frequencies.
    The published procedure takes no notice of `precision`, `min_frequency` or `band`.
    `alternatives` and `frequencies` describe the user's own experiment, in the choice task.
    """
    one_of(procedure, "procedure", PROCEDURES)
    one_of(precision, "precision", PRECISIONS)
    check_lengths(trials, max_trials, limit=MAX_TRIALS)
    if trials and max_trials:
        raise UsageError("A run has either a fixed number of trials or a cap on them. Give only one of the two.")
    if min_frequency is not None and not (isinstance(min_frequency, Real) and min_frequency > 0):
        raise UsageError(f"Cannot use {min_frequency!r} as the lowest frequency. Give cycles/degree above 0.")
    lowest = None if procedure == "published" or band else min_frequency
    space = stimulus_space(task_named(task), contrast_range, lowest, max_frequency, alternatives, frequencies)
    return Run(procedure, space, given_or_random(seed), trials, max_trials, band, precision)


def usual_trials(procedure: str, task: str, precision: Precision = "standard") -> float:
    """The mean length, for ordinary people, of a run of a drawn task that stops by its own rule."""
    if procedure == "published":
        return PUBLISHED_TRIALS
    drawn = drawn_task(task)
    return drawn.plan_for(len(drawn.answers)).stop_at(precision).usual_trials


def too_short(procedure: str, task: str, trials: int | None) -> str | None:
    """A warning to show before a run of at most `trials` starts, if such runs often give no result."""
    one_of(procedure, "procedure", PROCEDURES)
    return short_run_warning(f"Runs of the {task} task", task_named(task).trials_for_a_result, trials)


def score(answers: Answers, procedure: str = "adaptive", task: str = "sides") -> ContrastScore:
    """The result that the run gave, from its answers alone."""
    return summarise(_posterior_of(answers, procedure, task), procedure)


def score_prefixes(answers: Answers, procedure: str = "adaptive", task: str = "sides") -> Iterator[ContrastScore]:
    """The result after the first answer, after the first two, and so on."""
    posterior = _posterior_of([], procedure, task)
    for trial, response in answers:
        posterior.update(checked_answer(trial, response, posterior.task))
        yield summarise(posterior, procedure)


def warm_up() -> None:
    """Compile the inner loops, or load them from disk, so that no trial waits for it."""
    run = start("adaptive", "letters", trials=2, seed=0)
    while run.next():
        run.answer([None] * 3)
    run.result()


def _posterior_of(answers: Answers, procedure: str, task: str) -> Posterior:
    one_of(procedure, "procedure", PROCEDURES)
    asked = task_named(task)
    model = adaptive_model(isinstance(asked, DrawnTask)) if procedure == "adaptive" else published_model()
    posterior = Posterior(model, asked)
    checked = [checked_answer(trial, response, posterior.task) for trial, response in answers]
    if len(checked) > MAX_TRIALS:
        raise UsageError(f"Cannot score {len(checked)} trials as one run. The limit is {MAX_TRIALS}.")
    for answer in checked:
        posterior.update(answer)
    return posterior
