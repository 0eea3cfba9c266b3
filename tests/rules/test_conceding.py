"""A battle that goes on after a concession. Red and Green are allies."""

from fogline_rules.core import Dice, Position
from tests.cases.cases import SUITES, scenario_of

DICE = Dice(b"conceding")


def without_red(*objectives):
    case = {
        "red": {"r": {"at": "A1"}},
        "green": {"g": {"at": "A5"}},
        "blue": {"x": {"at": "L12"}},
        "factions": {"red": {"allies": ["green"]}},
        "scenario": {"turns": 1, "objective": list(objectives)},
    }
    return Position.open(scenario_of(SUITES["ground-wars"], case), DICE).concede("red")


def test_everyone_is_told():
    for faction in ("green", "blue"):
        told = [line.text for line in without_red().side(faction).view().report]
        assert "Red concedes, and its units leave the field." in told


def test_it_does_not_deny_the_enemy_its_objective():
    destroy = {"faction": "blue", "kind": "destroy", "units": ["r"], "wins": True}
    assert without_red(destroy).resolve({}, DICE).result.winners == ("blue",)


def test_it_does_not_keep_units_safe_for_an_ally():
    keep = {"faction": "green", "kind": "keep", "units": ["r"], "wins": True}
    assert without_red(keep).resolve({}, DICE).result.winners == ()


def test_its_objectives_pass_to_its_ally():
    result = without_red({"faction": "red", "kind": "hold", "cells": ["A5"]}).resolve({}, DICE).result
    assert (result.winners, result.reason) == (
        ("red", "green"),
        "Turn 1 was the last. Points: Blue 0, Red and Green 1.",
    )


def test_the_result_names_only_the_losers_as_having_conceded():
    assert without_red().concede("blue").result.reason == "Blue conceded."
