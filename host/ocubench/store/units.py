"""Keeps each unit's calibrations and daily checks."""

import json
from dataclasses import dataclass
from sqlite3 import Connection

from ocubench.errors import OcubenchError
from ocubench.model import values
from ocubench.model.values import Json


@dataclass(frozen=True)
class Calibration:
    id: str
    unit_id: str
    created_at: str
    json_text: str


@dataclass(frozen=True)
class Check:
    unit_id: str
    calibration_id: str | None
    checked_at: str
    result: dict[str, Json]


def add_calibration(connection: Connection, unit_id: str, calibration_id: str, json_text: str) -> None:
    """The same calibration again changes nothing; another under the same ID is refused."""
    stored = calibration(connection, calibration_id)
    if stored is None:
        row = (calibration_id, unit_id, values.timestamp(), json_text)
        connection.execute("INSERT INTO calibrations VALUES (?, ?, ?, ?)", row)
    elif (stored.unit_id, stored.json_text) != (unit_id, json_text):
        raise OcubenchError(f"The store holds a different calibration {calibration_id}. Calibrate again.")


def calibration(connection: Connection, calibration_id: str) -> Calibration | None:
    row = connection.execute("SELECT * FROM calibrations WHERE id = ?", (calibration_id,)).fetchone()
    return row and Calibration(*row)


def calibrations(connection: Connection, unit_id: str | None = None) -> list[Calibration]:
    """Those of one unit or of all, oldest first."""
    return [Calibration(*row) for row in _of_unit(connection, "calibrations", unit_id)]


def add_check(connection: Connection, unit_id: str, calibration_id: str | None, result: dict[str, Json]) -> None:
    row = (unit_id, calibration_id, values.timestamp(), values.to_json(result))
    connection.execute("INSERT INTO checks VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", row)


def checks(connection: Connection, unit_id: str | None = None) -> list[Check]:
    """Those of one unit or of all, oldest first."""
    found = _of_unit(connection, "checks", unit_id)
    return [Check(unit, calibration, at, json.loads(result)) for unit, calibration, at, result in found]


def _of_unit(connection: Connection, table: str, unit_id: str | None) -> list[Json]:
    """In the order of writing, since a clock can be set back."""
    query = f"SELECT * FROM {table} WHERE ?1 IS NULL OR unit_id = ?1 ORDER BY rowid"
    return connection.execute(query, (unit_id,)).fetchall()
