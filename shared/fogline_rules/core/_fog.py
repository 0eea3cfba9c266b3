"""What one side sees and remembers as a turn is played."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce
from math import isqrt
from operator import or_

from msgspec.structs import replace

from fogline_rules.core._field import Field
from fogline_rules.core._grid import reading_order
from fogline_rules.core._setting import Setting
from fogline_rules.core._state import Contact, Knowledge, Unit
from fogline_rules.plain import Cell, Move


def quarters(unit: Unit) -> int:
    now, full = unit.health()
    return max(0, -(-4 * now // full))


class Lookout:
    """A side's eyes. It changes a copy of the side's knowledge."""

    def __init__(self, setting: Setting, side: str, knowledge: Knowledge, turn: int) -> None:
        self._setting = setting
        self._turn = turn
        self.members = setting.members(side)
        self.numbers = dict(knowledge.numbers)
        self.contacts = dict(knowledge.contacts)
        self.fallen = list(knowledge.fallen)
        self.revealed = list(knowledge.revealed)
        self.seen = int(knowledge.seen, 16)
        self.field = setting.field(knowledge.terrain)
        self.at_first = knowledge.contacts
        self.last_seen: dict[str, Contact] = {}
        """Each enemy that was in sight at some moment of this turn, as it was last seen."""
        self.steps: list[tuple[Move, ...]] = []
        self._bands: list[list[Unit]] = []
        self._band_of: dict[str, int] = {}
        self._sights: list[int] = []
        self._bodies: list[int] = []
        self._haunts: defaultdict[Cell, set[str]] | None = None
        self._haunted = 0

    def knowledge(self) -> Knowledge:
        return Knowledge(
            numbers=self.numbers,
            contacts=self.contacts,
            fallen=tuple(self.fallen),
            revealed=tuple(self.revealed),
            seen=f"{self.seen:x}",
            terrain=self._setting.rows(self.field),
        )

    def sees(self, unit: Unit) -> bool:
        if unit.faction in self.members:
            return True
        contact = self.contacts.get(unit.id)
        return contact is not None and contact.in_sight

    def look(self, field: Field, units: Mapping[str, Unit], moved: Mapping[str, Cell | None], afresh: bool) -> None:
        """Bring sight up to date. Unless it looks `afresh`, only places have changed: those of `moved`."""
        own = [Move(id, start, units[id].at) for id, start in moved.items() if units[id].faction in self.members]
        before = self.seen
        if afresh or (own and not self._bands):
            self._form_bands(units)
            self._survey(field, range(len(self._bands)))
        elif own:
            self._survey(field, {self._band_of[move.who] for move in own})
        # Where units move one at a time, only the few enemies that this step can concern are looked at.
        if afresh or len(moved) > 2:
            self._haunts = None
            enemies = [unit for unit in units.values() if unit.faction not in self.members]
        else:
            enemies = self._concerned(units, moved, self.seen ^ before)
        if step := (*[move for move in own if move.start != move.to], *self._watch(enemies, moved, afresh)):
            self.steps.append(step)

    def _form_bands(self, units: Mapping[str, Unit]) -> None:
        """Sight is kept for bands of friends, so that one unit's step costs only its band's."""
        friends = [unit for unit in units.values() if unit.faction in self.members]
        size = isqrt(len(friends)) // 2 + 1
        self._bands = [friends[first : first + size] for first in range(0, len(friends), size)]
        self._band_of = {unit.id: number // size for number, unit in enumerate(friends)}
        self._sights, self._bodies = [0] * len(self._bands), [0] * len(self._bands)

    def _survey(self, field: Field, bands: Iterable[int]) -> None:
        grid = field.grid
        for band in bands:
            sight = bodies = 0
            for unit in self._bands[band]:
                if unit.at is not None and unit.status == "active":
                    sight |= unit.sees(field)
                    bodies |= grid.square(unit.at, 1)
            self._sights[band], self._bodies[band] = sight, bodies
        sight, near = reduce(or_, self._sights, 0), reduce(or_, self._bodies, 0)
        self.seen = (sight & ~field.concealing if field.concealing else sight) | near
        if self.field is not field and (changed := field.differences(self.field) & (sight | near)):
            self.field = self.field.painted((cell, field.symbol(cell)) for cell in grid.cells(changed))

    def _concerned(self, units: Mapping[str, Unit], moved: Iterable[str], changed: int) -> list[Unit]:
        """The enemies that have moved, or stand or are remembered in a cell that came into sight or left it."""
        movers = {id for id in moved if units[id].faction not in self.members}
        if self._haunts is None:
            self._haunts, self._haunted = defaultdict(set), 0
            newcomers = [id for id, unit in units.items() if unit.faction not in self.members]
        else:
            newcomers = list(movers)
        for id in newcomers:
            for cell in (units[id].at, id in self.contacts and self.contacts[id].at):
                if cell:
                    self._haunts[cell].add(id)
                    self._haunted |= self.field.grid.bit(cell)
        ids = movers.union(*(self._haunts[cell] for cell in self.field.grid.cells(changed & self._haunted)))
        return [units[id] for id in sorted(ids)]

    def _watch(self, enemies: Iterable[Unit], moved: Mapping[str, Cell | None], afresh: bool) -> list[Move]:
        has, seen, contacts = self.field.grid.has, self.seen, self.contacts
        sighted, moves = [], []
        for unit in enemies:
            contact = contacts.get(unit.id)
            if unit.at is not None and (
                (has(seen, unit.at) if unit.spread is None else any(map(self.members.__contains__, unit.found_by)))
                or unit.id in self.revealed
            ):
                if afresh or contact is None or not contact.in_sight or unit.id in moved:
                    sighted.append(unit)
            elif contact is not None:
                if contact.in_sight:
                    moves.append((self.numbers[unit.id], Move(contact.label, contact.at, None)))
                self._lose(unit, contact)
        # Labels go by where enemies stand, so they say nothing of the scenario's order.
        new = [unit for unit in sighted if unit.id not in self.numbers]
        for unit in sorted(new, key=lambda unit: (reading_order(unit.cell), unit.layer == "air", unit.spread or 0)):
            self.numbers[unit.id] = len(self.numbers) + 1
        for unit in sighted:
            contact = contacts.get(unit.id)
            start = contact.at if contact is not None and contact.in_sight else None
            label = self._note(unit)
            if start != unit.at:
                moves.append((self.numbers[unit.id], Move(label, start, unit.at)))
        return [move for _, move in sorted(moves, key=lambda numbered: numbered[0])]

    def _lose(self, unit: Unit, contact: Contact) -> None:
        empty = self.field.grid.has(self.seen, contact.at)
        if contact.in_sight:
            self.last_seen[unit.id] = contact
            if unit.lost and unit.left_at == contact.at:
                empty = True
                self._saw_fall(unit)
        if empty:
            del self.contacts[unit.id]
        elif contact.in_sight:
            self.contacts[unit.id] = replace(contact, in_sight=False, seen_turn=self._turn)

    def _note(self, unit: Unit) -> str:
        label = f"foe-{self.numbers[unit.id]}"
        self.last_seen[unit.id] = self.contacts[unit.id] = Contact(
            label=label,
            name=unit.card.title,
            faction=unit.faction,
            kind=unit.card.kind,
            at=unit.cell,
            layer=unit.layer,
            facing=unit.facing,
            spread=unit.spread,
            active=unit.status == "active",
            quarters=quarters(unit),
            profile=unit.profile(),
            in_sight=True,
            seen_turn=self._turn,
        )
        if unit.status != "active":
            self._saw_fall(unit)
        elif unit.id in self.fallen:
            self.fallen.remove(unit.id)
        return label

    def _saw_fall(self, unit: Unit) -> None:
        if unit.id not in self.fallen:
            self.fallen.append(unit.id)
