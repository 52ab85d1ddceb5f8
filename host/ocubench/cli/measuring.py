"""A measurement at a terminal: the questions before it, and the result after."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from ocubench import measurement
from ocubench.apparatus import Apparatus
from ocubench.apparatus.bench import Bench
from ocubench.apparatus.clearance import note_answer, require_no_warning
from ocubench.calibration import check
from ocubench.calibration.clearance import CheckDue
from ocubench.calibration.prompts import Prompts
from ocubench.catalogue import Phrase, checked_language
from ocubench.cli.options import Setup
from ocubench.cli.output import print_json, say
from ocubench.cli.record_text import measurement_lines
from ocubench.cli.screens import opened_screen
from ocubench.cli.subjects import whom
from ocubench.cli.terminal_operator import TerminalOperator
from ocubench.definitions import definition_of
from ocubench.errors import OcubenchError, UsageError
from ocubench.instrument import connect
from ocubench.measurement.measuring import screen_subject
from ocubench.measurement.recording import record
from ocubench.measurement.session import RESUME_COMMAND
from ocubench.measurement.warming import begin_warm_up
from ocubench.model.request import Request
from ocubench.model.run import SCREEN_PORT
from ocubench.model.visit import Measurement
from ocubench.report.run_plot import has_plot, save_plot
from ocubench.shell import command_line
from ocubench.store import Store
from ocubench.tasks import drawn_tasks


def measure(request: Request, setup: Setup, recording: Path | None) -> None:
    if request.epilepsy not in (None, "no"):  # Kept even if there is no instrument.
        with Store(setup.store) as store:
            note_answer(store, request.subject, request.epilepsy, simulated=False)
    definition_of(request.test).completed(request)  # A wrong option is refused before any question.
    language = checked_language(request.language)
    if recording and (setup.port or "").startswith(SCREEN_PORT):
        raise UsageError("--record captures the bench's serial link, and a screen has none. Leave it out.")
    with _opened(setup, request.test) as (apparatus, store):
        whom(store, request.subject)
        answer = _epilepsy_answer(apparatus, store, request.test, request.subject, request.epilepsy, language)
        request = replace(request, epilepsy=answer)
        _offer_check_if_due(apparatus, store)
        with _operator(apparatus, request.test, request.options.get("task")) as operator:
            if recording and isinstance(apparatus, Bench):
                made = Measurement.of_run(record(apparatus, store, request, operator, recording))
            else:
                made = measurement.take_measurement(apparatus, store, request, operator)
        _announce(made, store, setup.as_json)


def resume(run_id: str, epilepsy: str | None, adaptation_s: float | None, setup: Setup) -> None:
    with _opened(setup) as (apparatus, store):
        header = store.run(run_id).header
        say(f"Going on with subject {header.subject}, {header.eye} eye.", stderr=True)
        epilepsy = _epilepsy_answer(apparatus, store, header.test, header.subject, epilepsy)
        _offer_check_if_due(apparatus, store)
        with _operator(apparatus, header.test, header.task) as operator:
            run = measurement.resume(apparatus, store, run_id, operator, epilepsy, adaptation_s)
        _announce(Measurement.of_run(run), store, setup.as_json)


@contextmanager
def _opened(setup: Setup, test: str | None = None) -> Iterator[tuple[Apparatus, Store]]:
    port, path = setup.port, setup.store
    with ExitStack() as stack:
        if port and port.startswith(SCREEN_PORT):
            apparatus = stack.enter_context(opened_screen(port, setup.browser, test))
        else:
            apparatus = Bench(stack.enter_context(connect(port)))
        store = stack.enter_context(Store(path))
        try:
            yield apparatus, store
        except OcubenchError as error:
            # The command that is offered must work as it stands.
            if error.next_command and RESUME_COMMAND in error.next_command:
                given = (["--port", port] if port else []) + (["--store", str(path)] if path else [])
                error.next_command += f" {command_line(given)}"
            raise


def _epilepsy_answer(
    apparatus: Apparatus, store: Store, test: str, subject: str, given: str | None, language: str | None = None
) -> str | None:
    if not definition_of(test).flickers:
        return given
    require_no_warning(store, subject)
    if given is None and not apparatus.simulated:
        begin_warm_up(definition_of(test))
        language = language or store.look_up_subject(subject).language
        [question] = Phrase("epilepsy.question").with_english(language)
        print(f"Ask: {question} Type no, yes or unsure: ", end="", file=sys.stderr, flush=True)
        given = sys.stdin.readline()
    screen_subject(store, test, subject, given, apparatus.simulated)
    return given


def _offer_check_if_due(apparatus: Apparatus, store: Store) -> None:
    """The check flashes, so it needs somebody at the keyboard to say that nobody is looking in."""
    try:
        apparatus.admit(store)
    except CheckDue as due:
        if not (sys.stdin.isatty() and isinstance(apparatus, Bench)):
            raise
        say(f"{due.args[0]} The check can be made now.", stderr=True)
        prompts = Prompts(present=True)
        check.warn(apparatus.instrument, prompts)
        check.daily_check(apparatus.instrument, store, prompts.say)
        apparatus.admit(store)
        prompts.confirm("The check passed. Seat the subject.")


def _operator(apparatus: Apparatus, test: str, task: str | None) -> AbstractContextManager[TerminalOperator]:
    drawn = drawn_tasks().get(str(task))
    keyed = drawn if drawn and drawn.keyed and apparatus.voice is None else None
    return TerminalOperator(test, keyed, sole_keyboard=isinstance(apparatus, Bench)).attending()


def _announce(made: Measurement, store: Store, as_json: bool) -> None:
    if not as_json:
        say("\n".join(measurement_lines(made)))
    plot = None
    try:
        if has_plot(definition_of(made.test)):
            plot = save_plot(made.main_run, store.plot_path(made.id))
    except OSError as error:
        say(f"The result is stored, but its plot could not be: {error.strerror}.", stderr=True)
    if as_json:
        print_json(made.as_dict() | {"plot": plot and str(plot)})
    elif plot:
        say(f"Plot: {plot}")
