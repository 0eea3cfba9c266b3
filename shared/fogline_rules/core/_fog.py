"""What one side sees and remembers as a turn is played."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import itemgetter

from msgspec.structs import replace

from fogline_rules.core._field import Field
from fogline_rules.core._grid import reading_order
from fogline_rules.core._setting import Setting
from fogline_rules.core._state import Contact, Knowledge, Unit
from fogline_rules.plain import Cell, Move

_BAND = 4
_FEW = 8
"""A step by under one unit in so many is followed unit by unit."""


def quarters(unit: Unit) -> int:
    now, full = unit.health()
    return max(0, -(-4 * now // full))


class _Gaze:
    """All that some friends see, as a binary tree of masks whose leaves are bands of a few.

    One unit's step then costs its band's sight and one path to the root, however large the army.
    """

    def __init__(self, field: Field, friends: list[Unit]) -> None:
        self._friends = friends
        self._leaves = len(friends) // _BAND + 1
        self._leaf_of = {unit.id: self._leaves + number // _BAND for number, unit in enumerate(friends)}
        self._tree = [0] * 2 * self._leaves
        self.follow(field, self._leaf_of)

    def follow(self, field: Field, ids: Iterable[str]) -> None:
        """Take the sight of these units again."""
        tree, square, above = self._tree, field.grid.square, set()
        for node in {self._leaf_of[id] for id in ids}:
            first, sight = (node - self._leaves) * _BAND, 0
            for unit in self._friends[first : first + _BAND]:
                if unit.at is not None and unit.status == "active":
                    sight |= unit.sees(field) | square(unit.at, 1)
            tree[node] = sight
            while (node := node // 2) and node not in above:
                above.add(node)
        for node in sorted(above, reverse=True):
            tree[node] = tree[2 * node] | tree[2 * node + 1]

    @property
    def terrain(self) -> int:
        """The cells whose terrain is in sight."""
        return self._tree[1]

    def unconcealed(self, field: Field) -> int:
        """The cells in which a unit would be seen."""
        if not field.concealing:
            return self.terrain
        near = field.grid.around(field.grid.mask([unit.cell for unit in self._friends if unit.fights]))
        return self.terrain & ~field.concealing | near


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
        self._gaze: _Gaze | None = None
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
        """Bring sight up to date. Unless it looks `afresh`, only the units in `moved` have changed."""
        own = [Move(id, start, units[id].at) for id, start in moved.items() if units[id].faction in self.members]
        before = self.seen
        if afresh or own:
            self._survey(field, units, None if afresh else own)
        # Where units move one at a time, only the few enemies that this step can concern are looked at.
        if afresh or len(moved) * _FEW > len(units):
            self._haunts = None
            enemies = [unit for unit in units.values() if unit.faction not in self.members]
        else:
            enemies = self._concerned(units, moved, self.seen ^ before if own else 0)
        if step := (*[move for move in own if move.start != move.to], *self._watch(enemies, moved, afresh)):
            self.steps.append(step)

    def _survey(self, field: Field, units: Mapping[str, Unit], moves: list[Move] | None) -> None:
        if self._gaze is None or moves is None:
            self._gaze = _Gaze(field, [unit for unit in units.values() if unit.faction in self.members])
        else:
            self._gaze.follow(field, [move.who for move in moves])
        self.seen = self._gaze.unconcealed(field)
        if self.field is not field and (changed := field.differences(self.field) & self._gaze.terrain):
            self.field = self.field.painted((cell, field.symbol(cell)) for cell in field.grid.cells(changed))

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
                    if cell not in self._haunts:
                        self._haunted |= self.field.grid.bit(cell)
                    self._haunts[cell].add(id)
        if changed := changed & self._haunted:
            movers.update(*[self._haunts[cell] for cell in self.field.grid.cells(changed)])
        return [units[id] for id in sorted(movers)]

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
        return [move for _, move in sorted(moves, key=itemgetter(0))]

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
