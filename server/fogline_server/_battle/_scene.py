"""One scene of a battle: the positions that it has passed through, and the sheets for its open turn."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from fogline_protocol import Desk, Moment
from fogline_rules.core import Dice, Position, Scenario
from fogline_rules.plain import FixedDice, Result
from fogline_server._battle._entries import Drafted, Outcome, Paper, Resolved, Sealed, SentBack, Unsealed
from fogline_server._battle._packing import unpack

_BLANK = Desk()


@dataclass(slots=True, eq=False)
class Step:
    """A position, with the dice that led to it and the desks that it cleared, which an undo brings back."""

    entry: Outcome
    scenario: Scenario
    dice: Dice
    desks: dict[str, Desk] = field(default_factory=dict)
    # Only a position in use is kept as objects. The others are read again from their entries.
    kept: Position | None = None

    def load(self) -> Position:
        """Safe to call from any thread."""
        return self.kept or Position.restore(self.scenario, unpack(self.entry.position))


class Scene:
    """`commanders` is empty in the main scene, where every faction and seat takes part."""

    def __init__(self, number: int, scenario: Scenario, commanders: dict[str, str]) -> None:
        self.number = number
        self.scenario = scenario
        self.commanders = commanders
        self.steps: list[Step] = []
        self.desks: dict[str, Desk] = {}
        self.attempt = 0
        self.salt = scene_salt(number)
        self.fixed = FixedDice()
        self._rerolls = 0
        self._lagging: tuple[Step, Position] | None = None

    @property
    def position(self) -> Position:
        step = self.steps[-1]
        step.kept = step.load()
        return step.kept

    @property
    def first_turn(self) -> int:
        return self.steps[0].entry.turn

    @property
    def turn(self) -> int:
        return self.steps[-1].entry.turn

    @property
    def result(self) -> Result | None:
        return self.steps[-1].entry.result

    @property
    def moment(self) -> Moment:
        return Moment(self.number, self.turn, self.attempt)

    def desk(self, seat: str) -> Desk:
        return self.desks.get(seat, _BLANK)

    def step_at(self, turn: int) -> Step:
        """The last position of a turn, or the very first for a turn before them all."""
        return next((step for step in reversed(self.steps) if step.entry.turn <= turn), self.steps[0])

    def position_at(self, turn: int) -> Position:
        """Remembers its last answer, for a late gallery asks again at every change."""
        step = self.step_at(turn)
        if not self._lagging or self._lagging[0] is not step:
            self._lagging = step, step.load()
        return self._lagging[1]

    def orders_in(self, turn: int) -> dict[str, str]:
        """The sheets that were played in a turn, by faction."""
        entries = (step.entry for step in reversed(self.steps))
        return next((e.sheets for e in entries if isinstance(e, Resolved) and e.turn == turn + 1), {})

    def advance(self, entry: Outcome, dice: Dice, position: Position | None) -> None:
        step = Step(entry, self.scenario, dice, kept=position)
        if isinstance(entry, Resolved):
            step.desks, self.fixed = self.desks, FixedDice()
            self.desks = {seat: Desk(notices=(self._missed(entry, seat),)) for seat in entry.late}
        if self.steps:
            self.steps[-1].kept = None
        self.steps.append(step)

    def _missed(self, entry: Resolved, seat: str) -> str:
        why = "Time ran out on" if entry.cause == "deadline" else "The GM resolved"
        drafted = "the legal lines of your draft were played, and your other units held"
        played = drafted if self.desk(seat).draft.strip() else "your units held"
        return f"{why} turn {self.turn} before you sealed: {played}."

    def undo(self, *, fresh_dice: bool) -> None:
        """Taking back an edit touches no desk and no counter, since a faction may never have seen that edit."""
        step = self.steps.pop()
        if isinstance(step.entry, Resolved):
            self.attempt += 1
            self.salt = step.dice.salt
            self.fixed = FixedDice() if fresh_dice else step.dice.fixed
            notice = f"The GM took back turn {self.turn}. Your sheet is a draft again: look it over, and seal it."
            self.desks = {
                seat: Desk(desk.draft if desk.sealed is None else desk.sealed, notices=(notice,))
                for seat, desk in (dict.fromkeys(step.entry.late, _BLANK) | step.desks).items()
            }
        if fresh_dice:
            self._rerolls += 1
            self.salt = f"{scene_salt(self.number)}undo-{self._rerolls}"

    def file(self, paper: Paper) -> None:
        desk = self.desk(paper.seat)
        match paper:
            case Drafted():
                desk = replace(desk, draft=paper.sheet)
            case Sealed():
                desk = Desk(paper.sheet, paper.sheet)
            case Unsealed():
                desk = replace(desk, sealed=None)
            case SentBack():
                desk = Desk(desk.draft, None, (*desk.notices, paper.reason))
        self.desks[paper.seat] = desk

    def notify(self, seat: str, notice: str) -> None:
        desk = self.desk(seat)
        if notice not in desk.notices:
            self.desks[seat] = replace(desk, notices=(*desk.notices, notice))


def scene_salt(number: int) -> str:
    """The main scene's salt is empty, so that a script with the same seed meets the same dice."""
    return f"scene-{number}/" if number else ""
