"""How large a scenario may be. They hold only as a file is read, so a stored battle opens and verifies under any."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

LAST_COLUMN = 26 * 27
"""No column past ZZ has a name."""
_LARGEST_READ = 2**30


class Sizes(NamedTuple):
    map_side: int = 200
    units: int = 1000
    factions: int = 16
    file_bytes: int = 2 * 2**20


USUAL = Sizes()
_in_force = ContextVar("sizes", default=USUAL)


def sizes() -> Sizes:
    return _in_force.get()


@contextmanager
def allowing(largest: Sizes) -> Iterator[None]:
    """Read scenarios up to these sizes, in this block and in the tasks that it starts."""
    possible = min(largest.map_side, LAST_COLUMN), min(largest.file_bytes, _LARGEST_READ)
    before = _in_force.set(largest._replace(map_side=possible[0], file_bytes=possible[1]))
    try:
        yield
    finally:
        _in_force.reset(before)
