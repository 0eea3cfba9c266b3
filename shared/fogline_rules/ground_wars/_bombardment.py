"""Bombardment from orbit."""

from typing import NamedTuple

from fogline_rules.core import Choice, Eye, Formula, Place
from fogline_rules.ground_wars._forces import Line, Unit
from fogline_rules.ground_wars._fray import Fray
from fogline_rules.ground_wars._order import Order
from fogline_rules.ground_wars._scatter import scatter
from fogline_rules.ground_wars._strikes import Strike, changed, less
from fogline_rules.plain import Refusal, cell_at, xy


class Battery(NamedTuple):
    radius: int
    on_large: Formula
    on_small: Formula
    pierces: int


BATTERIES = {
    "lance": Battery(0, Formula(5, 10, 75), Formula(5, 10, 10), 6),
    "macro": Battery(1, Formula(5, 10, 40), Formula(4, 10, 5), 4),
}


class Bombard(Order):
    name = "bombard"
    help = "Call fire from orbit on a cell that a friend sees."
    rules = (
        "Special. Command test; the faction's `ships` must have that battery. Pass: it lands on the cell, which a "
        "friend must see. Fail: it scatters 7×7. It hits every ground unit, friend or foe: a lance in one cell, macro "
        "batteries in 3×3. A large unit loses 5d10+75 Strength outright to a lance, 5d10+40 to macro batteries. A "
        "`small` one takes a strike of 5d10+10 with 6 less Defence, or 4d10+5 with 4 less, and in the centre cell dies "
        "outright on a d100 of 13 or under, or of 1 **(ours)**. The order lapses if no friend sees the cell after "
        "movement, and a victim is shown no dice **(ours)**."
    )
    syntax = (Place(), Choice("battery", {"lance": "One cell, 5d10+75.", "macro": "3×3 cells, 5d10+40."}))
    test = "Command"
    special = True

    def allow(self, line: Line) -> None:
        faction = line.intel.faction
        if not faction.card.ships:
            raise Refusal("Your faction has no ship in orbit.")
        called = sum(other.order is self for other in line.sheet.accepted)
        if faction.bombardments is not None and called >= faction.bombardments:
            raise Refusal("Your ships will fire no more bombardments.")
        super().allow(line)

    def check(self, line: Line) -> None:
        if line.word("battery") not in line.intel.faction.card.ships:
            raise Refusal(f"No ship in orbit has a {line.word('battery')} battery.")
        if not line.intel.grid.has(line.intel.seen, line.cell()):
            raise Refusal(f"No friend sees {line.cell()}.")

    def cells(self, line: Line, key: str) -> int:
        return line.intel.seen

    def support(self, fray: Fray, unit: Unit, line: Line) -> None:
        turn, name = fray.turn, line.all("battery")[0]
        if not turn.grid.has(turn.seen(unit.faction), line.cell()):
            turn.lapse(unit, f"no friend sees {line.cell()} now")
            return
        faction = turn.factions[unit.faction]
        if faction.bombardments is not None:
            faction.bombardments -= 1
        (x, y), how = (
            (xy(line.cell()), "on the mark") if fray.of(unit).passed else scatter(turn, unit, line.cell(), wide=True)
        )
        cell = cell_at(x, y) if 0 <= x < turn.grid.columns and 0 <= y < turn.grid.rows else None
        turn.tell(unit, f"the {name} bombardment falls {f'on {cell}' if cell else 'off the map'} ({how}).", cell)
        radius = BATTERIES[name].radius
        blast = turn.grid.box(x - radius, y - radius, x + radius, y + radius)
        for victim in turn.units.values():
            if victim.at and victim.layer == "ground" and turn.grid.has(blast, victim.at):
                _hit(fray, unit, victim, name, victim.at == cell)


def _hit(fray: Fray, caller: Unit, victim: Unit, name: str, in_centre: bool) -> None:
    turn, battery = fray.turn, BATTERIES[name]
    small = "small" in victim.card.traits
    roll, defence, cover = battery.on_large, 0, 0
    if small:
        suffered = fray.suffered(Strike(caller, victim))
        roll = changed(battery.on_small, sum(suffered.dice.values()), sum(suffered.bonus.values()))
        defence, cover = max(0, victim.card.defence - battery.pierces), fray.cover(victim)
    faces = turn.roll(caller.id, "damage", roll.sides, roll.dice, victim.id)
    loss = max(0, sum(faces) + roll.bonus - defence - cover)
    working, outcome = roll.working(faces) + (f", {less(defence, cover)}" if small else ""), f"{loss} Strength"
    if small and in_centre:
        kills = turn.options.lance_direct_hit if name == "lance" else turn.options.macro_direct_hit
        face = turn.die(caller.id, "direct-hit", 100, victim.id)
        working += f"; d100 = {face} for a direct hit on {kills} or under"
        if face <= kills:
            loss, outcome = victim.strength, "a direct hit"
    fray.hurt(victim, loss)

    def wording(eye: Eye) -> str | None:
        # The victim gets no dice: whether it saw them would tell it who called the ships.
        if eye.owns(caller) and eye.sees(victim):
            return f"The {name} bombardment hits {eye.name(victim)}: {working}: {outcome}."
        return f"A bombardment from orbit hits {eye.name(victim)}: {outcome}." if eye.owns(victim) else None

    turn.report(wording, caller, victim)
