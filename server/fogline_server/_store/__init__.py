"""Where battles are kept: an append-only log for each, and its links."""

from fogline_server._store._backup import back_up, restore
from fogline_server._store._database import Change, Database, Heading, LastRun, Saved, open_database
from fogline_server._store._postgres import is_postgres
from fogline_server._store._store import Store, open_store

__all__ = [
    "Change",
    "Database",
    "Heading",
    "LastRun",
    "Saved",
    "Store",
    "back_up",
    "is_postgres",
    "open_database",
    "open_store",
    "restore",
]
