"""The cells that a side's units see between them."""

from collections.abc import Iterable, Mapping

from fogline_rules.core._field import Field
from fogline_rules.core._state import Unit

_BAND = 4


class Gaze:
    """A binary tree of masks, whose leaves are bands of a few friends.

    One unit's step then costs its band's sight and one path to the root, however large the army.
    """

    def __init__(self, field: Field, units: Mapping[str, Unit], friends: list[str]) -> None:
        self._field = field
        self._units = units
        self._friends = friends
        self._leaves = len(friends) // _BAND + 1
        self._leaf_of = {id: self._leaves + number // _BAND for number, id in enumerate(friends)}
        self._tree = [0] * 2 * self._leaves
        self.follow(friends)

    def follow(self, ids: Iterable[str]) -> None:
        """Take the sight of these friends again."""
        tree, field, square, above = self._tree, self._field, self._field.grid.square, set()
        for node in set(map(self._leaf_of.__getitem__, ids)):
            first, sight = (node - self._leaves) * _BAND, 0
            for id in self._friends[first : first + _BAND]:
                unit = self._units[id]
                if unit.at is not None and unit.status == "active":
                    sight |= unit.sees(field) | square(unit.at, 1)
            tree[node] = sight
            while (node := node // 2) and node not in above:
                above.add(node)
        for node in sorted(above, reverse=True):
            tree[node] = tree[2 * node] | tree[2 * node + 1]

    @property
    def terrain(self) -> int:
        """The cells whose terrain is in sight."""
        return self._tree[1]

    def unconcealed(self) -> int:
        """The cells in which a unit would be seen."""
        field = self._field
        if not field.concealing:
            return self.terrain
        friends = map(self._units.__getitem__, self._friends)
        near = field.grid.around(field.grid.mask([unit.cell for unit in friends if unit.fights]))
        return self.terrain & ~field.concealing | near
