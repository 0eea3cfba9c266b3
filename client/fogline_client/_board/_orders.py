"""The Orders pane: the units with their lines, and the steps by which a line is put together."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from math import dist

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Static

from fogline_client._board._cards import card, odds_card
from fogline_client._board._dialogs import Choice
from fogline_client._board._map import MapPane
from fogline_client._board._parts import Entry, Hanging, Menu, attempt, plain, warn
from fogline_client._board._sheet import Sheet
from fogline_client._client import Client
from fogline_client._drawing import Chart, Counter
from fogline_client._drawing import _words as words
from fogline_rules.plain import Cell, CheckedLine, Option, Options, Refusal, UnitView, xy

Words = tuple[str, ...]
_MOST_NAMED = 8


class OrdersPane(Vertical):
    """`line` holds the words of the order being put together; while it is empty, the units are listed."""

    class Changed(Message):
        """The sheet, its standing with the server, or the line in the making has changed."""

    def __init__(self, client: Client, map: MapPane) -> None:
        super().__init__(id="orders")
        self._client, self._map = client, map
        self.sheet = Sheet(client)
        self.line: Words = ()
        self.menu = Menu()
        self.advice: RenderableType = ""
        self._options = Options()
        self._chart = Chart(client.known.board.view)
        self._rows: list[CheckedLine | None] = []
        self._title, self._hint = Static(classes="title"), Static(id="hint")

    def compose(self) -> ComposeResult:
        yield from (self._title, self.menu, self._hint)

    def catch_up(self, *, review: bool) -> None:
        """Take in the latest news. `review` says that it may have changed what is legal."""
        known = self._client.known
        if known.board.view is not self._chart.view:
            self._chart = Chart(known.board.view)
        if known.status.moment != self.sheet.turn.moment:
            if self.sheet.unsaved:
                warn(self, "The turn moved on before your last change reached the server.")
            self.sheet, review = Sheet(self._client), True
            self.list_units(0)
        elif self.line and not self.sheet.may_write:
            self.list_units(0)
        if (self.sheet.follow_server() or review) and self.sheet.may_write:
            self._work(self._review, "review")
        self._redraw()

    async def _review(self) -> None:
        first = not self.sheet.reviewed
        await self.sheet.review()
        if first and not self.line and not self.menu.highlighted:
            self._go_to_idle(0)

    def hint(self, text: RenderableType) -> None:
        self.advice = Hanging(text) if isinstance(text, Text) else text
        self._hint.update(self.advice)

    # The list of units

    def list_units(self, start: int | None = None) -> None:
        """Leave off any line in the making."""
        self.workers.cancel_group(self, "step")
        self.workers.cancel_group(self, "preview")
        if self.line and self._map.has_focus:
            self.menu.focus()
        self.line, self._options = (), Options()
        self._map.light(())
        self._map.preview(None)
        self._redraw(start)

    def _redraw(self, start: int | None = None) -> None:
        sheet = self.sheet
        self._map.plan(sheet.lines if sheet.may_write else ())
        self.post_message(self.Changed())
        if self.line:
            return
        mine = self._own_counters()
        by_unit = {line.unit: line for line in reversed(sheet.lines)}
        rows = [by_unit.get(counter.word) for counter in mine]
        entries = [self._unit_entry(counter, line) for counter, line in zip(mine, rows, strict=True)]
        loose = [line for line in sheet.lines if line not in rows]
        entries += [
            Entry(_line_label(line), partial(self._drop, line), partial(self._rest_on_loose, line)) for line in loose
        ]
        self._rows = rows + loose
        if sheet.may_write:
            entries += [self._word_entry(option) for option in sheet.openings if option.kind != "unit"]
            label, act = ("Unseal", self.unseal) if sheet.sealed else ("Seal your orders", self.seal)
            advice = Text("Until the turn resolves, you can still change a sealed sheet.", "dim")
            entries.append(Entry(Text(f"▶ {label}", "bold"), act, partial(self.hint, advice)))
        entries += [self._unit_entry(counter, None) for counter in self._chart.counters if counter not in mine]
        self._title.update(
            self._titled("Pick a unit" if sheet.may_write else "Units" if entries else "Nothing is in sight")
        )
        self.menu.offer(entries, start)

    def _titled(self, title: str) -> Text:
        """A title, with whatever the faction can spend."""
        view = self._chart.view
        stock = [f for faction in view.factions if faction.id == view.faction for f in faction.figures if f.most]
        return (
            plain(title) + plain("  " + ", ".join(words.labelled(stock)), "not bold dim")
            if len(self.line) < 2
            else plain(title)
        )

    def _own_counters(self) -> list[Counter]:
        you = self._client.known.you
        own = [c for c in self._chart.counters if isinstance(c.of, UnitView) and c.of.faction == you.faction]
        return [c for c in own if you.units is None or c.word in you.units] if self.sheet.may_write else []

    def _unit_entry(self, counter: Counter, line: CheckedLine | None) -> Entry:
        thing = counter.of
        ready = any(option.word == counter.word and option.kind == "unit" for option in self.sheet.openings)
        ready = self.sheet.may_write and (ready or line is not None)
        lost = isinstance(thing, UnitView) and thing.status != "active" and not ready
        place = plain(thing.status if isinstance(thing, UnitView) and not thing.at else words.whereabouts(thing), "dim")
        label = Text.assemble(counter.text, " ", (counter.title, "dim" if lost else ""), " ", place)
        if line:
            label += Text("\n  ") + _line_label(line)

        def rest() -> None:
            self._map.point(thing.at or (line and next(iter(line.marks), None)) or None)
            view = self._chart.view
            advice = Text("Enter changes it, and x drops it." if line else "Enter gives it an order." * ready)
            goals = [f"\n• {goal.text}" for goal in view.objectives if goal.faction == view.faction]
            advice += plain("".join(goals), "dim")
            self.hint(plain(line.fault, "yellow") if line and line.fault else advice if thing.at else card(counter))

        return Entry(label, partial(self.step_to, (counter.word,)) if ready else None, rest)

    def _rest_on_loose(self, line: CheckedLine) -> None:
        self._map.point(next(iter(line.marks), None))
        self.hint(plain(f"{line.fault or ''} Enter drops this line.".strip()))

    # Putting a line together

    def step_to(self, line: Words) -> None:
        if line:
            attempt(self, partial(self._step, line), replacing="step")
        else:
            self.list_units(self._row_of(self.line[0]) if self.line else None)

    def back(self) -> None:
        if self.line and self._map.has_focus and len(self.menu.entries) > 1:
            self.menu.focus()
        else:
            self.step_to(self.line[:-1])

    async def _step(self, line: Words) -> None:
        options = await self.sheet.turn.options(" ".join(line), self.sheet.text)
        if options.fault:
            raise Refusal(options.fault)
        just_named = any(option.word == line[-1] and option.kind == "order" for option in self._options.words)
        if options.line and just_named and not options.words and not options.cells:
            self.put([options.line])
            return
        self.line, self._options = line, options
        entries = [self._word_entry(option) for option in options.words]
        entries += [
            Entry(plain(f"✗ {o.label}", "dim"), None, partial(self._show, None, f"Not now: {o.help}"))
            for o in options.barred
        ]
        if options.cells:
            advice = "Move to a lit cell with the arrows, and press Enter."
            entries.insert(
                0, Entry(Text("Pick a cell on the map"), self._to_map, partial(self._show, options.line, advice))
            )
        if options.line:
            entries.insert(
                0, Entry(Text("✔ Give this order", "bold"), partial(self.put, [options.line]), partial(self._try, line))
            )
        self._title.update(self._titled(" ".join(line) + " …"))
        self._map.light(options.cells)
        self._map.preview(options.line)
        self.menu.offer(entries, 0)
        self.post_message(self.Changed())
        if options.cells and len(entries) == 1:
            self._to_map()
        else:
            self.menu.focus()

    def _word_entry(self, option: Option) -> Entry:
        counter = self._chart.counter(option.word) if option.kind in ("contact", "friend") else None
        label = Text.assemble(counter.text, " ", counter.title) if counter else plain(option.label or option.word)
        label += Text(f"  costs {option.cost}" * bool(option.cost), "yellow")
        line = (*self.line, option.word)

        def rest() -> None:
            self._map.point(option.at)
            self._try(line, option.help)

        return Entry(label, partial(self.step_to, line), rest)

    def _to_map(self) -> None:
        here = xy(self._map.cursor)
        self._map.focus()
        self._map.point(min(self._options.cells, key=lambda cell: dist(xy(cell), here)))

    def point(self, cell: Cell) -> None:
        """The player has moved the cursor on the map."""
        if word := self._word_for(cell):
            self._try((*self.line, word), "Enter picks this, and Esc goes back.")
        elif self.line:
            self._show(self._options.line, "This order cannot use that cell.")

    def pick(self, cell: Cell) -> None:
        """The player has chosen a cell: as the next word if it can be that, or else for the unit in it."""
        mine = [counter.word for counter in self._own_counters() if counter.of.at == cell]
        if word := self._word_for(cell):
            self.step_to((*self.line, word))
        elif self.line[-1:] == (cell,) and self._options.line:
            self.put([self._options.line])
        elif mine and len(self.line) <= 1:
            # Picking a shared cell again goes on to its other unit.
            self.step_to((mine[-1] if self.line == (mine[0],) else mine[0],))

    def _word_for(self, cell: Cell) -> str | None:
        if cell in self._map.lit:
            return cell
        return next((option.word for option in self._options.words if option.at == cell), None)

    def _try(self, line: Words, help: str = "") -> None:
        """Show what a line would do: its help at once, and its route and odds when the server has answered."""

        async def look_ahead() -> None:
            text = " ".join(line)
            legal = (await self.sheet.turn.options(text, self.sheet.text)).line
            self._map.preview(legal or self._options.line)
            if legal:
                try:
                    odds = await self.sheet.turn.odds(text, self.sheet.text)
                except Refusal:
                    return
                self.hint(odds_card(odds, help))

        self.hint(plain(help))
        attempt(self, look_ahead, replacing="preview")

    def _show(self, line: CheckedLine | None, advice: str) -> None:
        self.workers.cancel_group(self, "preview")
        self._map.preview(line)
        self.hint(plain(advice))

    # The sheet

    def put(self, lines: Sequence[CheckedLine]) -> None:
        """Write lines on the sheet, and go on to the next unit that has none."""
        self.sheet.put(lines)
        self._save()
        self._go_to_idle(self._row_of(lines[-1].unit) or 0)
        self.menu.focus()

    def _go_to_idle(self, after: int) -> None:
        units = [counter.word for counter in self._own_counters()]
        idle = [unit for unit in units[after:] + units[:after] if unit in self.sheet.idle]
        self.list_units(units.index(idle[0]) if idle else 0)
        ends = [row for row, entry in enumerate(self.menu.entries) if entry.choose in (self.seal, self.unseal)]
        if ends and not idle:
            self.menu.highlighted = ends[0]

    def drop_highlighted(self) -> None:
        row = self._row_of(self.line[0]) if self.line else self.menu.highlighted
        if row is not None and row < len(self._rows) and (line := self._rows[row]):
            self._drop(line)

    def seal(self) -> None:
        sheet, unfinished = self.sheet, self.line if len(self.line) > 1 else ()

        async def send() -> None:
            self.post_message(self.Changed())
            await sheet.seal()

        async def ask_first() -> None:
            await sheet.review()
            if not (sheet.idle or unfinished) or any(line.fault for line in sheet.lines):
                await send()
                return
            idle = ", ".join(sheet.idle[:_MOST_NAMED]) + ", …" * (len(sheet.idle) > _MOST_NAMED)
            warnings = [f"Not given yet: {' '.join(unfinished)}."] * bool(unfinished)
            warnings += [f"Without orders: {idle}."] * bool(idle)
            answers = {"Seal anyway": partial(self._work, send), "Go back": partial(self.step_to, unfinished)}
            self.app.push_screen(Choice("\n".join(warnings), answers))

        self.list_units()
        self._work(ask_first, "seal")

    def unseal(self) -> None:
        self._work(self.sheet.turn.unseal)

    def _drop(self, line: CheckedLine) -> None:
        self.sheet.drop(line)
        self._save()
        self.list_units(self._row_of(line.unit))

    def _save(self) -> None:
        self._work(self.sheet.save)
        self._work(self.sheet.review, "review")

    def _row_of(self, unit: str | None) -> int | None:
        return next((row for row, counter in enumerate(self._own_counters()) if counter.word == unit), None)

    def _work(self, act: Callable[[], Awaitable[None]], replacing: str = "") -> None:
        async def then_redraw() -> None:
            try:
                await act()
            finally:
                if self.is_running:
                    self._redraw()

        attempt(self, then_redraw, replacing=replacing)


def _line_label(line: CheckedLine) -> Text:
    if line.fault:
        return plain(f"✗ {line.typed}", "yellow")
    return plain("→ " + (line.text.partition(" ")[2] if line.unit else line.text), "green")
