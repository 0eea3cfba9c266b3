"""Where battles are kept: an append-only log for each, and its links."""

from fogline_server._store._database import Change, Database, LastRun, Saved, open_database
from fogline_server._store._store import Store, open_store

__all__ = ["Change", "Database", "LastRun", "Saved", "Store", "open_database", "open_store"]
