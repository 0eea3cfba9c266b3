"""Dice as they are fixed beforehand and checked afterwards."""

from msgspec import Struct


class FixedDice(Struct, frozen=True):
    """Faces given for one turn, by purpose (`damage`) or by die (`d10`): for everyone, and for single owners."""

    dice: dict[str, int] = {}
    dice_of: dict[str, dict[str, int]] = {}


class Roll(Struct, frozen=True, array_like=True, gc=False):
    """A roll that was made: with the seed, the salt and the turn, all that is needed to make it again."""

    owner: str
    purpose: str
    against: str
    count: int
    sides: int
    faces: tuple[int, ...]
    fixed: bool
