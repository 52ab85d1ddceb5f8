"""Spreads a long job over the cores, and tells the caller how far it has come."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from joblib import Parallel, delayed

Progress = Callable[[str, int, int], None]  # The stage's name, the steps done, and the steps in all.
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def no_progress(stage: str, done: int, total: int) -> None:
    """Shows nothing."""


def parallel_map(
    function: Callable[[Item], Outcome], items: Iterable[Item], total: int, batch: int, task: str, progress: Progress
) -> Iterator[Outcome]:
    """Like `map`. Choose `batch` to take about 0.2 s; up to 15 batches are not worth starting other processes."""
    progress(task, 0, total)
    workers = Parallel(-1 if total > 15 * batch else 1, return_as="generator", batch_size=batch)
    for done, outcome in enumerate(workers(map(delayed(function), items)), 1):
        progress(task, done, total)
        yield outcome
