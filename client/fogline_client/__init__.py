"""Fogline's client library. See docs/bots.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fogline_client._client import Client, Dropped, Turn
    from fogline_client._dial import Unreachable
else:

    def __getattr__(name: str) -> object:
        """The library loads asyncio, which `fogline view` does without."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("fogline_client._client"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]


__all__ = ["Client", "Dropped", "Turn", "Unreachable"]
