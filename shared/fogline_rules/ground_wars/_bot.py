"""The bot: it seeks the enemy and its objectives, from its faction's intel alone."""

from collections.abc import Iterator
from random import Random

from fogline_rules.core import Router, distance
from fogline_rules.ground_wars._forces import Intel
from fogline_rules.ground_wars._terrain import affordable


def write_sheet(intel: Intel, random: Random) -> Iterator[str]:
    grid = intel.grid
    goals = grid.around(grid.mask(contact.at for contact in intel.contacts.values()))
    for aim in intel.aims:
        if aim.faction == intel.faction.id:
            goals |= aim.cells
    for unit in intel.units.values():
        if not unit.formed:
            continue
        for contact in sorted(intel.in_sight, key=lambda contact: distance(unit.cell, contact.at))[:2]:
            yield f"{unit.id} attack {contact.label}"
            yield f"{unit.id} charge {contact.label}"
        wanted = goals or grid.bit(random.choice(list(grid.cells(grid.everywhere))))
        route = Router(intel.field, unit.layer).toward(unit.cell, wanted) or ()
        for cell in reversed(affordable(intel.field, unit.layer, route, unit.card.move)):
            yield f"{unit.id} advance {cell} attack"
