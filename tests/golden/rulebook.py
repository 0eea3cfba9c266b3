"""`make rulebook` writes each ruleset's page of the manual from its declarations."""

from pathlib import Path

from fogline_rules.core import rulebook, rulesets

if __name__ == "__main__":
    for id, ruleset in rulesets().items():
        (Path(__file__).parents[2] / f"docs/rules/{id}.md").write_text(rulebook(ruleset), encoding="utf-8")
