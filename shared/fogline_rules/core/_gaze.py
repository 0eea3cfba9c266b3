"""The cells that a side's units see between them."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from fogline_rules.core._field import Field
from fogline_rules.core._state import Unit

_BAND = 4


class Gaze:
    """A binary tree of masks, whose leaves are bands of a few friends.

    One unit's step then costs its band's sight and one path to the root, however large the army. The tree is not
    grown until a friend differs from what it was `before`, or the field from the one that was `surveyed` then.
    """

    def __init__(
        self, members: Collection[str], units: Mapping[str, Unit], before: Mapping[str, Unit], surveyed: Field | None
    ) -> None:
        self._units = units
        self._surveyed = surveyed
        self._friends = [unit for unit in before.values() if unit.faction in members]
        """Each as it was at the last look."""
        self._listed = {unit.id: number for number, unit in enumerate(self._friends)}
        self._leaves = len(self._friends) // _BAND + 1
        self._tree: list[int] = []

    def follow(self, field: Field, changed: Collection[str], blinding: bool) -> bool:
        """Take in the friends among `changed`, and say whether the side may now see other cells."""
        friends, listed, bands = self._friends, self._listed, set()
        for id in changed:
            if id in listed and friends[listed[id]] != self._units[id]:
                friends[listed[id]] = replace(self._units[id])
                bands.add(listed[id] // _BAND)
        if field is self._surveyed and not (bands and blinding):
            return False
        if field is not self._surveyed or not self._tree:
            self._surveyed, self._tree, bands = field, [0] * 2 * self._leaves, set(range(self._leaves))
        self._take(field, bands)
        return True

    def _take(self, field: Field, bands: set[int]) -> None:
        tree, square, above = self._tree, field.grid.square, set()
        for band in bands:
            node, sight = self._leaves + band, 0
            for unit in self._friends[band * _BAND : (band + 1) * _BAND]:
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

    def unconcealed(self, field: Field) -> int:
        """The cells in which a unit would be seen."""
        if not field.concealing:
            return self.terrain
        near = field.grid.around(field.grid.mask([unit.cell for unit in self._friends if unit.fights]))
        return self.terrain & ~field.concealing | near
