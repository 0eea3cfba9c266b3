"""What the board puts in front of the map: a choice, a question, or a page to read."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from fogline_client._board._parts import Entry, Menu, plain


class _Dialog(ModalScreen[None]):
    AUTO_FOCUS = "*"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def _close_and(self, act: Callable[[], object] | None) -> None:
        if self.is_active:
            self.dismiss()
            if act:
                act()


class Choice(_Dialog):
    """A question and its answers. An answer of None only closes it."""

    def __init__(self, question: str, answers: Mapping[str, Callable[[], object] | None]) -> None:
        super().__init__()
        self._question, self._answers = question, answers

    def compose(self) -> ComposeResult:
        yield Vertical(Static(plain(self._question + "\n")), Menu(), classes="dialog")

    def on_mount(self) -> None:
        entries = [Entry(plain(label), partial(self._close_and, act)) for label, act in self._answers.items()]
        self.query_one(Menu).offer(entries)


class Question(_Dialog):
    def __init__(self, question: str, answered: Callable[[str], object]) -> None:
        super().__init__()
        self._question, self._answered = question, answered

    def compose(self) -> ComposeResult:
        yield Vertical(Static(plain(self._question + "\n")), Input(compact=True), classes="dialog")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._close_and(partial(self._answered, event.value.strip()))


class Page(_Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,q,i,question_mark", "dismiss")]

    def __init__(self, text: RenderableType) -> None:
        super().__init__()
        self._text = text

    def compose(self) -> ComposeResult:
        page = VerticalScroll(Static(self._text), classes="dialog")
        page.border_subtitle = "Esc closes"
        yield page
