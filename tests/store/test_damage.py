"""One flipped bit gives one line, and is never copied into a backup."""

import shutil
import sqlite3
from contextlib import closing, suppress

import numpy as np
import pytest

from ocubench.errors import OcubenchError
from ocubench.report.patient.summary import find_visit, summarise_visit
from ocubench.store import Store
from ocubench.store.exchange import export_csv, merge
from tests.store.study import fill


@pytest.fixture
def whole(tmp_path):
    with Store(tmp_path / "whole") as store:
        fill(store)
    return tmp_path / "whole"


@pytest.mark.slow
def test_no_flipped_bit_gives_a_traceback(whole, tmp_path):
    content, damaged, refused = whole.read_bytes(), tmp_path / "damaged", 0
    rng = np.random.default_rng(1)
    uses = (
        lambda store: export_csv(store, tmp_path / "trials.csv", trials=True, overwrite=True),
        lambda store: summarise_visit(store, find_visit(store, "001017")),
        lambda store: merge(Store(":memory:"), store),
    )
    for place in rng.choice(np.flatnonzero(np.frombuffer(content, np.uint8)), 100):
        damaged.write_bytes(content[:place] + bytes([content[place] ^ 1 << rng.integers(8)]) + content[place + 1 :])
        for use in uses:
            refused += 1
            with suppress(OcubenchError), Store(damaged, readonly=True) as store:
                use(store)
                refused -= 1
    assert refused > 50


def test_a_changed_digit_of_a_result_is_noticed(cli, whole):
    content = whole.read_bytes()
    whole.write_bytes(content.replace(b'"log_s":1.', b'"log_s":3.').replace(b'"log_s":0.', b'"log_s":2.'))
    assert "is damaged" in cli("runs", "--store", whole, status=1).stderr


def test_doctor_backup_and_merge_see_damage_that_reading_does_not(cli, whole, tmp_path):
    broken = shutil.copy(whole, tmp_path / "broken")
    with closing(sqlite3.connect(broken)) as connection, connection:
        connection.execute("CREATE INDEX probe ON subjects (added_at)")
        connection.execute("PRAGMA writable_schema = ON")
        connection.execute("UPDATE sqlite_schema SET sql = replace(sql, '(added_at)', '(label)') WHERE name = 'probe'")
    cli("runs", "--store", broken)
    assert "is damaged" in cli("doctor", "--store", broken, "--port", "nowhere", status=1).stdout
    assert "is damaged" in cli("import", broken, "--store", "backup", status=1).stderr
    assert "is damaged" in cli("import", whole, "--store", broken, status=1).stderr
