import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from ocubench.errors import OcubenchError
from ocubench.model.run import TrialRecord
from ocubench.store import Store, migrations
from tests.portable import is_private
from tests.store.study import header

MEASURING = """
import itertools, sys
from ocubench.model.run import RunHeader, TrialRecord
from ocubench.store import Store
store = Store(sys.argv[1])
run = store.begin_run(RunHeader("007", "left", "straylight", "adaptive", 1, 1, False))
for number in itertools.count(1):
    store.add_trial(run, TrialRecord(number, {"left": number, "right": 0}, "left"))
    print(number, flush=True)
"""


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def foreign(path):
    sql(path, "PRAGMA journal_mode = WAL")
    sql(path, "CREATE TABLE runs (distance)")


def newer(path):
    Store(path).close()
    sql(path, "PRAGMA user_version = 99")


def cut_short(path):
    Store(path).close()
    path.write_bytes(path.read_bytes()[:6000])


@pytest.mark.parametrize("options", [{}, {"readonly": True}])
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (foreign, "not an ocubench store"),
        (lambda path: path.write_text("subject,eye\n" * 200), "not an ocubench store"),
        (lambda path: path.write_text("x"), "not an ocubench store"),
        (newer, "newer ocubench"),
        (cut_short, "damaged"),
    ],
)
def test_a_file_that_is_no_usable_store_is_named_and_left_untouched(tmp_path, make, message, options):
    path = tmp_path / "file"
    make(path)
    before = path.read_bytes()
    with pytest.raises(OcubenchError, match=message):
        Store(path, **options)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_an_unwritable_store_can_only_be_read(tmp_path, monkeypatch):
    with Store(tmp_path / "s") as store:
        store.begin_run(header())
    monkeypatch.setattr(os, "access", lambda *_: False)  # File modes would not stop root.
    with pytest.raises(OcubenchError, match="cannot be written"):
        Store(tmp_path / "s")
    with Store(tmp_path / "s", readonly=True) as store:
        assert store.count_runs() == 1
        with pytest.raises(OcubenchError, match="cannot be written"):
            store.begin_run(header())


def test_a_path_that_cannot_hold_a_store(tmp_path):
    (tmp_path / "file").touch()
    for path, message in [(tmp_path, "is a folder"), (tmp_path / "file" / "s", "cannot be created")]:
        with pytest.raises(OcubenchError, match=message):
            Store(path)


def test_the_store_is_private_and_durable(tmp_path):
    name = "odd #% name" if os.name == "nt" else "odd ?#% name"
    with Store(tmp_path / "new" / name) as store:
        plot = store.plot_path(store.begin_run(header()))
        assert plot.parent == tmp_path / "new" / f"{name}.plots"
        assert {is_private(path) for path in tmp_path.rglob("*")} == {True}
        with store.transaction() as connection:
            assert connection.execute("PRAGMA synchronous").fetchone() == (2,)


def test_an_older_store_is_migrated_by_writing_but_not_by_reading(tmp_path, monkeypatch):
    path = tmp_path / "s"
    with Store(path) as store:
        store.begin_run(header())
    version = len(migrations.MIGRATIONS)
    monkeypatch.setattr(
        "ocubench.store.database.MIGRATIONS", [*migrations.MIGRATIONS, ["UPDATE runs SET condition = 'migrated'"]]
    )
    for readonly, expected in [(True, version), (False, version + 1)]:
        with Store(path, readonly=readonly) as store:
            assert store.runs()[0].header.condition == "migrated"
        assert sql(path, "PRAGMA user_version") == [(expected,)]


def test_a_run_can_be_read_while_it_is_measured_and_resumed_after_a_kill(tmp_path):
    path = tmp_path / "s"
    with subprocess.Popen([sys.executable, "-c", MEASURING, path], stdout=subprocess.PIPE) as child:
        try:
            child.stdout.readline()
            with Store(path, readonly=True) as store, store.transaction(write=False):
                seen = store.runs()[0].trial_count
                # A reader that stays holds nothing up, and sees one moment.
                while (committed := int(child.stdout.readline())) < seen + 5:
                    assert len(store.runs()[0].trials) == seen
        finally:
            child.kill()
    with Store(path) as store:
        (run,) = store.runs()
        assert run.status == "unfinished"
        assert run.trial_count >= committed
        assert [trial.stimulus["left"] for trial in run.trials] == list(range(1, run.trial_count + 1))
        store.add_trial(run.id, TrialRecord(run.trial_count + 1, {}, "left"))
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


def test_many_can_create_and_write_one_store_at_once(tmp_path):
    def begin(subject):
        with Store(tmp_path / "s") as store:
            return store.begin_run(header(subject))

    with ThreadPoolExecutor(8) as pool:
        run_ids = set(pool.map(begin, "abcdefgh"))
    with Store(tmp_path / "s") as store:
        assert {run.id for run in store.runs()} == run_ids
    assert sql(tmp_path / "s", "PRAGMA journal_mode") == [("wal",)]


def test_a_full_disk_loses_only_the_trial_in_hand(tmp_path):
    with Store(tmp_path / "s") as store:
        run_id = store.begin_run(header())
        store.add_trial(run_id, TrialRecord(1, {}, "left"))
        with store.transaction() as connection:
            connection.execute("PRAGMA max_page_count = 1")
        with pytest.raises(OcubenchError, match="disk is full"):
            store.add_trial(run_id, TrialRecord(2, {"large": "x" * 200_000}, "left"))
        assert store.run(run_id).trial_count == len(store.run(run_id).trials) == 1


def test_the_store_loads_no_slow_library():
    # SciPy itself takes 4 ms, and loads its parts on first use.
    slow = {"scipy.special", "scipy.linalg", "scipy.stats", "scipy.optimize", "pandas", "numba"}
    script = f"import sys, ocubench.store.exchange; sys.exit(bool({slow} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("kind", ["nfs4", "cifs", "smbfs", "fuse.sshfs", "9p", "never heard of"])
def test_no_log_is_used_on_a_network_drive_by_writers_or_readers(tmp_path, monkeypatch, kind):
    with Store(path := tmp_path / "s") as store:  # As if copied from a local drive.
        store.begin_run(header())
    mounts = [SimpleNamespace(mountpoint=at, fstype=of, opts="rw") for at, of in (("/", "ext4"), (str(tmp_path), kind))]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    before = path.read_bytes()
    with Store(path, readonly=True) as store:
        assert (store.count_runs(), list(tmp_path.iterdir())) == (1, [path])
    assert path.read_bytes() == before
    with Store(path) as store, Store(path, readonly=True) as reader:
        store.begin_run(header())
        assert (reader.count_runs(), list(tmp_path.iterdir())) == (2, [path])
    assert sql(path, "PRAGMA journal_mode") == [("delete",)]


def test_every_file_with_patients_data_is_private(cli, tmp_path):
    eye = ("--subject", "007", "--eye", "left", "--port", "virtual://?seed=1&lapse=0&reaction_ms=200", "--seed", 1)
    cli("straylight", *eye, "--store", "s", "--record", "wire.jsonl")
    cli("report", "--store", "s", "-o", "report.pdf")
    cli("export", "runs.csv", "--store", "s")
    cli("analyze", "dataset", "--store", "s", "-o", "analysis")
    made = [path for path in tmp_path.rglob("*") if path.is_file() and "home" not in path.parts]
    assert len(made) >= 6 and [path.name for path in made if not is_private(path)] == []
