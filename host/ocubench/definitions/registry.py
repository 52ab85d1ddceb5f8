"""Finds a test's definition by its name."""

from collections.abc import Iterable, Mapping

from ocubench.definitions.base import RunTest, TestDefinition
from ocubench.errors import UsageError, one_of
from ocubench.model.result import Result
from ocubench.model.run import StoredRun
from ocubench.model.values import Json
from ocubench.model.visit import Measurement

_DEFINITIONS: dict[str, TestDefinition] = {}


def register(definition: TestDefinition) -> None:
    """Add a test. Within a visit and a report, tests come in the order of their registration."""
    if _DEFINITIONS.setdefault(definition.name, definition) is not definition:
        raise UsageError(f"There is a test named {definition.name!r} already. Give yours another name.")


def registered() -> list[TestDefinition]:
    return list(_DEFINITIONS.values())


def run_tests() -> list[RunTest]:
    return [definition for definition in _DEFINITIONS.values() if isinstance(definition, RunTest)]


def definition_of(name: str) -> TestDefinition:
    return _DEFINITIONS[one_of(name, "test", _DEFINITIONS)]


def run_test(name: str) -> RunTest:
    """The definition of a test that is a single run."""
    if not isinstance(definition := definition_of(name), RunTest):
        names = " or ".join(test.name for test in run_tests())
        raise UsageError(f"The {name} test is made of other tests' runs. Choose {names}.")
    return definition


def require_known_options(names: Iterable[str]) -> None:
    """A test passes over another test's options, but a name that none of them has is a slip."""
    known = list(dict.fromkeys(name for test in registered() for name in test.options_type.model_fields))
    for name in names:
        one_of(name, "option", known)


def stored_result(test: str, fields: Mapping[str, Json]) -> Result:
    """A store may hold a test that another program registered. Its result is kept whole, but cannot be worded."""
    definition = _DEFINITIONS.get(test)
    return definition.result_type(fields) if definition else Result(fields)


def measurements_of(runs: Iterable[StoredRun]) -> list[Measurement]:
    """Each run as a measurement, except that the parts of a larger test are gathered into one."""
    groups: dict[str, list[StoredRun]] = {}
    for run in runs:
        groups.setdefault(run.parent.id if run.parent else run.id, []).append(run)
    return [_measurement(parts) for parts in groups.values()]


def _measurement(runs: list[StoredRun]) -> Measurement:
    if (parent := runs[-1].parent) is None:
        return Measurement.of_run(runs[-1])
    main_run = next(filter(definition_of(parent.test).is_main_run, reversed(runs)), runs[-1])
    return Measurement(parent.id, parent.test, parent.result, tuple(runs), main_run)
