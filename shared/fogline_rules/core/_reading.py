"""From a scenario's file to a sound `Scenario`, or to a refusal that lists every fault with its place."""

from pathlib import Path
from typing import Any, get_args

import msgspec

from fogline_rules.core._checking import check_scenario
from fogline_rules.core._files import LARGEST_FILE, read_tables
from fogline_rules.core._registry import bundled_files, find_ruleset
from fogline_rules.core._ruleset import Ruleset
from fogline_rules.core._scenario import MOST_FACTIONS, MOST_UNITS, Card, Scenario
from fogline_rules.core._tables import Faults, keys_of, read_table
from fogline_rules.core._tables import Path as TablePath
from fogline_rules.core._values import fold, read_text, shown
from fogline_rules.plain import Refusal, did_you_mean

_Table = dict[str, Any]


def load_scenario(name_or_path: str) -> Scenario:
    """Read a scenario's file, or else the bundled scenario of that name."""
    path = Path(name_or_path)
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        bundled = bundled_files()
        if name_or_path.lower() not in bundled:
            hint = did_you_mean(name_or_path, bundled) or f" The bundled scenarios are {', '.join(bundled)}."
            raise Refusal(f"Cannot read the scenario {name_or_path}: {error.strerror}.{hint}") from None
        data = bundled[name_or_path.lower()][1].read_bytes()
    return read_scenario(data, name_or_path)


def read_scenario(data: bytes, file_name: str) -> Scenario:
    return scenario_from(*read_tables(data, file_name))


def scenario_from(tables: _Table, faults: Faults) -> Scenario:
    ruleset = _ruleset_of(tables, faults)
    for key, most in (("unit", MOST_UNITS), ("faction", MOST_FACTIONS)):
        if isinstance(given := _get(tables, key), list) and len(given) > most:
            faults.at((key,), f"It has {len(given):,} of these, and the limit is {most:,}.")
    faults.refuse()
    templates = _templates(ruleset, _get(tables, "template"), faults)
    tables = {key: value for key, value in tables.items() if fold(key) not in ("template", "$schema")}
    for key, value in tables.items():
        if fold(key) == "ruleset":
            tables[key] = ruleset.id
        elif fold(key) == "unit" and isinstance(value, list):
            tables[key] = [_filled(unit, templates, faults, (key, number)) for number, unit in enumerate(value)]
    scenario: Scenario | None = read_table(ruleset.scenario_type, tables, faults)
    if scenario is not None:
        check_scenario(scenario, ruleset, faults)
        if not faults:
            ruleset.check(scenario, faults)
    faults.refuse()
    complete: Scenario = ruleset.complete(scenario)
    return complete


def card_type(ruleset: Ruleset) -> type[Card]:
    scenario: type[Scenario] = ruleset.scenario_type
    shape: type[Card] = get_args(keys_of(scenario)["unit"].type)[0]
    return shape


def read_card(ruleset: Ruleset, table: _Table) -> Card:
    """One unit, written as in a scenario."""
    faults = Faults("")
    filled = _filled(table, _templates(ruleset, None, faults), faults, ())
    faults.refuse()
    card = read_table(card_type(ruleset), filled, faults)
    faults.refuse()
    assert card is not None
    return card


def dump_scenario(scenario: Scenario) -> bytes:
    """A scenario as JSON, with its templates and defaults filled in."""
    return msgspec.json.encode(scenario)


def restore_scenario(data: bytes) -> Scenario:
    """A dumped scenario. It is not checked again, so that a stricter rule cannot lock an old battle."""
    try:
        tables = msgspec.json.decode(data, type=_Table)
        scenario: Scenario = msgspec.convert(tables, find_ruleset(str(tables.get("ruleset"))).scenario_type)
    except msgspec.DecodeError as error:
        raise Refusal(f"The stored scenario is damaged: {error}.") from None
    return scenario


def _get(table: _Table, key: str) -> Any:
    return next((value for given, value in table.items() if fold(given) == key), None)


def _ruleset_of(tables: _Table, faults: Faults) -> Ruleset:
    try:
        if _get(tables, "ruleset") is None:
            raise Refusal('It needs a `ruleset`, such as `ruleset = "ground-wars"`.')
        return find_ruleset(read_text(_get(tables, "ruleset")))
    except Refusal as refusal:
        faults.at(("ruleset",), str(refusal))
        raise Refusal("\n".join(faults.messages())) from None


def _templates(ruleset: Ruleset, own: object, faults: Faults) -> dict[str, _Table]:
    """The catalogue and the scenario's own templates. One of those may build on any before it."""
    templates = dict(ruleset.catalogue)
    if isinstance(own, dict) and all(isinstance(table, dict) for table in own.values()):
        for name, table in own.items():
            templates[name.lower()] = _filled(table, templates, faults, ("template", name))
    elif own is not None:
        faults.at(("template",), "Write each template as a table of its own: `[template.NAME]`.")
    return templates


def _filled(unit: Any, templates: dict[str, _Table], faults: Faults, path: TablePath) -> Any:
    """A unit's table over that of its template."""
    if not isinstance(unit, dict) or (name := _get(unit, "template")) is None:
        return unit
    own = {key: value for key, value in unit.items() if fold(key) != "template"}
    base = next((table for known, table in reversed(templates.items()) if fold(known) == fold(str(name))), None)
    if base is None:
        hint = did_you_mean(str(name)[:80], templates) or f" There are {', '.join(templates)}."
        faults.at((*path, "template"), f"{shown(name)} is not a template.{hint}")
        # Any template stands in, so that the keys it would have given are not reported missing as well.
        base = next(iter(templates.values()), {})
    overridden = set(map(fold, own))
    return {key: value for key, value in base.items() if fold(key) not in overridden} | own
