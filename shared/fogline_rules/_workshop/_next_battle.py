"""A campaign's next battle: its surviving units, on the ground of any scenario."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from fogline_rules._workshop._advice import warnings_of
from fogline_rules._workshop._campaign import Campaign, Step
from fogline_rules._workshop._words import counted
from fogline_rules._workshop._writing import as_table, as_toml
from fogline_rules.core import Card, Faults, Objective, Scenario, read_scenario
from fogline_rules.core._checking import check_scenario
from fogline_rules.core._objectives import owners_of
from fogline_rules.core._scenario import MOST_UNITS
from fogline_rules.core._setting import Setting
from fogline_rules.plain import Refusal

_COMMENTS = {
    "": "A battle of a campaign. Change what you like, but keep `campaign` and the units' ids:\n"
    "by them `fogline campaign record` knows this battle and its survivors.",
    "unit": "Each unit as the war has left it.",
}


@dataclass(frozen=True)
class Drawn:
    """`text` is the scenario's file. `left_out` says, for each unit that could not come, why.

    `warnings` are of what the ground has lost, and of what will play badly.
    """

    step: Step
    scenario: Scenario
    text: str
    left_out: dict[str, str]
    warnings: list[str]


def draw_battle(campaign: Campaign, ground: Scenario | None, chosen: Sequence[str], name: str | None) -> Drawn:
    """A faction brings the units that are `chosen` of it, or if none are, all that the rules and the ground allow."""
    ground = ground or campaign.scenario
    _check_ground(campaign, ground)
    ids = list(dict.fromkeys(map(campaign.unit, chosen)))
    if lost := [id for id in ids if id not in campaign.cards]:
        raise Refusal(f"`{lost[0]}` has been lost, so it cannot fight. Choose another unit.")
    field = _Field(campaign, ground)
    left_out: dict[str, str] = {}
    for faction in ground.faction:
        named = [campaign.cards[id] for id in ids if campaign.cards[id].faction == faction.id]
        own = [card for card in campaign.cards.values() if card.faction == faction.id]
        if not own:
            raise Refusal(f"{faction.title} has no units left. `fogline campaign reinforce` gives it some.")
        left_out |= field.bring(faction.id, named or own, or_fewer=not named)
    if strangers := [id for id in ids if campaign.cards[id].faction not in ground.sides()]:
        raise Refusal(f"`{strangers[0]}` belongs to a faction that has no part in {ground.name}.")
    number = max(campaign.battles("draw"), default=0) + 1
    ordinal = number + (0 in campaign.battles("record"))
    name = name or f"{campaign.name[:64]}, battle {ordinal}"
    tables = {"format": 1} | as_table(replace(field.scenario(), name=name, campaign=campaign.mark(number)))
    text = as_toml(tables, _COMMENTS)
    scenario = read_scenario(text.encode(errors="replace"), "The battle")
    told = f"{scenario.name} is ready, with {counted(len(scenario.unit), 'unit')}, on the ground of {ground.name}."
    return Drawn(
        Step(kind="draw", battle=number, text=told), scenario, text, left_out, [*field.losses(), *warnings_of(scenario)]
    )


def _check_ground(campaign: Campaign, ground: Scenario) -> None:
    if ground.ruleset != campaign.scenario.ruleset:
        raise Refusal(f"{ground.name} is for {ground.ruleset}. Choose a scenario for {campaign.scenario.ruleset}.")
    known = campaign.scenario.sides()
    if strange := [faction.id for faction in ground.faction if faction.id not in known]:
        raise Refusal(f"{ground.name} has a faction `{strange[0]}`. Use the campaign's ids there: {', '.join(known)}.")


class _Field:
    """The ground's armies, as they are replaced by the campaign's one faction at a time."""

    def __init__(self, campaign: Campaign, ground: Scenario) -> None:
        self._ground = ground
        self._setting = Setting.of(ground, campaign.ruleset)
        self._posts = {card.id: card for card in ground.unit}
        # A stand-in may share its id with another faction's unit of the campaign.
        self._armies = {
            faction.id: [
                replace(card, id=f"{card.id}-stand-in")
                if card.id in campaign.cards and campaign.cards[card.id].faction != faction.id
                else card
                for card in ground.unit
                if card.faction == faction.id
            ]
            for faction in ground.faction
        }

    def bring(self, faction: str, cards: list[Card], or_fewer: bool) -> dict[str, str]:
        """Field a faction's cards, and say why any had to stay behind."""
        if not (fault := self._try(faction, cards)):
            return {}
        if not or_fewer:
            raise Refusal(fault)
        taken: list[Card] = []
        left_out = dict.fromkeys((card.id for card in cards), fault)
        # Twice, since a unit may need one that is listed after it, such as its leader.
        for card in cards * 2:
            if card.id in left_out:
                left_out[card.id] = self._try(faction, [*taken, card])
                if not left_out[card.id]:
                    taken.append(card)
                    del left_out[card.id]
        if not taken:
            raise Refusal(f"No unit of {faction} can take the field: {left_out[cards[0].id]}")
        self._try(faction, [card for card in cards if card.id not in left_out])
        return left_out

    def scenario(self) -> Scenario:
        units = tuple(card for army in self._armies.values() for card in army)
        owners = {card.id: card.faction for card in units}
        seats = [
            replace(seat, units=kept)
            for seat in self._ground.seat
            if (kept := tuple(id for id in seat.units if owners.get(id) == seat.faction)) or not seat.units
        ]
        objectives = filter(None, (self._narrowed(objective, owners) for objective in self._ground.objective))
        return replace(self._ground, unit=units, seat=tuple(seats), objective=tuple(objectives))

    def losses(self) -> Iterator[str]:
        """The ground's seats and objectives that these armies do not leave as they were."""
        scenario = self.scenario()
        owners, seated = {card.id: card.faction for card in scenario.unit}, {seat.name for seat in scenario.seat}
        for seat in self._ground.seat:
            if seat.name not in seated:
                yield f"{seat.name}'s seat is dropped, as none of its units is here."
        for number, objective in enumerate(self._ground.objective, 1):
            which = f"The ground's objective {number} ({objective.faction}: {objective.kind})"
            if (narrowed := self._narrowed(objective, owners)) is None:
                yield f"{which} is dropped, as none of its units is here."
            elif narrowed != objective and objective.text:
                yield f"{which} is now about fewer units. See that its `text` is still true."

    def _narrowed(self, objective: Objective, owners: dict[str, str]) -> Objective | None:
        """An objective about units is about those that are here, and is dropped if none are."""
        if not objective.units:
            sides = self._setting.sides
            enemies = sum(sides[faction] != sides[objective.faction] for faction in owners.values())
            whose = owners_of(self._setting, objective)
            own = sum(faction in whose for faction in owners.values())
            there = enemies if objective.kind == "destroy" else own
            too_many = not objective.cells and (objective.count or 0) > there
            return replace(objective, count=there) if too_many else objective
        units = tuple(id for id in objective.units if owners.get(id) == self._posts[id].faction)
        return (
            replace(objective, units=units, count=objective.count and min(objective.count, len(units)))
            if units
            else None
        )

    def _try(self, faction: str, cards: list[Card]) -> str:
        self._armies[faction] = self._placed(faction, self._setting.ruleset.regroup(cards, self._ground))
        scenario, faults = self.scenario(), Faults("")
        if len(scenario.unit) > MOST_UNITS:
            return f"The limit for a battle is {MOST_UNITS:,} units."
        check_scenario(scenario, self._setting.ruleset, faults)
        if not faults:
            self._setting.ruleset.check(scenario, faults)
        return " ".join(faults.messages()[:3])

    def _placed(self, faction: str, cards: list[Card]) -> list[Card]:
        """A unit takes its own post, or else deploys in the zone, or else stands near the faction's posts."""
        field, ruleset = self._setting.opening, self._setting.ruleset
        grid = field.grid
        posts = {id: post for id, post in self._posts.items() if post.faction == faction}
        cells = {card.id: posts[card.id].at for card in cards if card.id in posts and not card.reserve}
        zone = next(each.zone for each in self._ground.faction if each.id == faction)
        home = grid.mask(post.at for post in posts.values() if post.at) or grid.area(zone) or grid.everywhere
        others = (card.at for id, army in self._armies.items() if id != faction for card in army)
        free = field.passable & ~grid.mask(filter(None, (*others, *cells.values())))
        deploys, middle = bool(zone) and self._ground.deploys(), grid.centre(home)
        placed = []
        for card in cards:
            cell = cells.get(card.id)
            if cell and ruleset.layer(card) == "ground" and field.ground(cell).impassable:
                cell = None
            if not (cell or card.reserve or deploys) and (cell := grid.nearest(middle, free & home or free)):
                free &= ~grid.bit(cell)
            placed.append(replace(card, at=cell))
        return placed
