"""Scores a stored run again from its trials. The store is never changed."""

from collections.abc import Callable
from dataclasses import replace

from ocubench.definitions.base import CompositeTest
from ocubench.definitions.estimator import Answer, Score
from ocubench.definitions.registry import definition_of, measurements_of, run_test
from ocubench.definitions.repeats import combined
from ocubench.errors import OcubenchError, one_of
from ocubench.model.run import StoredRun
from ocubench.model.visit import Measurement

WithTrials = Callable[[StoredRun], StoredRun]


def answers(run: StoredRun) -> list[Answer]:
    definition = run_test(run.header.test)
    return [(definition.trial_from_dict(trial.stimulus), trial.response) for trial in run.trials]


def rescore(run: StoredRun, procedure: str | None = None) -> Score:
    """The estimator's own result, by today's version of the run's procedure or of the one named."""
    if not run.has_trials:
        raise OcubenchError(f"The store lacks the trials of run {run.id}.", "import them from ocubench export --trials")
    definition = run_test(run.header.test)
    procedure = one_of(procedure or run.header.procedure, "procedure", definition.procedures)
    return definition.score(answers(run), replace(run.header, procedure=procedure))


def at_current_version(run: StoredRun) -> StoredRun:
    """A copy with the result that today's version of its procedure gives. Unchanged if it lacks its trials."""
    definition = run_test(run.header.test)
    version = definition.procedure_version(run.header.procedure)
    if run.header.procedure_version == version or not run.has_trials:
        return run
    result = definition.result_type(rescore(run).as_dict())
    return replace(run, header=replace(run.header, procedure_version=version), result=result)


def is_current(run: StoredRun) -> bool:
    return run.header.procedure_version == run_test(run.header.test).procedure_version(run.header.procedure)


def renewed(measurement: Measurement, with_trials: WithTrials) -> Measurement:
    """One measurement, or combined repeats, at today's version. It keeps its own if the trials are lacking."""
    if is_current(measurement.main_run):
        return measurement
    test = definition_of(measurement.test)
    runs = [at_current_version(with_trials(run)) for run in measurement.runs]
    if not isinstance(test, CompositeTest):
        return combined([Measurement.of_run(run) for run in runs if is_current(run)] or [measurement])
    repeats = [each for each in measurements_of(runs) if each.reliable and all(run.has_trials for run in each.runs)]
    return combined([replace(each, result=test.score(each.runs)) for each in repeats] or [measurement])
