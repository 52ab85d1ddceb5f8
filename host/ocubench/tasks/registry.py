"""Finds a task by its name."""

from ocubench.errors import UsageError, one_of
from ocubench.tasks.base import DrawnTask, Task

_TASKS: dict[str, Task] = {}


def register(task: Task) -> None:
    if _TASKS.setdefault(task.name, task) is not task:
        raise UsageError(f"There is a task named {task.name!r} already. Give yours another name.")


def registered() -> dict[str, Task]:
    return dict(_TASKS)


def drawn_tasks() -> dict[str, DrawnTask]:
    return {name: task for name, task in _TASKS.items() if isinstance(task, DrawnTask)}


def task_named(name: str) -> Task:
    return _TASKS[one_of(name, "task", _TASKS)]


def drawn_task(name: str | None) -> DrawnTask:
    return drawn_tasks()[one_of(str(name), "task", drawn_tasks())]
