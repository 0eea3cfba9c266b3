"""The tape measure. Lengths are in half inches, so that a diagonal of an inch and a half is a whole number."""

from functools import lru_cache

from fogline_rules.core import Field, Grid
from fogline_rules.plain import Cell, xy


def half_inches(a: Cell, b: Cell, diagonal: int) -> int:
    ax, ay = xy(a)
    bx, by = xy(b)
    across, down = abs(ax - bx), abs(ay - by)
    return 2 * (across + down) - (4 - diagonal) * (across if across < down else down)


def spoken(length: int) -> str:
    return "1 inch" if length == 2 else f"{length / 2:g} inches"


def in_view(field: Field, eye: Cell, inches: int, diagonal: int) -> int:
    """The cells within so many inches that no terrain blocks from `eye`."""
    return field.sight(eye, inches) & _disc(field.grid, eye, inches, diagonal)


@lru_cache(maxsize=4096)
def _disc(grid: Grid, centre: Cell, inches: int, diagonal: int) -> int:
    x, y = xy(centre)
    disc = 0
    for short in range(2 * inches // diagonal + 1):
        long = short + (2 * inches - short * diagonal) // 2
        disc |= grid.box(x - long, y - short, x + long, y + short) | grid.box(x - short, y - long, x + short, y + long)
    return disc
