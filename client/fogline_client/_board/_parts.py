"""Small parts that all of the board's panes use."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import NamedTuple

from rich.console import Console, ConsoleOptions
from rich.text import Text
from textual.dom import DOMNode
from textual.widgets import OptionList

from fogline_rules.plain import Refusal, printable


class Entry(NamedTuple):
    """A line of a menu: what choosing it does, and what resting on it does. A heading does neither."""

    label: Text
    choose: Callable[[], object] | None = None
    rest: Callable[[], object] | None = None


class Hanging:
    """Text whose wrapped lines are indented, so that each entry stands out from the next."""

    def __init__(self, text: Text) -> None:
        self._text = text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        for line in self._text.split():
            indent = len(line) - len(line.plain.lstrip(" →✗•")) if line.plain.strip(" →✗•") else 0
            for number, part in enumerate(line[indent:].wrap(console, max(1, options.max_width - indent))):
                yield (Text(" " * indent) if number else line[:indent]) + part


class Menu(OptionList):
    """A list whose entries carry their own actions."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id, markup=False, compact=True)
        self.entries: Sequence[Entry] = ()

    def offer(self, entries: Sequence[Entry], start: int | None = None) -> None:
        """Replace the entries. Without a `start`, the highlight stays where it was."""
        start = (self.highlighted or 0) if start is None else start
        self.entries = entries
        self.set_options(Hanging(entry.label) for entry in entries)
        self.highlighted = min(start, len(entries) - 1) if entries else None

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        # The entries may have been replaced since the key was pressed.
        if event.option in self.options and (choose := self.entries[event.option_index].choose):
            choose()

    def on_option_list_option_highlighted(self) -> None:
        self._rest()

    def on_focus(self) -> None:
        self.call_later(self._rest)

    def _rest(self) -> None:
        if self.has_focus and self.highlighted is not None and (rest := self.entries[self.highlighted].rest):
            rest()


def attempt(node: DOMNode, act: Callable[[], Awaitable[object]], *, replacing: str = "") -> None:
    """Do something that waits for the server, and show any refusal. It cancels the last act of the same name."""

    async def guarded() -> None:
        try:
            await act()
        except Refusal as refusal:
            warn(node, str(refusal))

    node.run_worker(guarded, group=replacing, exclusive=bool(replacing))  # type: ignore[arg-type]


def warn(node: DOMNode, text: str) -> None:
    node.app.notify(printable(text), severity="warning", timeout=8, markup=False)


def plain(text: str, style: str = "") -> Text:
    """Somebody else's words, which must be neither markup nor control codes."""
    return Text(printable(text), style)
