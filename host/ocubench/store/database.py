"""Opens the file, migrates it, and runs transactions. No sqlite3 error gets past this module."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath

from ocubench import folders
from ocubench.errors import OcubenchError
from ocubench.files import PRIVATE_FILE, PRIVATE_FOLDER
from ocubench.store import drives
from ocubench.store.damage import DamagedRow, reading_rows
from ocubench.store.migrations import APPLICATION_ID, MIGRATIONS
from ocubench.store.rows.projection import refresh_all

IN_MEMORY = ":memory:"
TEMPORARY = ":temporary:"  # In memory until it outgrows the cache; then in a private file that goes with the process.
_CACHE_KB = 32_000
BUSY_TIMEOUT_S = 60.0  # Longer than a large import holds the write lock.

_FOREIGN = "is not an ocubench store, and was left untouched. Name another file."
_UNWRITABLE = "cannot be written. Check the permissions of the file and its folder."
_ANOTHER_FILE = "name another file with --store"
_EXPLANATIONS = {
    sqlite3.SQLITE_NOTADB: _FOREIGN,
    sqlite3.SQLITE_CORRUPT: "is damaged. Keep a copy of it, and restore a backup.",
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check the permissions of the file and its folder.",
    sqlite3.SQLITE_BUSY: "is locked by another program. Let that finish, then try again.",
    sqlite3.SQLITE_FULL: "cannot grow, for the disk is full. Free some space; what was stored before is safe.",
    sqlite3.SQLITE_IOERR: "met a disk error. Check that the drive is connected and has room, then try again.",
}


def default_path() -> Path:
    return folders.data_folder() / "results.sqlite"


def uri_of(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a Windows share is written file:////server/share."""
    uri = path.as_uri()
    return uri.replace("file://", "file:////", 1) if drives.is_windows_share(path) else uri


def is_database(path: Path) -> bool:
    """Whether this is an SQLite file of any program."""
    if not path.is_file() or path.stat().st_size < 512:  # One page of the smallest size.
        return False
    # Asked of SQLite, because closing a file opened by other means would drop this process's locks on it.
    try:
        with closing(_connect(f"{uri_of(path.resolve())}?immutable=1")) as probe:
            probe.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT
    except UnicodeDecodeError:  # SQLite's complaint quotes a damaged schema.
        pass
    return True


class Database:
    def __init__(self, path: str | os.PathLike[str] | None = None, *, create: bool = True, readonly: bool = False):
        self.path = default_path() if path is None else Path(path).expanduser()
        self._lock = threading.RLock()
        self._may_use_log = False
        # Before the first measurement the default store is simply empty; a named file that is missing is a typo.
        unused_default = path is None and (readonly or not create) and not self.path.exists()
        with self._explained():
            if unused_default or str(path) == IN_MEMORY:
                self._connection = _connect(IN_MEMORY)
            elif str(path) == TEMPORARY:
                self._connection = _connect("")
            else:
                self._connection = self._open(create and not readonly, readonly)
            try:
                self._prepare(readonly)
            except BaseException:
                self._connection.close()
                raise

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def revision(self) -> tuple[int, int]:
        """Differs after any change to the store, by this program or another."""
        with self.transaction(write=False) as connection:
            return connection.execute("PRAGMA data_version").fetchone()[0], connection.total_changes

    def plot_path(self, run_id: str) -> Path:
        """Where a run's plot belongs, so that erasing its subject finds it. Makes the folder, private."""
        self._plot_folder.mkdir(mode=PRIVATE_FOLDER, exist_ok=True)
        return self._plot_folder / f"{run_id}.png"

    def remove_plot(self, run_id: str) -> None:
        (self._plot_folder / f"{run_id}.png").unlink(missing_ok=True)

    def rewrite(self) -> str | None:
        """Write the file anew, and empty its log. Returns what prevented that, with its remedy, if anything did."""
        with self._lock:
            try:
                self._connection.execute("VACUUM")
                blocked, *_ = self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            except sqlite3.Error as error:
                if not (blocked := error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY):
                    return f"it could not be rewritten ({error}). Free twice as much disk space as it takes"
        return "another program is reading it. Close that program" if blocked else None

    @property
    def _plot_folder(self) -> Path:
        path = self.path.resolve()
        return path.with_name(path.name + ".plots")

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[sqlite3.Connection]:
        """All that the block does is one commit, or nothing; its reads see one moment. Inner blocks join the outer."""
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield self._connection
                return
            try:
                self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield self._connection
                self._connection.commit()
            finally:
                with suppress(sqlite3.ProgrammingError):  # An abandoned `each_run` can outlive the connection.
                    self._connection.rollback()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DamagedRow, UnicodeDecodeError) as error:
            raise OcubenchError(f"{self.path} {_EXPLANATIONS[sqlite3.SQLITE_CORRUPT]}") from error
        except sqlite3.Error as error:
            # Python gives no code where it cannot decode a stored text.
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF or sqlite3.SQLITE_CORRUPT * ("decode" in str(error))
            fallback = f"refused a request ({error}). Nothing was changed."
            raise OcubenchError(f"{self.path} {_EXPLANATIONS.get(code, fallback)}") from error

    def _open(self, create: bool, readonly: bool) -> sqlite3.Connection:
        if create:
            self._create()
        if self.path.is_dir():
            raise OcubenchError(f"{self.path} is a folder. Name a file, such as {self.path / 'results.sqlite'}.")
        if not self.path.is_file() or not (create or self.path.stat().st_size):
            raise OcubenchError(f"There is no store at {self.path}. Check the path.")
        if self.path.stat().st_size == 1:  # SQLite would take it for empty, and write over it.
            raise OcubenchError(f"{self.path} {_FOREIGN}")
        path = self.path.resolve()
        uri = uri_of(path)
        # An immutable connection takes no lock and replays no journal, so another program's database stays as it is.
        # Its errors are left to the real connection, which waits if the file is only being created.
        with suppress(sqlite3.Error), closing(_connect(f"{uri}?immutable=1")) as probe:
            self._version(probe)
        writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
        if not (writable or readonly):
            raise OcubenchError(f"{self.path} {_UNWRITABLE}", _ANOTHER_FILE)
        self._may_use_log = drives.is_local(path)
        if writable:
            return _connect(f"{uri}?mode=rw") if self._may_use_log else _connect_remote(uri, readonly)
        if not self._may_use_log:  # Others may be writing to it, so it is not immutable.
            with suppress(sqlite3.OperationalError):
                return _connect_remote(uri, readonly, "ro")
        # On read-only media SQLite cannot make its shared-memory file, and with no log it has no need of one.
        return _connect(f"{uri}?mode=ro" if Path(f"{path}-wal").exists() else f"{uri}?immutable=1")

    def _create(self) -> None:
        """Made here rather than by SQLite, so that it is private from its first byte. The log inherits the mode."""
        if self.path.exists():
            return
        try:
            self.path.parent.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                self.path.touch(mode=PRIVATE_FILE, exist_ok=False)
        except OSError as error:
            raise OcubenchError(
                f"The store {self.path} cannot be created ({error.strerror}).", _ANOTHER_FILE
            ) from error

    def _version(self, connection: sqlite3.Connection) -> int:
        application, version, tables = connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != APPLICATION_ID and (application or version or tables):
            raise OcubenchError(f"{self.path} {_FOREIGN}")
        if version > len(MIGRATIONS):
            raise OcubenchError(f"{self.path} comes from a newer ocubench, and was left untouched. Upgrade ocubench.")
        return int(version)

    def _prepare(self, readonly: bool) -> None:
        outdated = self._version(self._connection) < len(MIGRATIONS)
        if outdated and readonly:
            # Reading must not change the file, so an older store is migrated as a copy.
            self._connection = _copy_of(self._connection)
        if not readonly:  # A large import comes back to its index pages. A reader sees most pages once.
            self._connection.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
        # fullfsync: on macOS a plain fsync does not reach the disk.
        for pragma in ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON", "secure_delete = ON"):
            self._connection.execute(f"PRAGMA {pragma}")
        if outdated:
            with self.transaction() as connection, reading_rows():
                for migration in MIGRATIONS[self._version(connection) :]:
                    for step in migration:
                        connection.execute(step) if isinstance(step, str) else step(connection)
                refresh_all(connection)
                connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
        if readonly:
            self._connection.execute("PRAGMA query_only = ON")
            return
        # With a write-ahead log a long export never holds up a measurement. SQLite does not wait for this lock:
        # if another process has it, that one makes the switch, or else the next to open the file.
        if self._may_use_log:
            with suppress(sqlite3.OperationalError):
                self._connection.execute("PRAGMA journal_mode = WAL")


def _connect_remote(uri: str, readonly: bool, mode: str = "rw") -> sqlite3.Connection:
    """The log needs memory shared between all who use the file, which a network drive cannot give.

    A file that was copied from a local drive still asks for a log. Under an exclusive lock it needs no shared memory.
    """
    with closing(_connect(f"{uri}?mode={mode}")) as alone:
        alone.execute("PRAGMA locking_mode = EXCLUSIVE")
        if alone.execute("PRAGMA journal_mode").fetchone() == ("wal",):
            if readonly:
                return _copy_of(alone)
            alone.execute("PRAGMA journal_mode = DELETE")
    return _connect(f"{uri}?mode={mode}")


def _copy_of(connection: sqlite3.Connection) -> sqlite3.Connection:
    """In memory. The original is closed."""
    copy = _connect(IN_MEMORY)
    with closing(connection):
        connection.backup(copy)
    return copy


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, uri=True, timeout=BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False)
