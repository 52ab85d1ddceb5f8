"""The references that are in force here: one JSON file each, in the data folder."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from ocubench.errors import OcubenchError, UsageError
from ocubench.files import written_whole
from ocubench.folders import data_folder
from ocubench.model.run import RunHeader
from ocubench.norms.references import NAME_PATTERN, AgeNorm, Reference, RetestStudy

_MAX_BYTES = 100_000
Kind = TypeVar("Kind", AgeNorm, RetestStudy)


def path_of(name: str) -> Path:
    if not re.fullmatch(NAME_PATTERN, name):
        raise UsageError(f"{name!r} cannot name a file. Use up to 40 letters, digits, spaces, dots and hyphens.")
    return _folder() / f"{name}.json"


def read(path: Path) -> Reference:
    with path.open("rb") as file:
        text = file.read(_MAX_BYTES).decode("utf-8-sig", "replace")
    try:
        return TypeAdapter(Annotated[Reference, Field(discriminator="kind")]).validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        fault = ": ".join(filter(None, (".".join(map(str, first["loc"][1:])), first["msg"])))
        raise OcubenchError(f"{path} is no norm or retest study ({fault}). Get a new copy of it.") from None


def save(reference: Reference, overwrite: bool = False) -> Path:
    path = path_of(reference.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path, overwrite) as file:
        file.write(reference.model_dump_json(indent=1).encode())
    _read_all.cache_clear()
    return path


def remove(name: str) -> None:
    if not (path := path_of(name)).exists():
        raise OcubenchError(f"There is no norm or retest study named {name!r}.", "ocubench norms")
    path.unlink()
    _read_all.cache_clear()


def contents() -> tuple[list[Reference], list[str]]:
    """The references, newest first; and what is wrong with each file that is passed over."""
    folder = _folder()
    return _read_all(folder, folder.stat().st_mtime_ns) if folder.is_dir() else ([], [])


def in_force(kind: type[Kind], header: RunHeader) -> list[Kind]:
    """Those for results like this one, newest first."""
    return [each for each in contents()[0] if isinstance(each, kind) and each.holds_for(header)]


def _folder() -> Path:
    return data_folder() / "norms"


@lru_cache(maxsize=1)
def _read_all(folder: Path, changed_at_ns: int) -> tuple[list[Reference], list[str]]:
    found, faults = [], []
    for path in sorted(folder.glob("*.json")):
        try:
            found.append(read(path))
        except (OcubenchError, OSError) as error:  # A damaged file must not hold up a patient's result.
            faults.append(str(error))
    return sorted(found, key=lambda each: each.made_at, reverse=True), faults
