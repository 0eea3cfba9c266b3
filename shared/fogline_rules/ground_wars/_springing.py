"""Spread units meeting the enemy: springing, searching, and being placed once found."""

from fogline_rules.core import Eye, distance, reading_order
from fogline_rules.ground_wars._forces import Unit
from fogline_rules.ground_wars._fray import Fray, Test
from fogline_rules.ground_wars._order import form_up
from fogline_rules.ground_wars._strikes import reach


def covers(unit: Unit, other: Unit) -> bool:
    """Whether a formed unit stands in a spread one's square."""
    return unit.spread is not None and other.formed and distance(unit.cell, other.cell) <= unit.spread


def victim_among(fray: Fray, unit: Unit, stepped: list[Unit]) -> Unit | None:
    """The enemy that a patrol or an ambush springs on, of those that have just taken a step."""
    entrants = [
        other
        for other in stepped
        if covers(unit, other) and not fray.turn.are_friends(unit, other) and reach(unit, other) >= 0
    ]
    return min(
        entrants, key=lambda e: (distance(unit.cell, e.cell), reading_order(e.cell), e.layer == "air"), default=None
    )


def form_up_beside(fray: Fray, unit: Unit, enemy: Unit) -> bool:
    turn = fray.turn
    cell = turn.nearest_free(unit.cell, unit.layer, turn.grid.square(enemy.cell, 1) & ~turn.grid.bit(enemy.cell))
    if cell is not None:
        form_up(fray, unit, cell)
        turn.look(afresh=False)
    return cell is not None


def spring(fray: Fray, unit: Unit, victim: Unit) -> bool:
    """Form up beside the victim to attack it, if there is a free cell."""
    turn, ambush = fray.turn, unit.stance != "patrol"
    if not form_up_beside(fray, unit, victim):
        return False
    fray.sprung.append((unit, victim))
    tests = (fray.awareness(victim, unit), fray.awareness(unit, victim)) if ambush else None
    surprised = tests is not None and not tests[0].beats(tests[1])
    fray.of(victim).surprised |= surprised

    def wording(eye: Eye) -> str | None:
        if not eye.owns(unit) and not eye.owns(victim):
            return None
        if tests is None:
            return f"{eye.name(unit)} spring on {eye.name(victim)} from patrol."
        outcome = "Surprised" if surprised else "not Surprised"
        return f"{eye.name(unit)} ambush {eye.name(victim)}. {_opposed(eye, (victim, unit), tests)}: {outcome}."

    turn.report(wording, unit, victim)
    return True


def search(fray: Fray, unit: Unit, searchers: list[Unit]) -> None:
    """Each enemy that stood in a spread unit's square looks for it. Only the GM hears of a failure."""
    turn = fray.turn
    for searcher in searchers:
        tests = fray.awareness(searcher, unit, -20), fray.awareness(unit, searcher)
        found = tests[0].beats(tests[1])
        if found and searcher.faction not in unit.found_by:
            unit.found_by += (searcher.faction,)
            turn.look()
        _report_search(fray, unit, searcher, tests, found)


def _report_search(fray: Fray, unit: Unit, searcher: Unit, tests: tuple[Test, Test], found: bool) -> None:
    def wording(eye: Eye) -> str | None:
        owned = eye.owns(unit), eye.owns(searcher)
        if not (any(owned) if found else all(owned)):
            return None
        if not eye.sees(searcher):
            return f"An unseen enemy finds {eye.name(unit)}, which will be placed next turn."
        working = _opposed(eye, (searcher, unit), tests)
        if not found:
            return f"{eye.name(searcher)} fail to find {eye.name(unit)}. {working}."
        then = "The finder places it as the next turn begins"
        return f"{eye.name(searcher)} find {eye.name(unit)}, spread around {unit.at}. {working}. {then}."

    fray.turn.report(wording, searcher, unit)


def _opposed(eye: Eye, units: tuple[Unit, Unit], tests: tuple[Test, Test]) -> str:
    """An enemy's skill is hidden, so its test shows only its roll."""
    parts = [
        f"{eye.name(unit)} {test if eye.owns(unit) else f'd100 = {test.roll}'}"
        for unit, test in zip(units, tests, strict=True)
    ]
    return f"Awareness, {'; '.join(parts)}"


def place_found(fray: Fray) -> None:
    """Phase 1: each found unit appears where its finder says, or nearest its centre."""
    turn = fray.turn
    wishes = {}
    for line in reversed(turn.faction_lines):
        target = turn.target(line)
        if target and line.has("cell") and turn.side(line.intel.faction.id) in map(turn.side, target.found_by):
            wishes[target.id] = line.cell()
    found = [unit for unit in turn.units.values() if unit.found_by]
    for unit in sorted(found, key=lambda unit: unit.id not in wishes):
        cell = turn.nearest_free(
            wishes.get(unit.id, unit.cell), unit.layer, turn.grid.square(unit.cell, unit.spread or 0)
        )
        if cell is not None:
            turn.put(unit, cell)
            unit.stance, fray.of(unit).placed = None, True
    if found:
        turn.look()
    for unit in found:
        if fray.of(unit).placed:
            turn.show(unit, f"was found, and is placed at {unit.at}.")
