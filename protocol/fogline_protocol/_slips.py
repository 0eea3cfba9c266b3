"""Unknown keys are passed over, unless they are slips: with `winner` for `winners`, a battle would end in a draw."""

from difflib import get_close_matches
from types import ModuleType

from msgspec import Raw, Struct, ValidationError

from fogline_protocol import _requests as asks
from fogline_rules.plain import FixedDice, RemoveUnit

# For want of a key, each of these does something else that may be past mending.
_AT_RISK = (
    *(asks.FixDice, asks.End, asks.Undo, asks.Say, asks.StartBattle, asks.Archive),
    *(asks.MakeEdits, asks.TurningPoint, asks.PlayFlashPoint, asks.SettleFlashPoint, RemoveUnit),
)
_LIKENESS = 0.8
_LONGEST_SLIP = 20
_MOST_KEYS_READ = 20


class Slips:
    def __init__(self, encoding: ModuleType) -> None:
        self._tables = encoding.Decoder(dict[str, Raw])
        self._lists = encoding.Decoder(list[Raw])

    def refuse(self, frame: bytes | Raw, taken: Struct) -> None:
        """`taken` is what was decoded from the frame. Raises `ValidationError`."""
        if not isinstance(taken, _AT_RISK):
            return
        sent, fields = self._tables.decode(frame), taken.__struct_fields__
        left_out = [field for field in fields if field not in sent]
        for key in [key for key in sent if key not in fields][:_MOST_KEYS_READ]:
            if meant := get_close_matches(key[:_LONGEST_SLIP].lower(), left_out, 1, _LIKENESS):
                raise ValidationError(f"there is no key `{key[:_LONGEST_SLIP]}`, and `{meant[0]}` is left out")
        if isinstance(taken, asks.FixDice) and taken.dice == FixedDice():
            inner = self._tables.decode(sent["dice"]) if "dice" in sent else {}
            if "dice_of" in sent or inner.keys() - FixedDice.__struct_fields__:
                raise ValidationError("faces go under `dice.dice` or `dice.dice_of`, and there are none there")
        if edits := getattr(taken, "edits", None):
            for each, edit in zip(self._lists.decode(sent["edits"]), edits, strict=True):
                self.refuse(each, edit)
