"""Copying a SQLite database while its host goes on writing."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from fogline_rules.plain import Refusal
from fogline_server._store._database import open_database, sqlite_path
from fogline_server._store._postgres import is_postgres


def back_up(place: str | None, copy: Path, *, overwrite: bool) -> int:
    """The copy is of one instant, and takes its name only once every battle in it has been read. Returns how many."""
    if place and is_postgres(place):
        raise Refusal("`fogline backup` copies a SQLite file. For PostgreSQL, use its own `pg_dump`.")
    original = sqlite_path(place)
    with open_database(place, hosting=False):
        try:
            _check_name(copy, original, overwrite)
            with tempfile.TemporaryDirectory(dir=copy.parent, prefix=".fogline-") as folder:
                draft = Path(folder, copy.name)
                _copy(original, draft)
                battles = _read_through(draft, original)
                draft.replace(copy)
        except (OSError, sqlite3.Error) as fault:
            why = fault.strerror if isinstance(fault, OSError) else fault
            raise Refusal(f"Cannot copy {original} to {copy}: {why}.") from None
    return battles


def _check_name(copy: Path, original: Path, overwrite: bool) -> None:
    if str(copy.resolve()) in (f"{original.resolve()}{ending}" for ending in ("", "-wal", "-shm", "-host")):
        raise Refusal(f"{copy} is the database itself. Give the copy another name.")
    if copy.exists() and not copy.is_file():
        raise Refusal(f"{copy} is not a file. Give a name for the copy, such as {copy / 'copy.db'}.")
    if copy.exists() and not overwrite:
        raise Refusal(f"{copy} exists already. Choose another name, or replace it with --force.")


def _copy(original: Path, draft: Path) -> None:
    draft.touch(mode=0o600)
    with closing(sqlite3.connect(original)) as source:
        source.execute("VACUUM INTO ?", (str(draft.resolve()),))
    with draft.open("rb+") as file:
        os.fsync(file.fileno())


def _read_through(draft: Path, original: Path) -> int:
    try:
        with open_database(str(draft), hosting=False) as database:
            return sum(1 for heading in database.headings() if database.load(heading.id))
    except Refusal as refusal:
        raise Refusal(str(refusal).replace(str(draft), str(original))) from None
