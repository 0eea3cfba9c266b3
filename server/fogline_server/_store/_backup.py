"""Copying a SQLite database while its host goes on writing, and putting a copy in its place."""

import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlalchemy.exc import DBAPIError

from fogline_rules.plain import Refusal
from fogline_server._battle import Battle, note_the_restore
from fogline_server._store._database import Change, open_database, sqlite_path
from fogline_server._store._postgres import is_postgres
from fogline_server._store._sqlite import claim, journal_file, lock_file


class Restored(NamedTuple):
    """`replaced` is the folder that keeps the database that was there, if one was."""

    database: Path
    battles: int
    replaced: Path | None


def back_up(place: str | None, copy: Path, *, overwrite: bool) -> int:
    """The copy is of one instant, and takes its name only once every battle in it has been read. Returns how many."""
    original = _sqlite_file(place, "`fogline backup` copies a SQLite file. For PostgreSQL, use its own `pg_dump`.")
    with open_database(place, hosting=False), _explained(original, copy):
        _check_name(copy, original, overwrite)
        with _draft_of(original, copy) as draft:
            with open_database(str(draft), hosting=False) as database:
                battles = sum(1 for heading in database.headings() if database.load(heading.id))
            draft.replace(copy)
    return battles


def restore(place: str | None, copy: Path, new_seed: Callable[[], bytes]) -> Restored:
    path = _sqlite_file(place, "`fogline restore` is for SQLite. For PostgreSQL, use its own `pg_restore`.").resolve()
    with _explained(copy, path):
        if not copy.is_file():
            raise Refusal(f"There is no file {copy}. Name one that `fogline backup` wrote.")
        if copy.resolve() in _files_of(path):
            raise Refusal(f"{copy} is the database itself. Name the copy, and give the database as --db.")
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with claim(path), _draft_of(copy, path) as draft:
            battles = _reseed(draft, new_seed)
            kept = _put_aside(path)
            draft.replace(path)
    return Restored(path, battles, kept)


def _sqlite_file(place: str | None, refusal: str) -> Path:
    if place and is_postgres(place):
        raise Refusal(refusal)
    return sqlite_path(place)


def _files_of(database: Path) -> list[Path]:
    """With its journal, which would be played into any other file that took its name."""
    return [database.resolve(), journal_file(database), Path(f"{database.resolve()}-shm")]


@contextmanager
def _explained(source: Path, goal: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, DBAPIError) as fault:
        why = fault.strerror if isinstance(fault, OSError) else fault.orig if isinstance(fault, DBAPIError) else fault
        raise Refusal(f"Cannot copy {source} to {goal}: {why}.") from None


def _check_name(copy: Path, original: Path, overwrite: bool) -> None:
    if copy.resolve() in (*_files_of(original), lock_file(original)):
        raise Refusal(f"{copy} is the database itself. Give the copy another name.")
    if copy.exists() and not copy.is_file():
        raise Refusal(f"{copy} is not a file. Give a name for the copy, such as {copy / 'copy.db'}.")
    if journal_file(copy).exists() or (copy.exists() and lock_file(copy).exists() and not overwrite):
        raise Refusal(f"{copy} is a server's database. Choose another name. `fogline restore` puts a copy back.")
    if copy.exists() and not overwrite:
        raise Refusal(f"{copy} exists already. Choose another name, or replace it with --force.")


@contextmanager
def _draft_of(source: Path, goal: Path) -> Iterator[Path]:
    """A copy on the goal's own disk. A refusal that names it is made to name its source."""
    with tempfile.TemporaryDirectory(dir=goal.parent, prefix=".fogline-") as folder:
        draft = Path(folder, "draft.db").resolve()
        draft.touch(mode=0o600)
        with closing(sqlite3.connect(source.resolve())) as connection:
            connection.execute("VACUUM INTO ?", (str(draft),))
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        try:
            yield draft
        except Refusal as refusal:
            raise Refusal(str(refusal).replace(str(draft), str(source))) from None


def _reseed(draft: Path, new_seed: Callable[[], bytes]) -> int:
    try:
        with open_database(str(draft), hosting=True) as database:
            headings = database.headings()
            for heading in headings:
                battle = Battle(entries := database.load(heading.id).entries)
                if not battle.over:
                    note_the_restore(battle, new_seed())
                    added = battle.log[len(entries) :]
                    database.write([Change(heading.id, heading.name, len(entries), added, {}, over=False)])
    except Refusal as refusal:
        # Its last sentence is advice for a host.
        raise Refusal(f"{str(refusal).rpartition('. ')[0]}. Nothing was restored.") from None
    if not headings:
        raise Refusal(f"{draft} holds no battle. Nothing was restored.")
    # Closing folds the journal into the file too, but says nothing if the disk fills on the way.
    with closing(sqlite3.connect(draft)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return len(headings)


def _put_aside(database: Path) -> Path | None:
    files = [file for file in _files_of(database) if file.exists()]
    if not files:
        return None
    if database.is_dir():
        raise Refusal(f"{database} is a folder. Give --db the database's file.")
    folder = Path(tempfile.mkdtemp(dir=database.parent, prefix="replaced-"))
    for file in files:
        file.replace(folder / file.name)
    return folder
