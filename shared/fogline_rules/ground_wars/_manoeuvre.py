"""Phase 3: everyone moves, and between the steps patrols spring, enemies meet and scouts take fright."""

from fogline_rules.core import March, Router, distance, march
from fogline_rules.ground_wars._forces import Unit
from fogline_rules.ground_wars._fray import Fray
from fogline_rules.ground_wars._springing import covers, search, spring, victim_among
from fogline_rules.ground_wars._terrain import affordable, head_for


class Manoeuvre:
    def __init__(self, fray: Fray) -> None:
        self._fray = fray
        self._turn = turn = fray.turn
        self._marches = [move for unit in turn.units.values() if (move := fray.of(unit).march)]
        self._spread = [unit for unit in turn.units.values() if unit.spread is not None]
        self._cautious = [move for move in self._marches if fray.of(move.unit).cautious]
        self._trespassers: dict[str, set[str]] = {unit.id: set() for unit in self._spread}

    def move(self) -> None:
        self._note_trespassers()
        march(self._turn, self._marches, self._after_step)
        while self._drift():
            self._note_trespassers()
        for move in self._marches:
            if move.entered:
                move.unit.dug_in = 0
        for unit, _ in self._fray.drifting:
            self._turn.tell(unit, f"shifts the centre of its spread to {unit.at}.")

    def search(self) -> None:
        self._note_trespassers()
        for unit in self._spread:
            if unit.spread is not None:
                trespassers = self._trespassers[unit.id]
                search(self._fray, unit, [u for id, u in self._turn.units.items() if id in trespassers and u.formed])

    def _after_step(self, stepped: list[March[Unit]]) -> None:
        self._drift()
        arrived = [move.unit for move in stepped]
        sprung = []
        for unit in self._spread:
            victim = victim_among(self._fray, unit, arrived) if unit.stance in ("patrol", "ambush") else None
            if victim and spring(self._fray, unit, victim):
                self._halt(victim, unit, "it was sprung on")
                sprung.append(unit)
        for unit in (*arrived, *sprung):
            for enemy in self._fray.engaged(unit):
                if enemy.id not in self._fray.of(unit).engaged:
                    self._halt(unit, enemy, "it meets the enemy")
                    self._halt(enemy, unit, "it meets the enemy")
        for move in self._cautious:
            self._be_cautious(move)
        self._note_trespassers()

    def _halt(self, unit: Unit, enemy: Unit, reason: str) -> None:
        condition = self._fray.of(unit)
        condition.cautious = False
        if condition.march and condition.march.route:
            condition.march.halt(reason)
            condition.halted_by = enemy

    def _drift(self) -> bool:
        """Move each reconnaissance's centre a step, and say whether any had one left."""
        turn = self._turn
        moving = [(unit, route) for unit, route in self._fray.drifting if route]
        for unit, route in moving:
            if Router(turn.field, unit.layer).can_step(unit.cell, route[0]):
                turn.put(unit, route.pop(0), unit.spread)
            else:
                route.clear()
        if moving:
            turn.look(afresh=False)
        return bool(moving)

    def _be_cautious(self, move: March[Unit]) -> None:
        turn, unit = self._turn, move.unit
        condition, line = self._fray.of(unit), turn.lines[unit.id]
        if not condition.cautious or move.halted:
            return
        known = {contact.label for contact in line.intel.in_sight}
        if not any(
            other.formed
            and distance(unit.cell, other.cell) <= max(1, unit.card.sight_radius)
            and not turn.are_friends(unit, other)
            and turn.label(unit.faction, other) not in known
            for other in turn.units.values()
        ):
            return
        condition.cautious = False
        if condition.fallback is None:
            move.halt("it sights a new enemy")
            return
        onward = head_for(line.router, line.intel.field, unit.cell, [condition.fallback])
        whole = affordable(line.intel.field, unit.layer, (*move.entered, *onward), condition.allowance)
        move.route = list(whole[len(move.entered) :])
        turn.tell(unit, f"sights a new enemy from {unit.at}, and turns for {condition.fallback}.")

    def _note_trespassers(self) -> None:
        turn = self._turn
        for unit in self._spread:
            self._trespassers[unit.id].update(
                id for id, other in turn.units.items() if covers(unit, other) and not turn.are_friends(unit, other)
            )
