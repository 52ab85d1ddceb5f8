"""Contrast trials in a table: one letter and its side, a row of three, a direction, or a right or wrong choice."""

from typing import ClassVar

from ocubench.definitions.trial_format import SIDES, TrialFormat
from ocubench.errors import UsageError
from ocubench.model.run import Response, RunHeader, TrialRecord
from ocubench.model.values import Json
from ocubench.tables import FLAGS, Row
from ocubench.tasks import DirectionTask, DrawnTask, registered, task_named

_FREQUENCIES = ("frequency_cpd_1", "frequency_cpd_2", "frequency_cpd_3")
_CONTRASTS = ("contrast_1", "contrast_2", "contrast_3")
_INITIALS = {"u": "up", "r": "right", "d": "down", "l": "left"}
_DONT_KNOW = "?"
_MARKS = {"correct": True, "hit": True, "incorrect": False, "wrong": False, "miss": False, "1.0": True, "0.0": False}


class ContrastTrials(TrialFormat):
    spellings: ClassVar = {
        "letters": ("letter",),
        "frequency_cpd_1": ("frequency", "frequency_cpd"),
        "contrast_1": ("contrast",),
    }
    run_columns: ClassVar = {"alternatives": int}

    def __init__(self) -> None:
        numbers = dict.fromkeys((*_FREQUENCIES, *_CONTRASTS), float)
        super().__init__(
            {"letters": str, **numbers, "side": str, "direction": str, "alternatives": int, "correct": bool}
        )

    def cells(self, trial: TrialRecord) -> dict[str, Json]:
        shown, response = trial.stimulus, trial.response
        if "letters" not in shown:
            stimulus = {"frequency_cpd_1": shown["frequency"], "contrast_1": shown["contrast"]}
            if "direction" in shown:
                return {**stimulus, "direction": shown["direction"], "response": response}
            return {**stimulus, "alternatives": shown["alternatives"], "correct": response}
        cells = {"letters": "", "side": shown["side"], "response": _spelt(response, "")}
        for letter, frequency, contrast in zip(shown["letters"], _FREQUENCIES, _CONTRASTS, strict=False):
            cells["letters"] += letter["name"]
            cells[frequency], cells[contrast] = letter["frequency"], letter["contrast"]
        return cells

    def parse(self, row: Row, header: RunHeader) -> tuple[dict[str, Json], Response]:
        task = task_named(str(header.task))
        if not isinstance(task, DrawnTask):
            return _parse_choice(row, header)
        if isinstance(task, DirectionTask):
            return _parse_direction(row, task)
        names, first = _characters(row.text("letters")), row.number("frequency_cpd_1")
        if len(names) != task.stimuli_per_trial:
            raise UsageError(
                f"{row.cell('letters')[:40]!r} does not suit the {header.task} task. Give one letter, or a row of 3."
            )
        letters = [
            {"name": name, "frequency": row.optional_number(frequency) or first, "contrast": row.fraction(contrast)}
            for name, frequency, contrast in zip(names, _FREQUENCIES, _CONTRASTS, strict=False)
        ]
        if task.stimuli_per_trial == 1:
            return {"letters": letters, "side": row.choice("side", SIDES)}, row.choice("response", SIDES)
        response = [None if name == _DONT_KNOW else name for name in _characters(row.text("response"))]
        if len(response) != len(names):
            raise UsageError(f'the response {row.cell("response")[:40]!r} is not 3 letters. Write ? for "don\'t know".')
        return {"letters": letters, "side": None}, response

    def recognises(self, row: Row) -> bool:
        return row.optional_number("contrast_1") is not None

    def task_and_settings(self, row: Row) -> tuple[str | None, dict[str, Json]]:
        alternatives = row.optional_integer("alternatives")
        task = row.optional_choice("task", {name: name for name in registered()}) or _implied_task(row, alternatives)
        if task != "choice" and alternatives:
            raise UsageError(f"the {task} task has its own alternatives. Leave --alternatives out for this file.")
        return task, {"alternatives": alternatives} if alternatives else {}

    def describe(self, trial: TrialRecord) -> tuple[str, str]:
        shown, response = trial.stimulus, trial.response
        if "letters" not in shown:
            stimulus = f"{shown['frequency']:.3g} cycles/degree: {100 * shown['contrast']:.3g}%"
            if "direction" in shown:
                return f"{stimulus} {shown['direction']}", str(response)
            return stimulus, "correct" if response else "wrong"
        letters = shown["letters"]
        contrasts = ", ".join(f"{letter['name']} {100 * letter['contrast']:.3g}%" for letter in letters)
        stimulus = f"{letters[0]['frequency']:.3g} cycles/degree: {contrasts} {shown['side'] or ''}"
        return stimulus.rstrip(), _spelt(response, " ")


def _implied_task(row: Row, alternatives: int | None) -> str | None:
    if alternatives is not None or ("correct" in row.positions and not row.optional_text("letters")):
        return "choice"
    if row.optional_text("direction"):
        raise UsageError("a direction may be a ring's or a grating's. Add a column task, with rings or gratings.")
    if not (row.cell("letters") or row.cell("trial")):
        return None  # A result alone.
    return "sides" if row.optional_choice("side", SIDES) else "letters"


def _parse_direction(row: Row, task: DirectionTask) -> tuple[dict[str, Json], str]:
    spellings = {answer.lower(): answer for answer in task.answers}
    spellings |= {short: answer for short, answer in _INITIALS.items() if answer in task.answers}
    shown = {"frequency": row.number("frequency_cpd_1"), "contrast": row.fraction("contrast_1")}
    direction = {"alternatives": len(task.answers), "direction": row.choice("direction", spellings)}
    return shown | direction, row.choice("response", spellings)


def _parse_choice(row: Row, header: RunHeader) -> tuple[dict[str, Json], bool]:
    if (alternatives := header.settings.get("alternatives")) is None:
        raise UsageError("trials that are only right or wrong need their chance level. Add --alternatives N.")
    shown = {"frequency": row.number("frequency_cpd_1"), "contrast": row.fraction("contrast_1")}
    return {**shown, "alternatives": alternatives}, row.choice("correct", FLAGS | _MARKS)


def _spelt(response: Response, separator: str) -> str:
    if isinstance(response, str | bool):
        return str(response)
    return separator.join([name or _DONT_KNOW for name in response])


def _characters(text: str) -> str:
    return text.upper().replace(" ", "").replace(",", "")
