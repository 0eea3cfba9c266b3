"""Reads the words of a line against the orders' syntax. A word's place in the line decides what it is."""

from collections.abc import Collection, Iterable, Sequence

from fogline_rules.core._intel import Intel
from fogline_rules.core._orders import Line, Order, Sheet
from fogline_rules.core._syntax import Choice, Point, Slot, match_keyword
from fogline_rules.core._values import fold
from fogline_rules.plain import Refusal, did_you_mean

_MOST_WORDS = 120
# People write these between the words that count. Each is passed over only where it can mean nothing else.
_FILLERS = frozenset({"to", "at", "on", "the", "via", "and", "then", "with", "into", "in", "onto", "through"})

Words = tuple[tuple[Slot, str], ...]


class Orders:
    """The orders that may be given in one turn."""

    def __init__(self, orders: Iterable[Order], deploying: bool) -> None:
        self.by_name = {order.name: order for order in orders}
        self.deploying = deploying
        self.factions_own = [order for order in self.by_name.values() if order.of_faction]
        self._folded = {fold(name): name for name in self.by_name}
        self._longer = {name.partition("-")[0] for name in self.by_name if "-" in name}

    def find(self, words: Sequence[str]) -> tuple[Order, int] | None:
        """The order that some words start with, and how many of them name it."""
        if words and words[0] in self.by_name and words[0] not in self._longer:
            return self.by_name[words[0]], 1
        found = match_keyword(words, self._folded)
        return None if found is None else (self.by_name[found[0]], found[1])

    def of_faction(self, intel: Intel, words: Sequence[str]) -> tuple[Order, int] | None:
        """The faction's own order that a line starts with, if it is no line for a unit of the same name."""
        if words[0] in intel.units and len(words) > 1 and (words[1] in self.by_name or self.find(words[1:])):
            return None
        found = self.find(words)
        return found if found and found[0].of_faction else None


def read_unit(intel: Intel, words: Sequence[str], seat: Collection[str] | None) -> tuple[str, int]:
    """The unit that a line starts with, by its id or by a name that no other has, and how many words name it."""
    found = (words[0], 1) if words[0] in intel.units else None
    if found is None or (len(words) > 1 and f"{words[0]}-{words[1]}" in intel.units):
        found = match_keyword(words, intel._ids_by_name)
    if found is None and words[0].isdigit() and words[1:2] and not words[1].isdigit():
        # A list's number with no mark after it, or with a colon or a dash.
        unit, taken = read_unit(intel, words[1:], seat)
        return unit, taken + 1
    if found is None:
        raise Refusal(f"You have no unit `{words[0][:80]}`.{did_you_mean(words[0][:80], intel.units)}")
    if seat is not None and found[0] not in seat:
        raise Refusal(f"`{found[0]}` takes its orders from another seat of your faction.")
    return found


def read_order(orders: Orders, unit: str, words: Sequence[str]) -> tuple[Order, int]:
    found = orders.find(words)
    if found is not None and not found[0].of_faction:
        return found
    if orders.deploying:
        raise Refusal(f"Turn 0 is for deployment. Write `{unit} {orders.by_name['deploy'].usage}`.")
    if not words:
        raise Refusal(f"`{unit}` has no order. Write one after it, such as `{unit} hold`.")
    names = [name for name, order in orders.by_name.items() if not order.of_faction]
    hint = did_you_mean(words[0][:80], names) or f" The orders are {', '.join(names)}."
    raise Refusal(f"`{words[0][:80]}` is not an order.{hint}")


def read_line(sheet: Sheet, unit: str, order: Order, words: Sequence[str], whole: bool = True) -> tuple[Line, Point]:
    """A line from the words after its order, and the point that they reach. Unless `whole`, it may be unfinished."""
    if len(words) > _MOST_WORDS:
        raise Refusal(f"The line has {len(words)} words, and the limit is {_MOST_WORDS}.")
    found = _first_way(sheet.intel, order.start, words)
    if found is None:
        reader = _Reader(sheet.intel, words, whole)
        if (found := reader.read(order.start, 0, ())) is None:
            raise Refusal(reader.fault(f"{unit} {order.usage}".lstrip()))
    return Line(sheet, unit, order, found[0]), found[1]


def _first_way(intel: Intel, point: Point, words: Sequence[str]) -> tuple[Words, Point] | None:
    """A whole line that reads without turning back, as nearly all do."""
    read: Words = ()
    try:
        while words:
            for slot, after in point.ways:
                if reading := slot.read(words, intel):
                    read, point, words = (*read, (slot, reading[0])), after, words[reading[1] :]
                    break
            else:
                return None
    except Refusal:
        return None
    return (read, point) if point.may_end else None


class _Reader:
    """Tries each way through a syntax, and remembers the farthest that it got."""

    def __init__(self, intel: Intel, words: Sequence[str], whole: bool) -> None:
        self._intel = intel
        self._words = words
        self._whole = whole
        self._dead_ends: dict[tuple[int, Point], Refusal | None] = {}

    def read(self, point: Point, at: int, so_far: Words) -> tuple[Words, Point] | None:
        if (at, point) in self._dead_ends:
            return None
        refusal = None
        if at == len(self._words):
            if point.may_end or not self._whole:
                return so_far, point
        else:
            for slot, after in point.ways:
                try:
                    reading = slot.read(self._words[at:], self._intel)
                except Refusal as error:
                    refusal = refusal or error
                    continue
                if reading and (found := self.read(after, at + reading[1], (*so_far, (slot, reading[0])))):
                    return found
            # A filler at the end would hide that the line was cut short.
            if (
                self._words[at] in _FILLERS
                and at + 1 < len(self._words)
                and (found := self.read(point, at + 1, so_far))
            ):
                return found
        self._dead_ends[at, point] = refusal
        return None

    def fault(self, usage: str) -> str:
        (at, point), refusal = max(self._dead_ends.items(), key=lambda dead_end: dead_end[0][0])
        if refusal:
            return str(refusal)
        wanted = " or ".join(dict.fromkeys(slot.wanted for slot, _ in point.ways))
        if at == len(self._words):
            return f"The line stops short: it needs {wanted}. Write `{usage}`."
        word = self._words[at][:80]
        if not wanted:
            return f"`{word}` is a word too many. Write `{usage}`."
        keywords = [value for slot, _ in point.ways if isinstance(slot, Choice) for value in slot.values(self._intel)]
        return f"`{word}` is not {wanted}.{did_you_mean(word, keywords) or f' Write `{usage}`.'}"
