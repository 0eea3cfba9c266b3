"""Reports are written for each reader apart, from what that reader's eye can tell. Nothing is blanked afterwards."""

from collections import Counter
from collections.abc import Mapping, Sequence

from fogline_rules.core._fog import Lookout
from fogline_rules.core._state import GM, Unit
from fogline_rules.plain import Cell, ReportLine

_OWN, _ALLY, _CONTACT, _NOBODY = range(4)

_Party = tuple[int, int | str]
_Heading = tuple[int, _Party]


class Eye:
    """One reader of a turn's report: a faction, or the GM, who owns and sees everything."""

    def __init__(self, faction: str, lookout: Lookout | None, units: Mapping[str, Unit]) -> None:
        self.faction = faction
        self._lookout = lookout
        self._units = units
        self._listed: dict[str, int] = {}
        self._namesakes: Counter[str] = Counter()
        self._lines: list[tuple[_Heading, int, _Party, ReportLine]] = []
        self._runs: Counter[_Heading] = Counter()
        self._meet()

    def owns(self, unit: Unit) -> bool:
        return self.faction in (unit.faction, GM)

    def sees(self, unit: Unit) -> bool:
        """Whether the unit is a friend, or was in sight when sight was last checked."""
        return self._lookout is None or self._lookout.sees(unit)

    def name(self, unit: Unit) -> str:
        """`Rifles`, `foe-1 (Militia)` or `an unseen enemy`."""
        if self._lookout is None or unit.faction in self._lookout.members:
            title = unit.card.title
            return f"{title} ({unit.id})" if self._namesakes[title] > 1 else title
        return str(self._lookout.contacts[unit.id]) if self.sees(unit) else "an unseen enemy"

    def _meet(self) -> None:
        lookout = self._lookout
        friends = [unit for unit in self._units.values() if lookout is None or unit.faction in lookout.members]
        self._listed = {unit.id: number for number, unit in enumerate(friends)}
        self._namesakes = Counter([unit.card.title for unit in friends])

    def _write(self, number: int, phase: str, text: str, about: Sequence[Unit], at: Cell | None) -> None:
        parties: list[_Party] = [self._rank(unit) if self.sees(unit) else (_NOBODY, text) for unit in about]
        first = next((party for party in parties if party[0] == _OWN), None) or min(parties, default=(_NOBODY, 0))
        if at is None:
            at = next((self._place(unit) for unit in reversed(about) if self.sees(unit)), None)
        if text.startswith("an unseen"):
            text = "A" + text[1:]
        other = next((party for party in parties if party[0] >= _CONTACT and party != first), None)
        self._file((number, (_NOBODY, 0) if first[0] == _NOBODY else first), other, ReportLine(phase, text, at))

    def _write_of_contact(self, number: int, phase: str, text: str, contact: int, at: Cell) -> None:
        self._file((number, (_CONTACT, contact)), None, ReportLine(phase, text, at))

    def _file(self, heading: _Heading, enemy: _Party | None, line: ReportLine) -> None:
        """A unit's lines stay in the order they happened, but a run of them with enemies goes by those enemies."""
        run = self._runs[heading] + (enemy is None)
        self._runs[heading] = run + (enemy is None)
        self._lines.append((heading, run, enemy or (_OWN, 0), line))

    def _rank(self, unit: Unit) -> tuple[int, int]:
        if self._lookout is None or unit.id in self._listed:
            return _OWN if self.owns(unit) else _ALLY, self._listed[unit.id]
        return _CONTACT, self._lookout.numbers[unit.id]

    def _place(self, unit: Unit) -> Cell | None:
        if self._lookout is None or unit.id in self._listed:
            return unit.at or unit.left_at
        return self._lookout.contacts[unit.id].at

    def _report(self) -> tuple[ReportLine, ...]:
        """By phase, then by the reader's own units and labels, so that the order tells nothing of the enemy's list."""
        return tuple([filed[3] for filed in sorted(self._lines, key=lambda filed: filed[:3])])
