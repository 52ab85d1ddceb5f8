from dataclasses import replace

import pytest

from ocubench.catalogue import Phrase
from ocubench.errors import Stopped
from ocubench.instrument import connect
from ocubench.measurement import Command, Operator, Request, measure
from ocubench.measurement.ending import finished_words, stopped_words
from ocubench.store import Store
from tests.made_up import store_of, straylight_run


def read_in(language, words):
    return [each.worded(language) if isinstance(each, Phrase) else each for each in words]


@pytest.fixture
def run():
    with store_of([straylight_run("S1", 1.6, age=40)], ":memory:") as store:
        return store.runs()[0]


def test_a_result_is_read_in_the_subjects_language(run):
    _, figure, sentence = read_in("es", finished_words(run, "es"))
    assert figure.startswith("log s 1.60, intervalo del 95 %: de 1.")
    assert sentence == Phrase("patient.straylight.worse").worded("es")
    _, figure, standing, *_ = read_in(None, finished_words(run, None))
    assert figure.startswith("log s 1.60, 95% interval 1.") and standing.startswith("Above the normal range")


def test_a_studys_subject_reads_no_result(run):
    in_study = replace(run, header=replace(run.header, settings={"study": {"name": "trial"}}))
    assert finished_words(in_study, None) == [Phrase("run.finished")]


def test_a_stop_is_read_in_the_subjects_language_and_stored_in_english(checked_today):
    class Stopping(Operator):
        answered = 0

        def update(self, status):
            self.answered = len(status.run.answers)

        def command(self):
            return Command.STOP if self.answered else Command.GO

    with Store(":memory:") as store, connect("virtual://?seed=1") as unit:
        with pytest.raises(Stopped) as stop:
            measure(unit, store, Request("S1", "left", "straylight", practice=False, language="es"), Stopping())
        assert store.runs()[0].stop_reason == "Stopped by the operator."
    assert read_in("es", stopped_words(stop.value)) == [
        "La prueba se ha detenido",
        "El operador ha detenido la prueba.",
    ]
