"""Reads tables as people save them, and numbers as they type them. What is ambiguous is refused by name.

table = Table(path, {"level": (), "luminance_cd_m2": ("reading",)}, required=["level", "luminance_cd_m2"])
readings = [(row.integer("level"), row.number("luminance_cd_m2")) for row in table]
"""

from ocubench.tables.dates import parse_moment
from ocubench.tables.numbers import parse_number
from ocubench.tables.reader import Spelling, Table
from ocubench.tables.row import FLAGS, Row

__all__ = ["FLAGS", "Row", "Spelling", "Table", "parse_moment", "parse_number"]
