"""Simultaneous movement: all movers take one step together, again and again, until nobody moves."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from typing import Generic, TypeAlias

from fogline_rules.core._routes import Router
from fogline_rules.core._state import U
from fogline_rules.core._turn import Turn
from fogline_rules.plain import Cell, Layer


class March(Generic[U]):
    """A unit on its way. `route` holds the cells still ahead, and may be changed between steps."""

    __slots__ = ("entered", "halted", "route", "start", "unit")

    def __init__(self, unit: U, route: Iterable[Cell]) -> None:
        self.unit = unit
        self.start = unit.cell
        self.route = list(route)
        self.entered: list[Cell] = []
        self.halted: str | None = None

    def halt(self, reason: str) -> None:
        """End the move, if any of it is left. Its owner reads the reason, so that must name no unseen enemy."""
        if self.route:
            self.route, self.halted = [], reason


_Contests: TypeAlias = list[tuple[Cell, dict[March[U], int]]]


def march(
    turn: Turn[U], marches: Iterable[March[U]], after_step: Callable[[list[March[U]]], None] | None = None
) -> None:
    """Move them all, and tell their owners. After each step sight is checked, then `after_step` gets its takers."""
    listed = {id: number for number, id in enumerate(turn.units)}
    marches = sorted(marches, key=lambda each: listed[each.unit.id])
    while stepping := _who_steps(turn, [each for each in marches if each.route]):
        for each in stepping:
            each.entered.append(each.route.pop(0))
        turn.put_together([(each.unit, each.entered[-1]) for each in stepping])
        turn.look(afresh=False)
        if after_step:
            after_step(stepping)
    for each in marches:
        each.halt("a friend is in the way")
        tell_march(turn, each)


def tell_march(turn: Turn[U], move: March[U]) -> None:
    if not move.entered:
        if move.halted:
            turn.tell(move.unit, f"stays at {move.start}, as {move.halted}.")
    else:
        halt = f", and halts as {move.halted}" if move.halted else ""
        turn.tell(move.unit, f"moves from {move.start} to {move.entered[-1]}{halt}.")


def _who_steps(turn: Turn[U], movers: list[March[U]]) -> list[March[U]]:
    terrain = Router(turn.field)
    wanting: defaultdict[tuple[Layer, Cell], list[March[U]]] = defaultdict(list)
    for mover in movers:
        if mover.unit.layer == "ground" and not terrain.can_step(mover.unit.cell, mover.route[0]):
            mover.halt(f"the way to {mover.route[0]} is impassable")
        else:
            wanting[mover.unit.layer, mover.route[0]].append(mover)
    contests: _Contests[U] = []
    takers = [
        rivals[0] if len(rivals) == 1 else _contest(turn, cell, rivals, contests)
        for (_, cell), rivals in wanting.items()
    ]
    going = {taker.unit.id: taker for taker in takers}
    # No two takers want one cell, so each unit has at most one that waits for it to leave.
    behind = {
        holder.id: taker for taker in takers if (holder := turn.holder(taker.route[0], taker.unit.layer)) is not None
    }
    staying = [turn.units[id] for id, taker in behind.items() if id not in going or _collide(turn, taker, going[id])]
    while staying:
        holder = staying.pop()
        stuck = behind.pop(holder.id, None)
        if stuck is not None:
            del going[stuck.unit.id]
            staying.append(stuck.unit)
            if not turn.are_friends(stuck.unit, holder):
                stuck.halt(f"an enemy holds {holder.at}")
    for cell, rolls in contests:
        _end_contest(turn, cell, rolls, going)
    return [mover for mover in movers if mover.unit.id in going]


def _collide(turn: Turn[U], one: March[U], other: March[U]) -> bool:
    return other.route[0] == one.unit.at and not turn.are_friends(one.unit, other.unit)


def _contest(turn: Turn[U], cell: Cell, rivals: list[March[U]], contests: _Contests[U]) -> March[U]:
    if all(turn.are_friends(rivals[0].unit, rival.unit) for rival in rivals):
        return rivals[0]
    rolls = {rival: turn.die(rival.unit.id, "contest", 100, cell) for rival in rivals}
    contests.append((cell, rolls))
    return min(rolls, key=rolls.__getitem__)


def _end_contest(turn: Turn[U], cell: Cell, rolls: dict[March[U], int], going: Container[str]) -> None:
    winner = min(rolls, key=rolls.__getitem__)
    holder = None if winner.unit.id in going else turn.holder(cell, winner.unit.layer)
    for rival, roll in rolls.items():
        if holder and not turn.are_friends(rival.unit, holder):
            # It halts whatever it rolled, and word of the contest would give away a rival that it cannot see.
            rival.halt(f"an enemy holds {cell}")
            continue
        seen = sorted(rolls[each] for each in rolls if each is not rival and turn.sees(rival.unit.faction, each.unit))
        against = f" against {' and '.join(map(str, seen))}," if seen else ""
        outcome = f"rolls {roll}{against} and {'wins' if rival is winner else 'loses'}"
        turn.tell(rival.unit, f"contests {cell} with an enemy, the lowest d100 taking it: {outcome}.", cell)
        if not turn.are_friends(rival.unit, winner.unit):
            rival.halt(f"it lost the contest for {cell}")
