"""Fogline's client library. See docs/bots.md."""

from fogline_client._client import Client, Dropped, Turn
from fogline_client._dial import Unreachable

__all__ = ["Client", "Dropped", "Turn", "Unreachable"]
