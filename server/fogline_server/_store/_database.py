"""Reading and writing the tables. Every call blocks, and all are made on one thread."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
from platformdirs import user_data_path
from sqlalchemy import Connection, insert, update
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, col, select

from fogline_rules.plain import Refusal
from fogline_server._battle import LOG_VERSION, Entry, decode_entry, encode_entry
from fogline_server._store._sqlite import damaged, open_sqlite
from fogline_server._store._tables import BattleRow, EntryRow, HostRow, LinkRow

_ADD_ENTRIES = insert(EntryRow)


class Change(NamedTuple):
    """What one instant adds to a battle. Entries from `sequence` 0 start it, and `tokens` are its new links."""

    battle: str
    name: str
    sequence: int
    entries: Sequence[Entry]
    tokens: dict[str, str]
    over: bool


class Saved(NamedTuple):
    id: str
    entries: list[Entry]
    tokens: dict[str, str]


class LastRun(NamedTuple):
    address: str
    alive_at: float


class Database:
    def __init__(self, connection: Connection, name: str) -> None:
        self._connection = connection
        self.name = name

    def write(self, changes: Sequence[Change]) -> None:
        """All of them in one commit, or none."""
        rows = [
            {"battle": change.battle, "sequence": n, "version": LOG_VERSION, "checksum": zlib.crc32(body), "body": body}
            for change in changes
            for n, body in enumerate(map(encode_entry, change.entries), change.sequence)
        ]
        with self._connection.begin():
            for change in changes:
                if change.sequence == 0 or change.tokens or change.over:
                    self._write_heading(change)
            self._connection.execute(_ADD_ENTRIES, rows)

    def _write_heading(self, change: Change) -> None:
        execute, status = self._connection.execute, "over" if change.over else "playing"
        if change.sequence == 0:
            started = change.entries[-1].time
            execute(insert(BattleRow).values(id=change.battle, name=change.name, status=status, started=started))
            links = [{"battle": change.battle, "holder": who, "token": token} for who, token in change.tokens.items()]
            execute(insert(LinkRow), links)
            return
        execute(update(BattleRow).where(col(BattleRow.id) == change.battle).values(status=status))
        for holder, token in change.tokens.items():
            execute(update(LinkRow).filter_by(battle=change.battle, holder=holder).values(token=token))

    def mark_alive(self, run: LastRun) -> None:
        with Session(self._connection) as session, session.begin():
            session.merge(HostRow(address=run.address, alive_at=run.alive_at))

    def last_run(self) -> LastRun:
        with self._reading() as session:
            row = session.get(HostRow, 1)
            return LastRun(row.address, row.alive_at) if row else LastRun("", 0.0)

    def battles(self, *statuses: str) -> list[str]:
        """The ids of the battles with these statuses, oldest first."""
        query = select(BattleRow.id).where(col(BattleRow.status).in_(statuses)).order_by(col(BattleRow.started))
        with self._reading() as session:
            return list(session.exec(query))

    def tokens(self, battle: str) -> dict[str, str]:
        with self._reading() as session:
            return dict(session.exec(select(LinkRow.holder, LinkRow.token).where(LinkRow.battle == battle)).all())

    def load(self, battle: str) -> Saved:
        query = select(EntryRow.sequence, EntryRow.version, EntryRow.checksum, EntryRow.body)
        entries: list[Entry] = []
        with self._reading() as session:
            for sequence, version, checksum, body in session.exec(
                query.where(EntryRow.battle == battle).order_by(col(EntryRow.sequence))
            ):
                if sequence != len(entries) or zlib.crc32(body) != checksum:
                    raise damaged(self.name)
                if version > LOG_VERSION:
                    raise Refusal(f"{self.name} holds a newer Fogline's battle, and was left as it is. Upgrade.")
                entries.append(decode_entry(body))
        if not entries:
            raise damaged(self.name)
        return Saved(battle, entries, self.tokens(battle))

    @contextmanager
    def _reading(self) -> Iterator[Session]:
        try:
            with Session(self._connection) as session:
                yield session
        except (DBAPIError, TypeError, msgspec.DecodeError):
            raise damaged(self.name) from None


@contextmanager
def open_database(place: str | None, *, hosting: bool) -> Iterator[Database]:
    """`place` is a path or a URL. By default it is a file in the user's data folder."""
    if place and "://" in place and not place.startswith("sqlite:///"):
        raise Refusal("Give --db the path of a SQLite file, or a sqlite:/// URL.")
    default = user_data_path("fogline", appauthor=False) / "battles.db"
    path = Path(place.removeprefix("sqlite:///")).expanduser() if place else default
    with open_sqlite(path, hosting=hosting) as connection:
        yield Database(connection, str(path))
