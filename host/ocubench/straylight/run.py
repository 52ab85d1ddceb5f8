"""The run loop that every procedure shares."""

from collections.abc import Iterable

import numpy as np

from ocubench.errors import UsageError, one_of
from ocubench.run_settings import PRECISIONS, Precision, check_lengths, given_or_random, short_run_warning
from ocubench.straylight import pacing, published
from ocubench.straylight.adaptive import Adaptive
from ocubench.straylight.posterior import Posterior
from ocubench.straylight.result import StraylightScore, conclude
from ocubench.straylight.trials import MAX_COMPENSATION, SIDES, Answer, FlickerTrial

PROCEDURES = ("adaptive", "published", "bracket")
PROCEDURE_VERSION = 3
MAX_TRIALS = 500
START_LOG_C_LIMITS = (1.5, 3.0)
_LEAST_MAX_COMPENSATION = 10.0
# The length at which about half of ordinary people's runs are issued.
_TRIALS_FOR_A_RESULT = {"adaptive": 16, "published": 15, "bracket": 16}


class Run:
    """One measurement, made by `start`. Its state follows from its seed and its answers alone."""

    def __init__(
        self,
        procedure: str,
        trials: int | None,
        seed: int,
        start_log_c: float,
        max_compensation: float,
        max_trials: int,
        precision: Precision,
    ) -> None:
        self.procedure, self.seed, self.start_log_c = procedure, seed, start_log_c
        self.answers: tuple[Answer, ...] = ()
        self._planned, self._max_trials = trials, max_trials
        rng = np.random.default_rng(seed)
        self._stimuli: published.Published | Adaptive
        if procedure == "published":
            self._planned = trials or min(published.TRIALS, max_trials)
            self._stimuli = published.Published(rng, self._planned, start_log_c, max_compensation)
        else:
            self._stimuli = Adaptive(rng, procedure, trials or pacing.MOST_TRIALS, max_compensation)
            self._rule = pacing.STOPPING_RULES[procedure, precision]
        self._posterior = Posterior()
        self._progress = [0.0]
        self._waiting: FlickerTrial | None = None

    @property
    def progress(self) -> float:
        """From 0 to 1. It never falls, except by `undo`, and is 1 only when the run is over."""
        return self._progress[-1]

    def next(self) -> FlickerTrial | None:
        """The trial to show, the same one until it is answered; None when the run is over."""
        if self._waiting is None and self.progress < 1:
            if isinstance(self._stimuli, Adaptive):
                self._waiting = self._stimuli.choose(len(self.answers), self._posterior, self._evidence_weight())
            else:
                self._waiting = self._stimuli.choose(self.answers)
        return self._waiting

    def _evidence_weight(self) -> float:
        answered = len(self.answers)
        if self._planned:
            return pacing.fixed_length_evidence_weight(answered, self._planned, self._posterior, self.procedure)
        return self._rule.evidence_weight(answered, self._max_trials, self._posterior)

    def answer(self, response: str, delivered: FlickerTrial | None = None) -> None:
        """Record the half that flickered more. `delivered` is what the instrument really showed, if that differs."""
        one_of(response, "answer", SIDES)
        if (trial := self.next()) is None:
            raise UsageError("This run is over and takes no more answers. Read its result, or start another.")
        self.answers += (Answer(delivered or trial, response),)
        self._posterior.update(self.answers[-1:])
        self._waiting = None
        answered = len(self.answers)
        if self._planned:
            self._progress.append(answered / self._planned)
        else:
            left = min(self._rule.trials_left(answered, self._posterior), self._max_trials - answered)
            self._progress.append(max(self.progress, answered / (answered + left)))

    def undo(self) -> None:
        """Take back the last answer."""
        if not self.answers:
            raise UsageError("There is no answer to take back. Answer a trial first.")
        self.answers, self._waiting = self.answers[:-1], None
        self._posterior = Posterior(self.answers)
        self._progress.pop()

    def result(self) -> StraylightScore:
        return conclude(self.answers, self._posterior, self.procedure, self.start_log_c)


def start(
    procedure: str = "adaptive",
    trials: int | None = None,
    seed: int | None = None,
    start_log_c: float = 2.5,
    max_compensation: float = MAX_COMPENSATION,
    max_trials: int | None = None,
    precision: Precision = "standard",
) -> Run:
    """Begin a run of exactly `trials` stimuli, or with None one that stops by the procedure's own rule.

    `precision` says where an adaptive run stops by its own rule, and `max_trials` caps any such run.
    `start_log_c` is the operator's range, which only "published" uses. No half is given more than `max_compensation`.
    """
    _check_settings(procedure, start_log_c)
    one_of(precision, "precision", PRECISIONS)
    check_lengths(trials, max_trials, limit=MAX_TRIALS)
    if trials and max_trials and trials > max_trials:
        raise UsageError(f"A run cannot have exactly {trials} trials and at most {max_trials}. Give one of the two.")
    if not max_compensation >= _LEAST_MAX_COMPENSATION:
        raise UsageError(
            f"A largest compensation of {max_compensation} measures no eye. "
            f"Give at least {_LEAST_MAX_COMPENSATION:g}, in s units and not as a logarithm."
        )
    return Run(
        procedure=procedure,
        trials=trials and int(trials),
        seed=given_or_random(seed),
        start_log_c=float(start_log_c),
        max_compensation=float(min(max_compensation, MAX_COMPENSATION)),
        max_trials=int(max_trials or MAX_TRIALS),
        precision=precision,
    )


def usual_trials(procedure: str, precision: Precision = "standard") -> float:
    """The mean length, for ordinary people, of a run that stops by its own rule."""
    return published.TRIALS if procedure == "published" else pacing.STOPPING_RULES[procedure, precision].usual_trials


def too_short(procedure: str, trials: int | None) -> str | None:
    """A warning to show before a run of at most `trials` starts, if most such runs give no result."""
    enough = _TRIALS_FOR_A_RESULT[one_of(procedure, "straylight procedure", PROCEDURES)]
    return short_run_warning(f"Straylight runs of the {procedure} procedure", enough, trials)


def score(
    answers: Iterable[tuple[FlickerTrial, str]], procedure: str = "adaptive", start_log_c: float = 2.5
) -> StraylightScore:
    """The result that a run with these answers gave, without choosing any stimulus."""
    _check_settings(procedure, start_log_c)
    given = [Answer(trial, one_of(response, "answer", SIDES)) for trial, response in answers]
    if len(given) > MAX_TRIALS:
        raise UsageError(f"{len(given)} answers are more than one run can have. Score at most {MAX_TRIALS} together.")
    return conclude(given, Posterior(given), procedure, float(start_log_c))


def warm_up() -> None:
    """Compile or load the inner loops, so that no subject waits for them."""
    run = start(trials=1, seed=0)
    run.answer("left")
    run.result()


def _check_settings(procedure: str, start_log_c: float) -> None:
    one_of(procedure, "straylight procedure", PROCEDURES)
    low, high = START_LOG_C_LIMITS
    if not low <= start_log_c <= high:
        usual = ", ".join(map(str, published.RANGES))
        raise UsageError(f"The range cannot start at log c {start_log_c}. Give {low} to {high}; usual are {usual}.")
