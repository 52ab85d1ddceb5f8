"""Analyses as plain text for a terminal."""

import textwrap
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from ocubench.analysis.designs.dataset import Dataset
from ocubench.analysis.registry import analyses_of
from ocubench.analysis.reproduction import Reproduction
from ocubench.analysis.result import AnalysisResult
from ocubench.analysis.sample.sample import Sample
from ocubench.analysis.sample.selection import left_out_text
from ocubench.definitions import registered
from ocubench.model.names import counted
from ocubench.shell import command_line

_MOST_ROWS = 24
_WIDTH = 110
_PAPERS = "The figures of Coppens 2006 and Hou 2016, by the same command:"
_QUESTIONS = {
    "Did this eye change?": "analyze change --subject ID --eye left --test csf",
    "How fast is it changing?": "analyze trend --subject ID --eye left --test csf",
    "What did surgery or a treatment do?": "analyze csf differences --condition BEFORE --condition AFTER",
    "Do patients differ from controls?": "analyze groups --test csf --groups FILE",
    "Do a trial's arms differ?": "analyze trial --test csf --baseline VISIT --visit VISIT --arms FILE",
    "What is normal at each age?": "norms fit NAME --test csf",
    "How repeatable is the test?": "analyze csf agreement",
    "Do two instruments agree?": "analyze methods --test straylight C-Quant bench",
    "How many people does a study need?": "analyze plan --effect 0.1",
    "One file for a statistician": "analyze dataset",
}


def _wrapped(*paragraphs: str) -> str:
    return "\n".join(textwrap.fill(text, _WIDTH, break_on_hyphens=False) for text in paragraphs if text)


def _number(value: float) -> str:
    if value == round(value) or abs(value) >= 1000:
        return f"{value:z,.0f}"
    return f"{value:z.{3 if abs(value) < 10 else 1}f}"


def _cell(column: str, value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if column == "p" or column.startswith("p_"):
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    if column.startswith("luminance"):
        return f"{value:g}"
    return _number(value) if column in ("published", "simulated") else f"{value:z.{1 if abs(value) >= 100 else 3}f}"


def table(frame: pd.DataFrame) -> str:
    cells = frame.astype(object).where(frame.notna(), None)
    return cells.apply(lambda column: column.map(lambda value: _cell(column.name, value))).to_string(index=False)


def selected(runs: Sample) -> str:
    return f"Analysed: {runs.description}. {left_out_text(runs.left_out)}".rstrip()


def analysis_result(result: AnalysisResult, already_listed: Counter[str] | None = None) -> str:
    """`already_listed` counts the left-out runs that were printed above, and are not repeated."""
    shown, notes = result.table, list(result.notes)
    if "trials" in shown and not shown["trials"].any():  # Results that came without their trials.
        shown = shown.drop(columns="trials")
    if len(shown) > _MOST_ROWS and "trials" in shown:
        shown = shown[shown["trials"].isin([5, 10, 20, 50, shown["trials"].max()])]
        notes.append(f"{result.name}.csv has every number of trials.")
    more = left_out_text(result.left_out - (already_listed or Counter()))
    return "\n".join(filter(None, [f"{result.name}: {result.title}", table(shown), _wrapped(*notes, more)]))


def sample(runs: Sample, results: dict[str, AnalysisResult], skipped: dict[str, str]) -> str:
    paragraphs = [_wrapped(selected(runs)), *(analysis_result(each, runs.left_out) for each in results.values())]
    by_reason: dict[str, list[str]] = {}
    for name, reason in skipped.items():
        by_reason.setdefault(reason, []).append(name)
    if skipped:
        paragraphs.append(_wrapped(*(f"Not done: {', '.join(names)}. {reason}" for reason, names in by_reason.items())))
    return "\n\n".join(paragraphs)


def with_answer_first(result: AnalysisResult) -> str:
    """For an analysis whose notes hold the answer."""
    paragraphs = [_wrapped(*result.notes), table(result.table)]
    for name, frame in result.side_tables.items():
        more = f"\n{len(frame):,} rows in all: see {result.name}-{name}.csv." * (len(frame) > _MOST_ROWS)
        paragraphs.append(
            f"{name.capitalize()}:" + (f"\n{table(frame[:_MOST_ROWS])}{more}" if len(frame) else " none.")
        )
    return "\n\n".join([*paragraphs, _wrapped(f"{result.about}.", left_out_text(result.left_out))])


def dataset(found: Dataset, folder: Path | None) -> str:
    rows, columns = found.table.shape
    size = f"{counted(rows, 'row')} of {counted(found.table['subject'].nunique(), 'subject')}, in {columns} columns"
    files = f"{folder}: dataset.csv has {size}, and dataset-dictionary.csv describes them."
    return _wrapped(files, *found.notes, left_out_text(found.left_out))


def overview(kinds: pd.DataFrame) -> str:
    empty = "There are no runs yet. To simulate some: ocubench reproduce hou-2016 --store simulated.sqlite"
    paragraphs = [table(kinds.dropna(axis=1, how="all")) if len(kinds) else empty]
    paragraphs.append("\n".join(f"{question:<36} ocubench {command}" for question, command in _QUESTIONS.items()))
    analyses = {name: each for test in registered() for name, each in analyses_of(test.name).items()}
    lines: dict[bool, list[str]] = {False: [], True: []}
    for name, analysis in analyses.items():
        tests = [test.name for test in registered() if name in analyses_of(test.name)]
        only = f" ({', '.join(tests)})" * (len(tests) < len(registered()))
        lines[bool(analysis.paper_figure)].append(f"  {name:<15} {analysis.title}{only}")
    usage = f"ocubench analyze {'|'.join(test.name for test in registered())} [ANALYSIS]..."
    return "\n\n".join([*paragraphs, "\n".join([usage, *lines[False]]), "\n".join([_PAPERS, *lines[True]])])


def reproduction(result: Reproduction, store: Path | None) -> str:
    paragraphs = [
        _wrapped(result.sample.description),
        table(result.figures.drop(columns="fitted")),
        _wrapped(result.explanation),
    ]
    if store is not None:
        command = ["ocubench", "analyze", result.sample.test, "--store", str(store)]
        if retest := result.sample.retest:
            command += [word for name in result.sample.cells if name not in retest for word in ("--condition", name)]
            command += ["--retest", *retest]
        paragraphs.append(f"The runs are in {store}. To analyse them:\n  {command_line(command)}")
    return "\n\n".join(paragraphs)
