from pathlib import Path

import pytest

from fogline_rules.core import rulesets

EXAMPLES = """
name = "The two examples"
ruleset = "ground-wars"
options.rank_caps = false
map.size = [4, 4]
faction = [{ id = "red" }, { id = "blue" }]
unit = [
    { id = "line", faction = "red", at = "A1", template = "line-infantry", strength = 100, troops = 1000000 },
    { id = "shock", faction = "blue", at = "D4", template = "shock-troops", strength = 100, troops = 100 },
]
"""


@pytest.fixture
def examples(fogline):
    Path("examples.toml").write_text(EXAMPLES, encoding="utf-8")
    return "examples.toml"


def test_the_drafts_figures_come_out(fogline, examples):
    found = fogline.json(f"compare {examples} line SHOCK")
    assert [army["might"]["Unified Strength"] for army in found["armies"]] == [141_000, 414_000]
    assert found["ratio"] == {"Strength": 1, "Unified Strength": 0.3406}
    duel = [(each["unit"], each["mean_roll"], each["net_loss"], each["turns"]) for each in found["duel"]]
    assert duel == [("line", 26.5, 2.5, 40), ("shock", 29.5, 9.5, 11)]
    page = fogline(f"compare {examples} line shock")
    assert all(figure in page for figure in ("141,000", "414,000", "0.34 : 1", "26.5", "29.5", " 40 ", " 11 "))


def test_a_unit_whose_mean_roll_is_under_defence_never_wins(fogline, examples):
    Path(examples).write_text(EXAMPLES.replace("1000000", "100"), encoding="utf-8")
    line, _ = fogline.json(f"compare {examples} line shock")["duel"]
    assert (line["mean_roll"], line["net_loss"], line["turns"]) == (23.5, 0, None)
    assert line["mean_loss"] > 1
    assert "never" in fogline(f"compare {examples} line shock")


def test_a_duel_needs_two_units_that_exist(fogline, examples):
    assert "two units" in fogline.refused(f"compare {examples} line")
    assert "shock" in fogline.refused(f"compare {examples} line shok")


@pytest.mark.parametrize("ruleset", rulesets().values(), ids=rulesets())
def test_every_rulesets_armies_can_be_weighed(fogline, ruleset):
    for army in fogline.json(f"compare {ruleset.demo}")["armies"]:
        assert army["might"][ruleset.health] == sum(unit["might"][ruleset.health] for unit in army["units"]) > 0


def test_a_ruleset_with_no_duel_says_so(fogline):
    demo = rulesets()["nightfall"].demo
    one, other = (army["units"][0]["id"] for army in fogline.json(f"compare {demo}")["armies"])
    assert "has no duel" in fogline.refused(f"compare {demo} {one} {other}")
