"""The Chat pane."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Input, Static

from fogline_client._board._parts import attempt, plain
from fogline_client._client import Client
from fogline_client._drawing import _table_talk as talk
from fogline_protocol import Channel, ChatLine, ReadChat, Say
from fogline_rules.plain import Refusal

_LINES_SHOWN = 200


class ChatPane(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "next_audience"),
        Binding("up,pageup", "scroll_chat(-5)"),
        Binding("down,pagedown", "scroll_chat(5)"),
    ]

    def __init__(self, client: Client) -> None:
        super().__init__(id="chat")
        self._client = client
        self._lines: dict[int, ChatLine] = {}
        self._text, self._to = Static(), Static(classes="title")
        self._log = VerticalScroll(self._text, can_focus=False)
        self._input = Input(placeholder="Say something", compact=True, max_length=client.known.limits.chat_characters)
        self._audience = 0

    def compose(self) -> ComposeResult:
        yield from (self._log, self._to, self._input)

    def on_mount(self) -> None:
        self._log.anchor()

    def catch_up(self) -> None:
        """Fetch what was said while we were away."""

        async def read() -> None:
            self.hear(*(await self._client.ask(ReadChat(most=_LINES_SHOWN))).lines)

        may = self._client.known.you.may
        self._input.display = self._to.display = "say" in may
        self._address()
        if "read-chat" in may:
            attempt(self, read, replacing="read")

    def hear(self, *lines: ChatLine) -> None:
        self._lines = dict(sorted((self._lines | {line.n: line for line in lines}).items())[-_LINES_SHOWN:])
        texts = [plain(talk.chat_line(line)) for line in self._lines.values()]
        for text, line in zip(texts, self._lines.values(), strict=True):
            text.stylize("bold yellow" if line.from_gm else "bold", 0, len(line.name))
        self._text.update(Text("\n").join(texts) if texts else Text(talk.silence(self._client.known), "dim"))

    def action_next_audience(self) -> None:
        self._audience += 1
        self._address()

    def action_scroll_chat(self, lines: int) -> None:
        self._log.scroll_relative(y=lines, animate=False)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        text, (_, channel, party) = event.value.strip(), self._address()

        async def say() -> None:
            try:
                await self._client.ask(Say(text=text, to=channel, party=party))
            except Refusal:
                self._input.value = self._input.value or text
                raise

        if text:
            self._input.clear()
            attempt(self, say)

    def _address(self) -> tuple[str, Channel, str | None]:
        known = self._client.known
        audiences: list[tuple[str, Channel, str | None]] = [("everyone", "table", None)]
        if known.you.role == "gm":
            audiences += [(faction.name, "side", faction.id) for faction in known.about.factions]
            audiences += [(f"{seat.name} alone", "gm", seat.id) for seat in known.seats]
        else:
            audiences.append(("your side", "side", None))
            audiences += [("the GM", "gm", None)] * (known.about.gm == "referee")
        audience = audiences[self._audience % len(audiences)]
        self._to.update(plain(f"To {audience[0]}") + Text("  Tab changes", "dim not bold"))
        return audience
