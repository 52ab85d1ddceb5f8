"""What both estimators are told about a run: its precision, its length and its seed."""

import secrets
from numbers import Integral
from typing import Literal, get_args

from ocubench.errors import UsageError

# Where a run that stops by its own rule stops. It never changes how answers are scored.
Precision = Literal["standard", "high"]
PRECISIONS: tuple[Precision, ...] = get_args(Precision)


def check_lengths(*lengths: int | None, limit: int) -> None:
    for length in lengths:
        if length is not None and not (isinstance(length, Integral) and 1 <= length <= limit):
            raise UsageError(f"A run cannot have {length!r} trials. Give a whole number from 1 to {limit}.")


def given_or_random(seed: int | None) -> int:
    if seed is None:
        return secrets.randbits(31)
    if not (isinstance(seed, Integral) and seed >= 0):
        raise UsageError(f"{seed!r} is no seed. Give a whole number from 0 up.")
    return int(seed)


def short_run_warning(runs: str, enough: int, trials: int | None) -> str | None:
    """`runs` names the kind of run, which needs `enough` trials."""
    if trials is None or trials >= enough:
        return None
    return (
        f"{runs} with under {enough} trials often give no result, and this one ends after {trials}. "
        "Allow more, or let the run stop by its own rule."
    )
