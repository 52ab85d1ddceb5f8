"""Makes a measurement, or goes on with one, once the subject and the apparatus have passed their gates."""

import secrets
from dataclasses import replace

from ocubench import catalogue
from ocubench.apparatus import Apparatus, FlickerClearance
from ocubench.apparatus.bench import Bench
from ocubench.apparatus.clearance import note_answer
from ocubench.apparatus.screen.record import find_screen, name_in
from ocubench.calibration.records import failed_a_check_since
from ocubench.definitions import CompositeTest, definition_of, run_test
from ocubench.definitions.registry import require_known_options
from ocubench.errors import OcubenchError
from ocubench.instrument import Instrument
from ocubench.measurement.operator import Operator
from ocubench.measurement.session import Session
from ocubench.model import values
from ocubench.model.comparability import key_of, mismatch
from ocubench.model.request import Request
from ocubench.model.run import BENCH, SCREEN, Parent, StoredRun
from ocubench.model.visit import IDLE_LIMIT, Measurement, is_recent
from ocubench.store import Store


def take_measurement(
    device: Apparatus | Instrument, store: Store, request: Request, operator: Operator | None = None
) -> Measurement:
    """Measure one eye by any test. If this raises, the apparatus is dark and every answer so far is in the store."""
    apparatus, operator = attach(device, operator)
    request = checked_request(store, request, apparatus.simulated)
    definition, provenance = definition_of(request.test), apparatus.admit(store)
    if not isinstance(definition, CompositeTest):
        return Measurement.of_run(Session(apparatus, provenance, store, request, operator).conduct())
    parent = Parent(secrets.token_hex(8), definition.name)
    result = definition.conduct(
        definition.completed(request),
        parent.id,
        lambda part: Session(apparatus, provenance, store, part, operator, parent),
    )
    store.finish_measurement(Parent(parent.id, parent.test, result))
    return store.measurements(measurement=parent.id, with_trials=True)[0]


def measure(
    device: Apparatus | Instrument, store: Store, request: Request, operator: Operator | None = None
) -> StoredRun:
    """`take_measurement` for a test that is one run."""
    run_test(request.test)
    return take_measurement(device, store, request, operator).main_run


def resume(
    device: Apparatus | Instrument,
    store: Store,
    run_id: str,
    operator: Operator | None = None,
    epilepsy: str | None = None,
    adaptation_s: float | None = None,
) -> StoredRun:
    """Go on with an unfinished run, on the apparatus that began it."""
    (apparatus, operator), stored = attach(device, operator), store.run(run_id)
    request = replace(
        run_test(stored.header.test).request_of(stored.header), epilepsy=epilepsy, adaptation_s=adaptation_s
    )
    screen_subject(store, request.test, request.subject, request.epilepsy, apparatus.simulated)
    if reason := why_not_resumable(store, stored):
        raise OcubenchError(reason)
    request = _in_subjects_language(store, request, apparatus.simulated)
    session = Session(apparatus, apparatus.admit(store), store, request, operator)
    was, now = stored.header, session.header
    if (was.unit_id, was.calibration_id) != (now.unit_id, now.calibration_id):
        raise OcubenchError(f"Run {stored.id} was begun on another unit or calibration. Start a new one.")
    if difference := mismatch(key_of(was), key_of(now)):
        raise OcubenchError(f"Run {stored.id} would go on with a difference in {difference}. Start a new one.")
    session.continue_from(stored)
    return session.conduct()


def why_not_resumable(store: Store, run: StoredRun) -> str | None:
    if run.result is not None:
        return f"Run {run.id} is finished. Start a new one."
    if run.parent:
        return f"Run {run.id} is part of a {run.parent.test} test, which must be made in one sitting. Repeat it."
    if run.excluded:
        return f"Run {run.id} is excluded. Start a new one."
    if run.header.apparatus == BENCH and failed_a_check_since(store, str(run.header.unit_id), run.started_at):
        return f"The unit has failed a check since run {run.id} was begun, so its answers are in doubt. Start anew."
    if run.header.apparatus == SCREEN:
        screen = find_screen(name_in(str(run.header.unit_id)))
        if not screen or screen.calibration_id != run.header.calibration_id:
            return f"Run {run.id} was begun at another distance or calibration of its screen. Start a new one."
    # The second test is for a clock that was set back: what has been stored since still shows the time gone by.
    if not is_recent(run.started_at) or values.elapsed(run.ordered_at or "", store.sequence_time()) > IDLE_LIMIT:
        return (
            f"Run {run.id} was begun over {IDLE_LIMIT.seconds // 3600} hours ago, "
            "or the computer's clock has been changed since. Start a new one."
        )
    return None


def checked_request(store: Store, request: Request, simulated: bool) -> Request:
    """For a new measurement, with the subject's language filled in."""
    screen_subject(store, request.test, request.subject, request.epilepsy, simulated)
    values.correction(request.correction)
    require_known_options(request.options)
    return _in_subjects_language(store, request, simulated)


def _in_subjects_language(store: Store, request: Request, simulated: bool) -> Request:
    """One that is given is kept with the subject, unless a simulation would be changing a person's record."""
    if request.language is None:
        person = store.subject(request.subject)
        return replace(request, language=person.language if person else None)
    request = replace(request, language=catalogue.checked_language(request.language))
    if not (simulated and store.count_runs(subject=request.subject, simulated=False)):
        store.set_subject(store.add_subject(request.subject).id, language=request.language)
    return request


def attach(device: Apparatus | Instrument, operator: Operator | None) -> tuple[Apparatus, Operator]:
    return Bench(device) if isinstance(device, Instrument) else device, operator or Operator()


def screen_subject(store: Store, test: str, subject: str, epilepsy: str | None, simulated: bool) -> None:
    """Comes before any other check, so that once the subject is known, a yes is stored whatever else is wrong."""
    store.look_up_subject(subject)
    note_answer(store, subject, epilepsy, simulated)
    require_not_withdrawn(store, subject)
    if definition_of(test).flickers:
        FlickerClearance(store, subject, epilepsy, simulated).require()


def require_not_withdrawn(store: Store, subject: str) -> None:
    if (person := store.subject(subject)) and person.withdrawn_at:
        raise OcubenchError(
            f"Subject {person.id} has withdrawn ({person.withdrawal_reason}), and is not to be measured. "
            "If that is wrong, ask the study's coordinator.",
            "to take them back in, ocubench study withdraw ID --undo --reason TEXT",
        )
