"""Errors that reach the user as one line: the cause, then the remedy."""

from collections.abc import Collection


def for_terminal(message: str, next_command: str | None) -> str:
    return f"{message} To go on: {next_command}" if next_command else message


class OcubenchError(Exception):
    """Something failed that the user can put right. The command exits with status 1."""

    def __init__(self, message: str = "", next_command: str | None = None) -> None:
        """`next_command` is the remedy at a terminal. The console shows the message alone."""
        super().__init__(message)
        self.next_command = next_command

    def __str__(self) -> str:
        return for_terminal(self.args[0], self.next_command)


class UsageError(OcubenchError, ValueError):
    """An argument or option is wrong. The command exits with status 2."""


class Stopped(OcubenchError):
    """The operator or the subject ended the run, or the subject no longer answers."""


class TooLittleData(OcubenchError):
    """The runs at hand cannot support this analysis or comparison."""


def one_of(value: str, name: str, choices: Collection[str]) -> str:
    if value not in list(choices):
        raise UsageError(f"{value!r} is not a known {name}. Use one of: {', '.join(choices)}.")
    return value
