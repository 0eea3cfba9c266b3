"""Checks a sheet against a faction's intel alone."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from fogline_rules.core._intel import Intel
from fogline_rules.core._orders import Line, Sheet
from fogline_rules.core._parsing import Orders, read_line, read_order, read_unit
from fogline_rules.core._syntax import Friend, Place, Target
from fogline_rules.core._wording import lines_of
from fogline_rules.plain import Cell, CheckedLine, Refusal
from fogline_rules.plain._errors import sparing_hints

_MOST_LINES = 2000
_OUT_OF_REACH = {"reserve": "in reserve", "embarked": "aboard a carrier", "active": "on the map already"}


class Entry(Struct, gc=False):
    """A line as it was typed, and what became of it. `seat` holds the units that its writer may order."""

    typed: str
    words: Sequence[str]
    seat: Collection[str] | None
    unit: str | None = None
    line: Line | None = None
    fault: str | None = None


def entries_of(intel: Intel, text: str, seat: Collection[str] | None) -> list[Entry]:
    entries = [Entry(typed, words, seat) for typed, words in lines_of(text)]
    if len(entries) > (most := max(_MOST_LINES, 2 * len(intel.units))):
        fault = f"The sheet has {len(entries):,} lines, and the limit is {most:,}."
        return [Entry(entries[0].typed, (), seat, fault=fault)]
    return entries


@sparing_hints()
def check_entries(intel: Intel, orders: Orders, entries: Sequence[Entry]) -> Sheet:
    """Fill in each entry. The faction's own lines go first, as they can change what the others are checked against."""
    sheet: Sheet = Sheet(intel)
    of_units = []
    for entry in entries:
        if entry.fault:
            continue
        try:
            if found := orders.of_faction(intel, entry.words):
                entry.line, _ = read_line(sheet, "", found[0], entry.words[found[1] :])
                _accept(entry.line)
                sheet.intel = sheet.written = found[0].amend(entry.line)
                sheet._routers.clear()
            else:
                of_units.append(entry)
        except Refusal as refusal:
            entry.fault = str(refusal)
    for order in orders.factions_own:
        sheet.intel = order.assume(sheet.intel)
    for entry in of_units:
        try:
            _read(sheet, orders, entry)
        except Refusal as refusal:
            entry.fault = str(refusal)
    for entry in of_units:
        if entry.line is not None:
            try:
                _accept(entry.line)
            except Refusal as refusal:
                entry.fault = str(refusal)
    return sheet


def _read(sheet: Sheet, orders: Orders, entry: Entry) -> None:
    entry.unit, at = read_unit(sheet.intel, entry.words, entry.seat)
    order, taken = read_order(orders, entry.unit, entry.words[at:])
    if entry.unit in sheet.lines:
        raise Refusal(f"`{entry.unit}` has a line already: `{sheet.lines[entry.unit]}`. Keep one.")
    entry.line, _ = read_line(sheet, entry.unit, order, entry.words[at + taken :])
    sheet.lines[entry.unit] = entry.line


def _accept(line: Line) -> None:
    allow(line)
    line.order.check(line)
    line.sheet.spent += line.order.cost(line)
    line.sheet.accepted.append(line)


def allow(line: Line) -> None:
    """Refuse a line whose unit cannot be given its order, whatever the words."""
    if line.unit_id and (status := line.unit.status) not in line.order.statuses:
        raise Refusal(f"`{line.unit_id}` cannot {line.order.name}: it is {_OUT_OF_REACH.get(status, status)}.")
    line.order.allow(line)


def described(entry: Entry) -> CheckedLine:
    line = entry.line
    if line is None:
        return CheckedLine(typed=entry.typed, text=entry.typed, unit=entry.unit, fault=entry.fault)
    return CheckedLine(
        typed=entry.typed,
        text=str(line),
        unit=entry.unit,
        order=line.order.name,
        route=() if entry.fault else line.route,
        marks=_marks(line),
        cost=0 if entry.fault else line.order.cost(line),
        fault=entry.fault,
    )


def _marks(line: Line) -> tuple[Cell, ...]:
    intel = line.intel
    marks: list[Cell | None] = []
    for slot, value in line.words:
        if isinstance(slot, Target):
            marks.append(intel.contacts[value].at)
        elif isinstance(slot, Friend):
            marks.append((intel.units.get(value) or intel.allies[value]).at)
        elif isinstance(slot, Place) and value not in line.route:
            marks.append(Cell(value))
    return tuple(dict.fromkeys(filter(None, marks)))
