"""The changes that the page can ask for. Each gives a new draft.

A value that cannot be read is refused. A change that only breaks a rule is made, since the next may mend it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from fogline_rules._workshop._advice import spread
from fogline_rules._workshop._writing import Table
from fogline_rules.core import distance
from fogline_rules.core._limits import sizes
from fogline_rules.core._reading import value_of
from fogline_rules.core._tables import Path
from fogline_rules.core._values import fold, read_cell, read_text, shown, unused_id
from fogline_rules.plain import Cell, Refusal, xy
from fogline_server._workshop._editor._draft import Draft, Entry, Put
from fogline_server._workshop._editor._forms import Blank, Value, forms_of, read_value, shapes_of
from fogline_server._workshop._editor._ground import as_areas, redrawn

_NOT_COPIED = ("id", "faction", "name", "at", "reserve")


class Change(Struct, frozen=True, tag=str.lower, tag_field="do"):
    def made_to(self, draft: Draft) -> Draft:
        raise NotImplementedError


class Paint(Change, frozen=True):
    """With `fill`, the paint runs on through each patch of one terrain that it touches."""

    areas: list[str]
    symbol: str
    fill: bool = False

    def made_to(self, draft: Draft) -> Draft:
        if all(kind.symbol != self.symbol for kind in draft.ruleset.terrain):
            raise Refusal(f"{shown(self.symbol)} is no terrain of {draft.ruleset.name}.")
        rows, field = [list(row) for row in draft.rows], draft.field
        cells = field.grid.area(self.areas)
        for terrain in (field.mask(kind.symbol) for kind in field.kinds if self.fill):
            cells |= spread(field, cells & terrain, terrain)
        for x, y in map(xy, field.grid.cells(cells)):
            rows[y][x] = self.symbol
        painted = ["".join(row) for row in rows]
        return draft if painted == draft.rows else draft.changed(*redrawn(draft, painted))


class Resize(Change, frozen=True):
    """The map grows and shrinks at its east and south."""

    columns: int
    rows: int

    def made_to(self, draft: Draft) -> Draft:
        if min(self.columns, self.rows) < 1 or max(self.columns, self.rows) > sizes().map_side:
            raise Refusal(f"A map has from 1 to {sizes().map_side} columns, and as many rows.")
        rows = [row[: self.columns].ljust(self.columns, ".") for row in [*draft.rows, *[""] * self.rows][: self.rows]]
        return draft.changed(*redrawn(draft, rows))


class _ToTable(Change, frozen=True):
    """`table` names a list, such as `unit`, or is "" for the top table."""

    table: str
    number: int

    def entry(self, draft: Draft) -> Entry:
        if not 0 <= self.number < len(draft.entries.get(self.table, ())):
            raise Refusal(f"That {self.table} is no longer there.")
        return draft.entries[self.table][self.number]

    def own_entry(self, draft: Draft) -> Entry:
        entry = self.entry(draft)
        if entry.roster:
            raise Refusal(
                f"{shown(entry.values.get('id'))} comes from {entry.roster}. Change it there, or copy the roster into"
                " the scenario."
            )
        return entry


class Set(_ToTable, frozen=True):
    """Give keys of a table their values as typed. An empty one leaves a key to its template or its default."""

    values: dict[str, Value]

    def made_to(self, draft: Draft) -> Draft:
        for key, typed in self.values.items():
            draft = self._set(draft, _blank(draft, self.table, key), typed)
        return draft

    def _set(self, draft: Draft, blank: Blank, typed: Value) -> Draft:
        entry, key = self.own_entry(draft), blank.key
        emptied = typed is None or (isinstance(typed, str) and not typed.strip())
        value = None if emptied else read_value(shapes_of(draft.ruleset)[self.table], key, typed)
        if value == entry.values.get(key):
            return draft
        inherited = self._inherited(draft, entry)
        given = value_of(inherited, fold(key.partition(".")[0]))
        if value is None and blank.needed and given is None:
            raise Refusal(f"`{key}` cannot be left empty.")
        if given is None and value in (False, []) and value == blank.default:
            value = None
        path: Path = (self.table, self.number) if self.table else ()
        puts: list[Put] = [((*path, *key.split(".")), _tidy(blank, value))]
        if "." in key and given is not None and not any(own.startswith(key.split(".")[0] + ".") for own in entry.own):
            # A unit's inner table stands in place of its template's whole one.
            puts.insert(0, ((*path, key.split(".")[0]), given))
        changed = draft.changed(*puts, *(self._following(draft, key, value) if value else ()))
        return _without_doubles(changed) if key == "roster" else changed

    def _following(self, draft: Draft, key: str, value: Value) -> Iterator[Put]:
        """What else must change with a key."""
        values = self.entry(draft).values
        if key == "id":
            if any(other.values.get("id") == value for other in draft.entries[self.table]):
                raise Refusal(f"Another {self.table} has the id {shown(value)}. Give each its own.")
            yield from _renamed(draft, self.table, values.get("id"), str(value))
        elif self.table == "unit" and key in ("at", "reserve"):
            yield (self.table, self.number, "at" if key == "reserve" else "reserve"), None
        elif key == "cells" and "text" in values and isinstance(old := values.get(key), list) and old:
            # An objective's wording must not send the players to where it used to be.
            was, now = (", ".join(map(str, each)) for each in (old, value) if isinstance(each, list))
            if (text := re.sub(rf"\b{re.escape(was)}\b", now, str(values["text"]))) != values["text"]:
                yield (self.table, self.number, "text"), text

    def _inherited(self, draft: Draft, entry: Entry) -> Table:
        return draft.filled({"template": entry.values.get("template")}) | {"template": None} if self.table else {}


class Mark(_ToTable, frozen=True):
    """Add an area to a zone or to an objective's cells, or with `erase` take it away."""

    key: str
    area: str
    erase: bool = False

    def made_to(self, draft: Draft) -> Draft:
        grid, areas, mask = draft.field.grid, self.entry(draft).values.get(self.key), 0
        for area in areas if isinstance(areas, list) else ():
            # An area that is off the map is dropped.
            with suppress(Refusal):
                mask |= grid.area([str(area)])
        mask = mask & ~grid.area([self.area]) if self.erase else mask | grid.area([self.area])
        return Set(self.table, self.number, {self.key: [*as_areas(grid, mask)]}).made_to(draft)


class Remove(_ToTable, frozen=True):
    """A faction takes its units, objectives and the like with it."""

    def made_to(self, draft: Draft) -> Draft:
        if not self.table:
            raise Refusal("The scenario itself cannot be removed.")
        id = self.own_entry(draft).values.get("id")
        gone = [(self.table, self.number)]
        if self.table == "faction":
            gone += [(name, number) for name, number, entry in _written(draft) if entry.values.get("faction") == id]
        removals: list[Put] = [(path, None) for path in sorted(gone, reverse=True)]
        return draft.changed(*_renamed(draft, self.table, id, None), *removals)


class Add(Change, frozen=True):
    """A new table at the end of a list. It gets an unused id or name, if it needs one."""

    table: str
    values: dict[str, Value]

    def made_to(self, draft: Draft) -> Draft:
        if not self.table or self.table not in draft.entries:
            raise Refusal(f"A scenario has no list of {shown(self.table)}.")
        table: Table = {}
        for blank in forms_of(draft.ruleset)[self.table]:
            typed = self.values.get(blank.key)
            if blank.key in ("id", "name") and blank.needed:
                taken = {str(entry.values.get(blank.key)) for entry in draft.entries[self.table]}
                typed = unused_id(str(typed or self.table), taken)
            if typed is not None:
                table[blank.key] = _tidy(blank, read_value(shapes_of(draft.ruleset)[self.table], blank.key, typed))
        return _with(draft, self.table, table)


class Place(Change, frozen=True):
    """A new unit, from a template or `like` the unit of that number. With no cell it waits to be deployed."""

    faction: str
    at: str | None
    template: str = ""
    like: int | None = None

    def made_to(self, draft: Draft) -> Draft:
        model: Table = {"template": self.template}
        if self.like is not None:
            _ToTable("unit", self.like).entry(draft)
            model = {key: value for key, value in draft.units[self.like].items() if fold(key) not in _NOT_COPIED}
        elif self.template not in draft.templates:
            raise Refusal(f"There is no template {shown(self.template)}.")
        stem = "-".join(read_text(value_of(model, "template") or "unit").lower().split())[:70]
        at = None if self.at is None else draft.field.grid.require(read_cell(self.at))
        taken = {str(entry.values.get("id")) for entry in draft.entries["unit"]}
        unit = {"id": unused_id(stem, taken), "faction": self.faction, **model} | ({"at": at} if at else {})
        placed = _with(draft, "unit", unit)
        # A ruleset's fault is the only sign that it wants such a key of this unit.
        faults = [fault for fault in placed.faults if f"`{unit['id']}`" in fault]
        ties = {key: tie for key, tie in _ties(draft, self.faction, at).items() if any(key in f for f in faults)}
        return _with(draft, "unit", unit | ties) if ties else placed


class Adopt(Change, frozen=True):
    """Write a faction's roster into the scenario, which then has no more need of the spreadsheet."""

    faction: str

    def made_to(self, draft: Draft) -> Draft:
        if faults := draft.roster_faults():
            raise Refusal(f"Mend the roster first, so that no unit is left behind. {faults[0]}")
        form, shape = forms_of(draft.ruleset)["unit"], shapes_of(draft.ruleset)["unit"]
        listed = [unit for unit in draft.entries["unit"] if unit.roster and unit.values["faction"] == self.faction]
        puts: list[Put] = []
        for number, entry in enumerate(listed, len(draft.written("unit"))):
            unit: Table = {}
            for key in (blank.key for blank in form if blank.key in entry.own):
                outer, _, inner = key.partition(".")
                value = read_value(shape, key, entry.values[key])
                unit[outer] = unit.get(outer, {}) | {inner: value} if inner else value
            puts.append((("unit", number), unit))
        for number, faction in enumerate(draft.entries["faction"]):
            if faction.values.get("id") == self.faction:
                puts.append((("faction", number, "roster"), None))
        return draft.changed(*puts)


def _blank(draft: Draft, table: str, key: str) -> Blank:
    for blank in forms_of(draft.ruleset).get(table, ()):
        if blank.key == key:
            return blank
    raise Refusal(f"{shown(key)} is not a key here.")


def _tidy(blank: Blank, value: Value) -> object:
    return value[0] if blank.control == "areas" and isinstance(value, list) and len(value) == 1 else value


def _with(draft: Draft, name: str, table: Table) -> Draft:
    most = {"unit": sizes().units, "faction": sizes().factions}.get(name)
    if most and len(draft.entries[name]) >= most:
        raise Refusal(f"The limit is {most:,} {name}s.")
    return draft.changed(((name, len(draft.written(name))), table))


def _written(draft: Draft) -> Iterator[tuple[str, int, Entry]]:
    for name, entries in draft.entries.items():
        yield from ((name, number, entry) for number, entry in enumerate(entries) if name and not entry.roster)


def _renamed(draft: Draft, table: str, old: Value, new: str | None) -> Iterator[Put]:
    """Follow an id wherever it is named. Where taking it out would leave nothing, it stays, and shows as a fault."""
    forms = forms_of(draft.ruleset)
    keys = {name: [blank.key for blank in form if blank.names == table] for name, form in forms.items()}
    for name, number, entry in _written(draft):
        for key in filter(entry.values.__contains__, keys[name]):
            value = entry.values[key]
            path: Path = (name, number, *key.split("."))
            if isinstance(value, list) and old in value:
                ids = [id for each in value if (id := new if each == old else each)]
                if ids or key == "allies":
                    yield path, ids or None
            elif value == old and new:
                yield path, new


def _ties(draft: Draft, faction: str, at: Cell | None) -> Table:
    """The leader or the like of the nearest comrade that has one."""
    keys = [
        blank.key
        for blank in forms_of(draft.ruleset)["unit"]
        if blank.names and not blank.needed and blank.control == "id"
    ]
    comrades = [card for card in draft.scenario.unit if card.faction == faction]
    for card in sorted(comrades, key=lambda card: distance(at, card.at) if at and card.at else sizes().map_side):
        if ties := {key: tie for key in keys if (tie := getattr(card, key, None))}:
            return ties
    return {}


def _without_doubles(draft: Draft) -> Draft:
    """A roster that was saved from the scenario takes the place of the units that it lists."""
    units = [(unit.values.get("id"), unit.values.get("faction")) for unit in draft.entries["unit"]]
    own = len(draft.written("unit"))
    doubles = [number for number in reversed(range(own)) if units[number] in units[own:]]
    return draft.changed(*((("unit", number), None) for number in doubles))
