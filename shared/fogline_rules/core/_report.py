"""Reports are written for each reader apart, from what that reader's eye can tell. Nothing is blanked afterwards."""

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Literal

from fogline_rules.core._fog import Lookout
from fogline_rules.core._state import GM, Unit
from fogline_rules.plain import Cell, ReportLine

# A party to an event ranks by one of these plus its place in the list or the number of its label.
_OWN, _ALLY, _CONTACT, _NOBODY = (band << 20 for band in range(4))

Occasion = Literal["deed", "answer", "stranger"]
"""A line is of the first party's deed, of its answer to the second's, or of the deed of an enemy who is not named."""


class Eye:
    """One reader of a turn's report: a faction, or the GM, who owns and sees everything."""

    def __init__(self, faction: str, lookout: Lookout | None, units: Mapping[str, Unit]) -> None:
        self.faction = faction
        self._lookout = lookout
        self._contacts = lookout.contacts if lookout else {}
        self._numbers = lookout.numbers if lookout else {}
        self._units = units
        self._ranks: dict[str, int] = {}
        self._names: dict[str, str] = {}
        self._lines: list[tuple[tuple[int, int, int, str], ReportLine]] = []
        self._runs: dict[int, int] = {}
        self._at_once = False
        self._meet()

    def owns(self, unit: Unit) -> bool:
        return self.faction == unit.faction or self.faction == GM

    def sees(self, unit: Unit) -> bool:
        """Whether the unit is a friend, or was in sight when sight was last checked."""
        return unit.id in self._ranks or (unit.id in self._contacts and self._contacts[unit.id].in_sight)

    def name(self, unit: Unit) -> str:
        """`Rifles`, `foe-1 (Militia)` or `an unseen enemy`."""
        if unit.id in self._names:
            return self._names[unit.id]
        contact = self._contacts.get(unit.id)
        return f"{contact.label} ({contact.name})" if contact and contact.in_sight else "an unseen enemy"

    def _meet(self) -> None:
        lookout = self._lookout
        friends = [unit for unit in self._units.values() if lookout is None or unit.faction in lookout.members]
        titles = {unit.id: unit.card.title for unit in friends}
        namesakes = Counter(titles.values())
        self._names = {id: f"{title} ({id})" if namesakes[title] > 1 else title for id, title in titles.items()}
        self._ranks = {unit.id: (_OWN if self.owns(unit) else _ALLY) + n for n, unit in enumerate(friends)}

    def _write(
        self, number: int, phase: str, text: str, about: Sequence[Unit], at: Cell | None, occasion: Occasion = "deed"
    ) -> None:
        first, place = _NOBODY, None
        enemies = [_NOBODY] if occasion == "stranger" else []
        for unit in about:
            if (rank := self._ranks.get(unit.id)) is not None:
                place = unit.at or unit.left_at
            elif (contact := self._contacts.get(unit.id)) and contact.in_sight:
                rank, place = _CONTACT + self._numbers[unit.id], contact.at
                enemies.append(rank)
            else:
                enemies.append(rank := _NOBODY)
            if rank < first and first >= _ALLY:
                first = rank
        if first in enemies:
            enemies.remove(first)
        if text.startswith("an unseen"):
            text = "A" + text[1:]
        line = ReportLine(phase, text, at or place)
        if enemies:
            # A unit's lines stay in the order they happened, but a run of them with enemies goes by those enemies.
            heading, enemy = number << 22 | first, enemies[0]
            tie = text if enemy == _NOBODY else ""
            if self._at_once and not tie:
                tie = "1" if about[0].id not in self._ranks else "2" if occasion == "answer" else "0"
            self._lines.append(((heading, self._runs.get(heading, 0), enemy, tie), line))
        else:
            self._file(number, first, line)

    def _write_of_own(self, number: int, phase: str, text: str, unit: Unit, at: Cell | None) -> None:
        line = ReportLine(phase, f"{self._names[unit.id]}: {text}", at or unit.at or unit.left_at)
        self._file(number, self._ranks[unit.id], line)

    def _write_of_contact(self, number: int, phase: str, text: str, contact: int, at: Cell) -> None:
        self._file(number, _CONTACT + contact, ReportLine(phase, text, at))

    def _file(self, phase: int, subject: int, line: ReportLine) -> None:
        """File a line that names no second party from the enemy, which ends its subject's run of those that do."""
        heading = phase << 22 | subject
        run = self._runs[heading] = self._runs.get(heading, 0) + (0 if self._at_once else 2)
        self._lines.append(((heading, run - 1, _OWN, ""), line))

    def _report(self) -> tuple[ReportLine, ...]:
        """By phase, then by the reader's own units and labels, so that the order tells nothing of the enemy's list."""
        return tuple(map(itemgetter(1), sorted(self._lines, key=itemgetter(0))))
