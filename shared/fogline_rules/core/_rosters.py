"""A faction's units from a spreadsheet, as GMs keep them: a row a unit, under a header of the scenario's keys."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from typing import Any, get_args

from msgspec import Struct

from fogline_rules.core._scenario import Card
from fogline_rules.core._spreadsheets import Page, read_pages
from fogline_rules.core._tables import keys_of, read_key
from fogline_rules.core._values import fold, shown, unused_id
from fogline_rules.plain import Refusal

_Key = tuple[str, ...]

_TITLE_ROWS = 60
_OTHER_WORDS = {"unit": ("name", "id"), "unitid": ("id",), "unitname": ("name",), "type": ("kind",), "cell": ("at",)}
_NAMING = {("id",), ("name",), ("kind",), ("template",)}
_BLANKS = ("-", "–", "—", "n/a")
_TOTAL = re.compile(r"(grand |sub-? ?)?totals?:?|sum:?", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    """A unit's keys as typed, where they stand, and what keeps them from being read."""

    place: str
    table: dict[str, Any]
    fault: str = ""


def read_roster(
    data: bytes, file_name: str, shape: type[Card], faction: str, factions: Mapping[str, str]
) -> Iterator[Row]:
    """A faction's rows. `factions` gives each faction's id by its folded id and name."""
    page, top = _choose(read_pages(data, file_name), file_name, shape, faction, factions)
    where = f"{file_name}, sheet {page.title}" if page.title else file_name
    if page.ends_in_quotes:
        raise Refusal(f"{where}, row {len(page.rows)}: A quote opens here and never closes. Close it, or take it out.")
    header = page.rows[top]
    columns = _columns(header, shape)
    _check_header(header, columns, shape, f"{where}, row {top + 1}")
    owners = (cell for row in page.rows for at, cell in enumerate(row) if columns.get(at) == ("faction",))
    shared = any(factions.get(fold(owner), faction) != faction for owner in owners)
    for number, typed in enumerate(page.rows[top + 1 :], top + 2):
        if _is_aside(typed, header, columns):
            continue
        place = f"{where}, row {number}"
        try:
            table = _table(_fitted(typed, len(header), page.separator), columns, shape)
        except Refusal as refusal:
            yield Row(place, {}, str(refusal))
            continue
        owner = factions.get(fold(table.get("faction", faction)))
        if table and shared and "faction" not in table:
            yield Row(place, {}, "The roster holds several factions, and this unit has none. Fill in its `faction`.")
        elif table and owner in (faction, None):
            yield Row(place, table | {"faction": owner or table["faction"]})


def id_for(table: Mapping[str, Any], taken: Container[str]) -> str:
    """A unit with no id goes by its name, template or kind: `old-guard`, `old-guard-2`."""
    words = re.findall(r"\w+", table.get("name") or table.get("template") or table.get("kind") or "")
    return unused_id("-".join(words).lower()[:70] or "unit", taken)


def _choose(
    pages: list[Page], file_name: str, shape: type[Card], faction: str, factions: Mapping[str, str]
) -> tuple[Page, int]:
    """The page to read, and its header: the row that names the most keys."""
    found = []
    for page in pages:
        keys = [set(_columns(row, shape).values()) for row in page.rows[:_TITLE_ROWS]]
        scores = [len(named) if named & _NAMING else 0 for named in keys]
        if any(scores):
            found.append((max(scores), page, scores.index(max(scores))))
    if not found:
        raise Refusal(f"{file_name} has no header. Put a row of keys above the units, such as `id, kind, at`.")
    best = max(found, key=lambda each: each[0])
    sheets = [each for each in found if each[1].title and each[0] >= min(2, best[0])]
    own = [each for each in sheets if factions.get(fold(each[1].title)) == faction]
    open_to_all = [each for each in sheets if fold(each[1].title) not in factions]
    if sheets and len(own or open_to_all) != 1:
        titles = ", ".join(shown(page.title) for _, page, _ in sheets)
        raise Refusal(f"{file_name} has units on the sheets {titles}. Call this faction's sheet `{faction}`.")
    return (own or open_to_all or [best])[0][1:]


@cache
def _keys(shape: type[Card]) -> dict[str, _Key]:
    """By folded heading. A key of an inner table goes by `weapon.damage`, `Weapon damage` or just `damage`."""
    keys: dict[str, _Key] = {folded: (field.encode_name,) for folded, field in keys_of(shape).items()}
    for outer, field in keys_of(shape).items():
        for inner in (field.type, *get_args(field.type)):
            if isinstance(inner, type) and issubclass(inner, Struct):
                for folded, part in keys_of(inner).items():
                    keys[outer + folded] = field.encode_name, part.encode_name
                    keys.setdefault(folded, keys[outer + folded])
    return keys | {"template": ("template",)}


def _folded(heading: str) -> str:
    return fold(re.sub(r"\(.*\)|[.:*]", "", heading[:80]))


def _columns(header: list[str], shape: type[Card]) -> dict[int, _Key]:
    keys, headings = _keys(shape), [_folded(heading) for heading in header]
    columns = {at: keys[heading] for at, heading in enumerate(headings) if heading in keys}
    for at, heading in enumerate(headings):
        if at not in columns:
            meanings = (*_OTHER_WORDS.get(heading, ()), heading + "s", heading.removesuffix("s"))
            if free := [keys[word] for word in meanings if word in keys and keys[word] not in columns.values()]:
                columns[at] = free[0]
    return columns


def _check_header(header: list[str], columns: dict[int, _Key], shape: type[Card], place: str) -> None:
    """Any other column is for notes, but a mistyped key must not pass for one."""
    unused = {folded: key for folded, key in _keys(shape).items() if key not in columns.values()}
    faults, seen = [], set()
    for at, heading in enumerate(header):
        if at in columns:
            if columns[at] in seen:
                faults.append(f"{place}: Two columns give `{'.'.join(columns[at])}`. Keep one.")
            seen.add(columns[at])
        elif near := [
            word
            for word in get_close_matches(_folded(heading), unused, cutoff=0.8)
            if abs(len(word) - len(_folded(heading))) <= 1
        ]:
            faults.append(
                f"{place}: The column {shown(heading)} is nearly `{'.'.join(unused[near[0]])}`."
                " Spell it so, or call it `notes`."
            )
    if faults:
        raise Refusal("\n".join(faults))


def _is_aside(row: list[str], header: list[str], columns: dict[int, _Key]) -> bool:
    """An empty row, a comment, a line of prose, a sum, or the header again."""
    filled = [cell for cell in row if cell]
    if not filled or filled == [cell for cell in header if cell] or filled[0].startswith(("# ", "//", "```")):
        return True
    given = {columns[at] for at, cell in enumerate(row) if cell and at in columns}
    if len(filled) == 1 and len(columns) > 1 and " " in filled[0] and row[0] and ("template",) not in given:
        return True
    return bool(_TOTAL.fullmatch(filled[0])) and len(given & _NAMING) <= 1


def _fitted(row: list[str], width: int, separator: str) -> list[str]:
    """A row that is too long, with numbers such as 10,000 joined again where nothing else can be meant."""
    if separator != "," or len(row) <= width:
        return row
    cells: list[str] = []
    for cell in row:
        if cells and re.fullmatch(r"0[0-9]{2}", cell) and cells[-1].isdigit():
            cells[-1] += cell
        else:
            cells.append(cell)
    for before, after in pairwise(cells) if len(cells) > width else ():
        if before.isdigit() and re.fullmatch(r"[0-9]{3}", after):
            raise Refusal(
                f"It has more cells than the header, and {shown(f'{before},{after}')} may be one number or two."
                " Put a number that has a comma in quotes."
            )
    return cells


def _table(row: list[str], columns: dict[int, _Key], shape: type[Card]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for at, (key, *inner) in columns.items():
        cell = row[at] if at < len(row) else ""
        if not cell or (cell.lower() in _BLANKS and (inner or not _takes_a_dash(shape, key))):
            continue
        if isinstance(table.get(key), str) or (key in table and not inner):
            raise Refusal(f"It gives `{key}` both whole and in parts. Keep one.")
        if inner:
            table.setdefault(key, {})[inner[0]] = cell
        else:
            table[key] = "-" if cell.lower() in _BLANKS else cell
    return table


@cache
def _takes_a_dash(shape: type[Card], key: str) -> bool:
    """Whether `-` is a value of the ruleset's own there, and not just an empty cell."""
    try:
        return fold(key) not in (*keys_of(Card), "template") and read_key(shape, key, "-") != ("-",)
    except Refusal:
        return False
