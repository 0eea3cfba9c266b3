"""The steps that change a campaign's forces: a battle's losses, recovery, reinforcements and the GM's word."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from fogline_rules._workshop._balance import health_of
from fogline_rules._workshop._campaign import Campaign, Loss, Member, Step, enrol
from fogline_rules._workshop._words import counted, listed, side_names
from fogline_rules.core import Card, Faults, Position, Unit
from fogline_rules.core._checking import check_id
from fogline_rules.core._reading import read_card
from fogline_rules.core._rosters import id_for, read_roster
from fogline_rules.core._values import fold, read_number, unused_id
from fogline_rules.plain import Refusal

_FOR_GOOD = ("destroyed", "dead")


def take_in(campaign: Campaign, first: Position, last: Position, returning: int, recovery: int) -> Step:
    """A finished battle, from its first position and its last.

    Losses are taken off what each unit has now, so what the GM did since the battle was drawn still counts.
    """
    number = _number_of(campaign, last)
    if last.result is None:
        raise Refusal("That battle is not over. Play it out or end it with `fogline gm end`, and export it again.")
    members, factions = dict(campaign.members), campaign.scenario.sides()
    as_drawn = campaign.members_before(number)
    fought: dict[str, tuple[Unit, int]] = {}
    for unit in last.units.values():
        began = health_of(first.units[unit.id]) if unit.id in first.units else unit.health()[1]
        id = unit.id
        # The GM may have written a new unit into the file under the id of one that was lost.
        is_new = id not in members or (id in as_drawn and not as_drawn[id].health and not members[id].health)
        if is_new or id not in first.units:
            if unit.faction not in factions or not unit.health()[1]:
                continue
            id = unused_id(id, members.keys() | (last.units.keys() - {id}))
            members[id] = enrol(unit.card, last.ruleset, last.scenario)
        member = members[id]
        # What the GM added to it in the file is lost first.
        had = min(began, as_drawn[id].health or began) if id in as_drawn else began
        left = _left(member, unit, had, returning) if unit.faction in factions else 0
        members[id] = replace(member, health=left, faction=unit.faction if left else member.faction)
        fought[id] = unit, began
    members |= _recovered(members, recovery)
    winners = last.result.winners
    verdict = f"{side_names(last.scenario)[last.scenario.sides()[winners[0]]]} won" if winners else "a draw"
    return Step(
        kind="record",
        battle=number,
        text=f"{last.scenario.name}: {verdict} after {counted(last.turn - 1, 'turn')}. {last.result.reason}",
        changes={id: member for id, member in members.items() if member != campaign.members.get(id)},
        losses=tuple(
            Loss(id, unit.faction, began, began - health_of(unit), unit.status, members[id].health)
            for id, (unit, began) in fought.items()
        ),
    )


def _number_of(campaign: Campaign, position: Position) -> int:
    """The scenario that the campaign started from needs no drawing: it is battle 0."""
    scenario = position.scenario
    drawn = {campaign.mark(number): number for number in campaign.battles("draw")}
    # Its terms may have been changed since, by the GM or by a later release. Its armies are what the war is about.
    named_as_first = (scenario.name, scenario.campaign) == (campaign.scenario.name, campaign.scenario.campaign)
    number = 0 if named_as_first and scenario.unit == campaign.scenario.unit else drawn.get(scenario.campaign)
    if number is None and scenario.campaign.startswith(f"{campaign.id}/"):
        raise Refusal(f"The drawing of {scenario.name} was undone. `fogline campaign battle` draws it again.")
    if number is None and named_as_first:
        raise Refusal(
            f"The armies of {scenario.name} are not those that this campaign started with, so nothing has changed. "
            "`fogline campaign start` begins one from the scenario as it was played."
        )
    if number is None or scenario.ruleset != campaign.scenario.ruleset:
        whose = "belongs to another campaign" if scenario.campaign else "was not drawn from this campaign"
        raise Refusal(f"{scenario.name} {whose}, so nothing has changed. `fogline campaign battle` draws a battle.")
    if number in campaign.battles("record"):
        raise Refusal(f"{scenario.name} has been taken in already, so nothing has changed.")
    return number


def _left(member: Member, unit: Unit, had: int, returning: int) -> int:
    if unit.status in _FOR_GOOD or not member.health:
        return 0
    # One that is not dead has something to come back with.
    left = min(member.full, max(1, member.health - had + health_of(unit)))
    return _share(left, returning) if unit.lost else left


def _share(amount: int, percent: int) -> int:
    return -(-amount * percent // 100)


def _recovered(members: Mapping[str, Member], percent: int) -> dict[str, Member]:
    return {
        id: replace(member, health=member.health + _share(member.full - member.health, percent))
        for id, member in members.items()
        if percent and 0 < member.health < member.full
    }


def recover(campaign: Campaign, percent: int, faction: str | None) -> Step:
    """Each surviving unit regains a share of what it lacks."""
    faction = campaign.faction(faction) if faction else None
    changes = _recovered({id: m for id, m in campaign.members.items() if faction in (None, m.faction)}, percent)
    if not changes:
        raise Refusal("No unit has anything to recover.")
    regained = sum(member.health - campaign.members[id].health for id, member in changes.items())
    text = f"Recovery of {percent}% gives {counted(len(changes), 'unit')} {regained:,} {campaign.ruleset.health} back."
    return Step(kind="recover", text=text, changes=changes)


def reinforce(campaign: Campaign, faction: str, sources: Sequence[str | tuple[str, bytes]]) -> Step:
    """New units, each source being a catalogue's unit, or a roster's name and bytes."""
    faction, faults = campaign.faction(faction), Faults("")
    factions = {fold(word): each.id for each in campaign.scenario.faction for word in (each.title, each.id)}
    changes: dict[str, Member] = {}
    for source in sources:
        if isinstance(source, str):
            tables = [(source, {"template": source, "faction": faction}, "")]
        else:
            rows = read_roster(source[1], source[0], type(campaign.scenario.unit[0]), faction, factions)
            tables = [(row.place, row.table, row.fault) for row in rows]
        for place, table, fault in tables:
            try:
                if fault:
                    raise Refusal(fault)
                card = _recruit(campaign, {"id": id_for(table, campaign.members | changes), **table}, changes)
                changes[card.id] = enrol(card, campaign.ruleset, campaign.scenario)
            except Refusal as refusal:
                faults.beside(
                    "\n".join(f"{place}{' ' if line[:1] == '(' else ': '}{line}" for line in str(refusal).split("\n"))
                )
    faults.refuse()
    if not changes:
        raise Refusal(f"There are no units for {faction} in that roster.")
    return Step(kind="reinforce", text=f"Reinforcements for {faction}: {listed(changes)}.", changes=changes)


def _recruit(campaign: Campaign, table: dict[str, object], fresh: Mapping[str, Member]) -> Card:
    card = read_card(campaign.ruleset, table)
    campaign.faction(card.faction)
    check_id(card.id)
    if card.id in campaign.cards or card.id in fresh:
        raise Refusal(f"The campaign has a unit `{card.id}` already. Give this one another id.")
    return card


def set_figure(campaign: Campaign, unit: str, key: str, value: str) -> Step:
    """Change one key of a unit. `left` is what it has now, and every other key is of the unit at full strength."""
    id = campaign.unit(unit)
    member = campaign.members[id]
    if fold(key) in ("id", "at", "template"):
        raise Refusal(f"A campaign's unit cannot be given another `{key}`.")
    if fold(key) == "left":
        if not 0 <= (left := read_number(value)) <= member.full:
            raise Refusal(f"`{id}` can have from 0 to {member.full:,} {campaign.ruleset.health} left.")
        changed = replace(member, health=left)
    else:
        given = {key: value} if value else {}
        table = member.card | {"id": id, "faction": member.faction}
        card = read_card(campaign.ruleset, {k: v for k, v in table.items() if fold(k) != fold(key)} | given)
        campaign.faction(card.faction)
        changed = enrol(card, campaign.ruleset, campaign.scenario)
        if member.health < member.full:
            changed = replace(changed, health=min(member.health, changed.full))
    return Step(kind="set", text=f"The GM sets `{key}` of {id} to {value or 'its default'}.", changes={id: changed})
