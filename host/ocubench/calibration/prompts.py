"""The engineer at the terminal. Everything goes to stderr, which leaves stdout for the result."""

import sys

from ocubench.errors import OcubenchError
from ocubench.instrument import Instrument


class Prompts:
    """`present` is False with a virtual unit, where nothing waits for a person."""

    def __init__(self, present: bool) -> None:
        self.present = present

    @classmethod
    def at(cls, instrument: Instrument, yes: bool = False) -> "Prompts":
        return cls(present=not (instrument.identity.simulated or yes))

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def confirm(self, text: str) -> None:
        if self.present:
            self.ask(f"{text}\nPress Enter when ready. ")

    def ask(self, prompt: str) -> str:
        print(prompt, end="", file=sys.stderr, flush=True)
        try:
            line = sys.stdin.readline()
        except UnicodeError:
            return "?"
        if not sys.stdin.isatty() or not line:
            self.say(line.strip())
        if not line:
            raise OcubenchError("The input ended where a person is needed. Use a terminal, or see --yes in the --help.")
        return line.strip()
