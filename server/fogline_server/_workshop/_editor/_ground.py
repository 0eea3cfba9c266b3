"""Changes to the map, and to the areas on it."""

import re

from fogline_rules.core import Grid
from fogline_rules.core._reading import value_of
from fogline_rules.plain import cell_at, xy
from fogline_server._workshop._editor._draft import Draft, Put


def redrawn(draft: Draft, rows: list[str]) -> list[Put]:
    """Other rows for the map, indented and spaced as the file has them."""
    typed = value_of(value_of(draft.tables, "map"), "rows") or ([] if draft.is_json else "\n")
    lines = [str(line) for line in typed] if isinstance(typed, list) else str(typed).split("\n")
    style = re.match(r"(\s*)\S(\s*)", next(filter(str.strip, lines), "."))
    indent, gap = style.groups() if style else ("", "")
    drawn = [indent + gap.join(row) for row in rows]
    puts: list[Put]
    if not isinstance(typed, list):
        puts = [(("map", "rows"), "\n".join(drawn if lines[-1].strip() else [*drawn, lines[-1]]))]
    elif not lines:
        puts = [(("map", "rows"), drawn)]
    else:
        puts = [(("map", "rows", y), row) for y, row in enumerate(drawn) if [row] != lines[y : y + 1]]
        puts += [(("map", "rows", y), None) for y in reversed(range(len(drawn), len(lines)))]
    return [*puts, (("map", "size"), None)]


def as_areas(grid: Grid, mask: int) -> list[str]:
    """Cells as a few rectangles."""
    areas = []
    while mask:
        first = grid.first(mask)
        west, north = east, south = xy(first)
        while east + 1 < grid.columns and not grid.box(west, north, east + 1, south) & ~mask:
            east += 1
        while south + 1 < grid.rows and not grid.box(west, north, east, south + 1) & ~mask:
            south += 1
        last = cell_at(east, south)
        areas.append(first if first == last else f"{first}:{last}")
        mask &= ~grid.box(west, north, east, south)
    return areas
