"""A published number beside the simulated one."""

from typing import Literal, NamedTuple

Kind = Literal["input", "fitted", "predicted"]


class PaperFigure(NamedTuple):
    """`kind` says how the published number bears on the simulation, whichever procedure is run.

    An "input" was given to it. A "fitted" one guided the choice of its parameters, or follows almost directly from
    inputs and such figures. Only a "predicted" one can disagree with the paper for a reason that teaches something.
    """

    name: str
    published: float
    simulated: float
    kind: Kind
