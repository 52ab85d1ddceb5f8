"""Options of the commands that list and amend runs and subjects."""

from typing import Annotated, Literal

import typer

from ocubench.model import values
from ocubench.tables import parse_number

SCREENFUL = 50
RunId = Annotated[str, typer.Argument(metavar="RUN", help="The run's ID, or the start of it.")]
SubjectId = Annotated[str, typer.Argument(metavar="ID", help="The subject's ID.")]
Reason = Annotated[str, typer.Option("--reason", help="Why. It is kept with the run.")]
Lens = Literal["natural", "cataract", "implant", "unknown"] | None
SamePerson = Annotated[bool, typer.Option("--same-person", help="It is one person, though the age or the ID differs.")]
Limit = Annotated[
    int | None,
    typer.Option(min=0, max=10**9, help=f"Only the latest N; 0 is all. Default: {SCREENFUL}, or all with --json."),
]


def list_length(limit: int | None, as_json: bool) -> int | None:
    return SCREENFUL if limit is None and not as_json else limit or None


def age_years(typed: str | None) -> float | None:
    return None if typed is None else values.age(parse_number(typed))
