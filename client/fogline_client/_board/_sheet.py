"""The sheet that a player is writing, and whether the server has it."""

from collections.abc import Sequence

from fogline_client._client import Client, Turn
from fogline_rules.plain import CheckedLine, Option


class Sheet:
    """One turn's draft. It changes here at once, and the server's copy follows when it can."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self.turn = Turn(client)
        self.text = client.known.desk.draft if client.known.desk else ""
        self.lines: Sequence[CheckedLine] = ()
        self.idle: Sequence[str] = ()
        self.openings: Sequence[Option] = ()
        self.reviewed = False
        self.unsaved = False
        self.sealing = False

    @property
    def may_write(self) -> bool:
        known = self._client.known
        return (
            bool(known.desk)
            and "seal" in known.you.may
            and not known.status.over
            and known.board.scene == self.turn.moment.scene
        )

    @property
    def sealed(self) -> bool:
        """Whether the server has sealed the very lines that are shown."""
        desk = self._client.known.desk
        return bool(desk and desk.sealed is not None and desk.sealed.strip() == self.text.strip())

    def standing(self) -> tuple[str, str]:
        """How the sheet stands with the server, and the colour to say it in."""
        desk = self._client.known.desk
        if self.sealing:
            return "… Sealing", "yellow"
        if self.unsaved:
            return "… Not saved yet", "yellow"
        if self.sealed:
            return "✔ Sealed", "green"
        if desk and desk.sealed is not None:
            return "! Changed since sealed: s seals again", "yellow"
        return ("Draft saved, not sealed" if self.text.strip() else "No orders yet"), "yellow"

    def put(self, lines: Sequence[CheckedLine]) -> None:
        """Add lines, each in place of its unit's old one. It keeps the old one's place, which may decide who pays."""
        # A line of the faction's own is known by its first two words, as the referee knows it.
        kept = {line.unit or tuple(line.text.split()[:2]): line for line in (*self.lines, *lines)}
        self.idle = [unit for unit in self.idle if unit not in kept]
        self._write(list(kept.values()))

    def drop(self, line: CheckedLine) -> None:
        self.idle = [*self.idle, line.unit] if line.unit else self.idle
        self._write([kept for kept in self.lines if kept != line])

    def follow_server(self) -> bool:
        """Take up a draft that was written elsewhere, unless ours is newer. Says whether there was one."""
        desk = self._client.known.desk
        if not desk or self.unsaved or desk.draft == self.text:
            return False
        self.text, self.reviewed = desk.draft, False
        return True

    async def save(self) -> None:
        text = self.text
        await self.turn.draft(text)
        self.unsaved = self.text != text

    async def review(self) -> None:
        """Ask again for routes and faults, since each line can change the others'."""
        text = self.text
        checked, first_words = await self.turn.check(text), await self.turn.options(draft=text)
        if text == self.text:
            self.lines, self.idle, self.openings, self.reviewed = checked.lines, checked.idle, first_words.words, True

    async def seal(self) -> None:
        text, self.sealing = self.text, True
        try:
            await self.turn.seal(text)
            self.unsaved = self.text != text
        finally:
            self.sealing = False

    def _write(self, lines: Sequence[CheckedLine]) -> None:
        self.lines, self.unsaved = lines, True
        self.text = "\n".join(line.typed for line in lines)
