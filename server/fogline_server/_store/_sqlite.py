"""Opening a SQLite file: safely, for one host at a time, and not at all if it is not sound and ours."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import NullPool

from fogline_rules.plain import Refusal
from fogline_server._store._schema import migrate, schema_of
from fogline_server._store._tables import SCHEMA

# A larger file would slow every start. Damage in it is found as each battle is read, by its checksums.
_LARGEST_CHECKED_WHOLE = 16 * 2**20


def damaged(name: str, battle: str = "") -> Refusal:
    mend = "Put a copy back with `fogline restore`" if Path(name).is_file() else "Restore a copy"
    how = f"is damaged in battle {battle}" if battle else "is damaged, or is no database"
    return Refusal(f"{name} {how}, and was left as it is. {mend}, or give another --db.")


@contextmanager
def open_sqlite(path: Path, *, hosting: bool) -> Iterator[Connection]:
    """Without `hosting` the file is only read, which can be done beside its host."""
    if not hosting and not path.is_file():
        raise Refusal(f"There is no database at {path}. Give the --db that `fogline host` was given.")
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool, hide_parameters=True)
    with ExitStack() as stack:
        with _explained(path):
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                path.touch(mode=0o600)
            keeper = stack.enter_context(ExitStack())
            if journal_file(path).exists():
                keeper.enter_context(_keeping_the_journal(path))
            connection = stack.enter_context(engine.connect())
            schema = _examine(connection, path)
            if hosting:
                stack.enter_context(claim(path))
                _prepare(connection, schema)
            elif schema != SCHEMA:
                raise Refusal(f"{path} is empty, or an older Fogline's. Run `fogline host` on it first.")
        yield connection
        if not connection.invalidated and connection.exec_driver_sql("SELECT total_changes()").scalar():
            keeper.close()


@contextmanager
def _keeping_the_journal(path: Path) -> Iterator[None]:
    """The last connection to close folds a crash's journal into the file, unless it is read-only, as this one is.

    It is closed last by a run that has written nothing, so that a file which is refused is left as it was.
    """
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as reader:
        reader.execute("PRAGMA schema_version").fetchall()
        yield


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, DBAPIError) as fault:
        cause = fault.orig if isinstance(fault, DBAPIError) else fault
        if not isinstance(cause, OSError | sqlite3.OperationalError):
            raise damaged(str(path)) from None
        why = cause.strerror if isinstance(cause, OSError) else cause
        raise Refusal(f"The database {path} cannot be opened: {why}. Give --db a file that you can write.") from None


def _examine(connection: Connection, path: Path) -> str | None:
    size = path.stat().st_size
    with connection.begin():
        schema = schema_of(connection, str(path))
        # SQLite takes a file of one byte for an empty database.
        if size == 1 or (
            size <= _LARGEST_CHECKED_WHOLE and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok"
        ):
            raise damaged(str(path))
    return schema


def journal_file(path: Path) -> Path:
    return Path(f"{path.resolve()}-wal")


def lock_file(path: Path) -> Path:
    return Path(f"{path.resolve()}-host")


@contextmanager
def claim(path: Path) -> Iterator[None]:
    """SQLite's own lock on an empty file beside the database: it works everywhere, and dies with the process."""
    with closing(sqlite3.connect(lock_file(path), timeout=1, isolation_level=None)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise Refusal(f"Another `fogline host` has {path} open. Stop that one, or give another --db.") from None
        yield


def _prepare(connection: Connection, schema: str | None) -> None:
    with connection.begin():
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        connection.exec_driver_sql("PRAGMA synchronous = FULL")
        # On macOS a plain fsync stops at the drive's cache.
        connection.exec_driver_sql("PRAGMA fullfsync = ON")
        if schema != SCHEMA:
            # Python's driver begins no transaction for CREATE TABLE.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            migrate(connection)
    # Only now, since a migration that rebuilds a table would trip over them.
    with connection.begin():
        connection.exec_driver_sql("PRAGMA foreign_keys = ON")
