"""A strike: its dice, the Numbers rule, and its line in the reports."""

from dataclasses import dataclass, field
from functools import lru_cache

from fogline_rules.core import Eye, Formula, distance, formula
from fogline_rules.ground_wars._forces import Contact, Turn, Unit
from fogline_rules.plain import Cell

_MOST_DICE = 100


def numbers(troops: int, enemy_troops: int, rank: int, rank_caps: bool, sides: int) -> tuple[int, int]:
    """The least and the most that each of a striker's dice counts."""
    larger, smaller = max(troops, enemy_troops, 1), max(min(troops, enemy_troops), 1)
    magnitudes = len(str(larger // smaller)) - 1
    if magnitudes == 0:
        return 1, sides
    if troops > enemy_troops:
        return min(1 + magnitudes, rank if rank_caps else sides, sides), sides
    return 1, max(10 - magnitudes, rank if rank_caps else 1)


def reach(unit: Unit, target: Unit | Contact) -> int:
    """How far off a unit can attack this enemy, or −1 if it cannot at all."""
    if target.layer == "air":
        return unit.card.range if unit.hits_aircraft else -1
    return 1 if unit.layer == "air" else unit.card.range


def in_reach(unit: Unit, target: Unit | Contact, cell: Cell | None = None) -> bool:
    return target.at is not None and distance(cell or unit.cell, target.at) <= reach(unit, target)


@dataclass(slots=True)
class Strike:
    """One unit's strike on another, with each change to its dice and its total under the reason for it."""

    striker: Unit
    target: Unit
    verb: str = "strike"
    dice: dict[str, int] = field(default_factory=dict)
    bonus: dict[str, int] = field(default_factory=dict)
    ignores_cover: bool = False


@lru_cache(maxsize=1024)
def changed(roll: Formula, dice: int, bonus: int = 0) -> Formula:
    return Formula(min(max(0, roll.dice + dice), max(roll.dice, _MOST_DICE)), roll.sides, roll.bonus + bonus)


def less(defence: int, cover: int) -> str:
    return f"less Defence {defence}" + (f" and cover {cover}" if cover else "")


def roll_strike(turn: Turn, strike: Strike, suffered: Strike, cover: int) -> int:
    """Roll and report a strike, and return the Strength that it costs. `suffered` holds the target's own reasons."""
    striker, target = strike.striker, strike.target
    roll = changed(
        formula(striker.card.attack),
        sum(strike.dice.values()) + sum(suffered.dice.values()),
        sum(strike.bonus.values()) + sum(suffered.bonus.values()),
    )
    rolled = turn.roll(striker.id, "damage", roll.sides, roll.dice, target.id)
    least, most = numbers(striker.troops, target.troops, striker.card.rank, turn.options.rank_caps, roll.sides)
    faces = rolled if (least, most) == (1, roll.sides) else tuple(min(max(face, least), most) for face in rolled)
    cover = 0 if strike.ignores_cover else cover
    loss = max(0, sum(faces) + roll.bonus - target.card.defence - cover)
    working = roll.working(faces)
    if faces != rolled:
        bound = f"at least {least}" if least > 1 else f"at most {most}"
        working += f" (rolled {', '.join(map(str, rolled))}; by Numbers each counts {bound})"
    working += f", {less(target.card.defence, cover)}"
    if target.layer == "air" and not striker.hits_aircraft:
        loss = (loss + 1) // 2
        working += ", halved against aircraft"

    # A target is not told the striker's reasons, which would give its orders away.
    exposed = _reasons(suffered, roll.sides)
    whole, shared = _bracketed(_reasons(strike, roll.sides) + exposed), _bracketed(exposed)
    outcome = f": {working}: {loss} Strength."

    def wording(eye: Eye) -> str | None:
        if eye.owns(striker) and eye.sees(target):
            return f"{eye.name(striker)} {strike.verb} {eye.name(target)}{whole}{outcome}"
        if not eye.owns(target):
            return None
        if eye.sees(striker):
            return f"{eye.name(striker)} strike {eye.name(target)}{shared}{outcome}"
        return f"An unseen enemy strikes {eye.name(target)}: {loss} Strength."

    turn.report(wording, striker, target, occasion="answer" if strike.verb == "reply to" else "deed")
    return loss


def _reasons(strike: Strike, sides: int) -> list[str]:
    reasons = [f"{dice:+}d{sides} {why}" for why, dice in sorted(strike.dice.items())] if strike.dice else []
    if strike.bonus:
        reasons += [f"{bonus:+} {why}" for why, bonus in sorted(strike.bonus.items()) if bonus]
    return reasons


def _bracketed(reasons: list[str]) -> str:
    return f" [{', '.join(reasons)}]" if reasons else ""
