"""One recorded battle for each ruleset: its scenario, its sheets, and the state after each turn.

It holds its own scenario and sheets, so it changes only when a rule does. `make playthroughs` records them again.
"""

import json
from hashlib import sha256
from pathlib import Path

from fogline_rules.core import Dice, Position, dump_scenario, restore_scenario, rulesets
from tests.conformance.battles import erratic_battle, scenario_named

SEED = "playthrough"


def file_of(id):
    return Path(__file__).parent / "played" / f"{id}.json"


def read(id):
    return json.loads(file_of(id).read_text(encoding="utf-8"))


def replay(recorded):
    dice = Dice(sha256(SEED.encode()).digest())
    position = Position.open(restore_scenario(json.dumps(recorded["scenario"]).encode()), dice)
    states = []
    for sheets in recorded["sheets"]:
        position = position.resolve({faction: "\n".join(lines) for faction, lines in sheets.items()}, dice)
        state = position.state_for_scripts()
        states.append({f"{kind} {id}": json.dumps(each) for kind in state for id, each in state[kind].items()})
    return states


if __name__ == "__main__":
    for id, ruleset in rulesets().items():
        turns = [sheets for _, sheets in erratic_battle(ruleset.demo, SEED, 12)[:-1]]
        recorded = {
            "scenario": json.loads(dump_scenario(scenario_named(ruleset.demo))),
            "sheets": [{faction: sheet.splitlines() for faction, sheet in sheets.items()} for sheets in turns],
        }
        file_of(id).parent.mkdir(exist_ok=True)
        text = json.dumps(recorded | {"states": replay(recorded)}, indent=1, ensure_ascii=False)
        file_of(id).write_text(text + "\n", encoding="utf-8")
