"""The GM's work before and after a battle, for any ruleset: making a scenario, weighing it, and keeping a campaign."""

from fogline_rules.workshop._balance import Balance, Bout, fight, weigh
from fogline_rules.workshop._story import Story, narrate

__all__ = ["Balance", "Bout", "Story", "fight", "narrate", "weigh"]
