"""Compiles a test's inner loops in the background, while people are busy with something else."""

from concurrent.futures import Future, ThreadPoolExecutor

from ocubench.definitions import TestDefinition

# One thread: once a run's own warm-up is done, no earlier one is still compiling and delaying the heartbeat.
_compiler = ThreadPoolExecutor(max_workers=1, thread_name_prefix="warm-up")


def begin_warm_up(definition: TestDefinition) -> Future[None]:
    return _compiler.submit(definition.warm_up)
