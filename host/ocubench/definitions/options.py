"""A test's options, declared once: each gives a command's flag, a protocol's setting and a field of the console."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from ocubench.errors import UsageError
from ocubench.model.values import Json
from ocubench.run_settings import Precision


@dataclass(frozen=True)
class Offer:
    """How an option is put to the user. One that is not annotated with an offer is for programs alone."""

    label: str
    help: str
    flag: str | None = None  # Where that is not the option's name.
    choices: Callable[[], Mapping[Json, str]] | None = None  # For the console's list, with their names.
    in_console: bool = True  # There, all tests of a visit share the options that have one name.
    procedure: str | None = None  # The only one that reads it.


class Options(BaseModel):
    """Every field needs a default. One that depends on the apparatus is None."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @classmethod
    def offers(cls) -> dict[str, Offer]:
        return {name: x for name, field in cls.model_fields.items() for x in field.metadata if isinstance(x, Offer)}

    @classmethod
    def of(cls, given: Mapping[str, Json]) -> Self:
        """Another test's options are passed over, and so is None, which means not given."""
        try:
            return cls.model_validate({name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            problem = error.errors()[0]
            cause = problem.get("ctx", {}).get("error")
            raise UsageError(
                str(cause or f"{problem['loc'][0]} cannot be {problem['input']!r}. {problem['msg']}.")
            ) from None

    def conditions(self) -> dict[str, Json]:
        """Those that change what is measured. Precision changes only where a run stops."""
        return self.model_dump(exclude={"precision"})


PrecisionOption = Annotated[
    Precision,
    Offer(
        "Precision",
        "Where a run stops: high takes longer, and suits studies.",
        choices=lambda: {"standard": "Standard", "high": "High, which takes longer"},
    ),
]
