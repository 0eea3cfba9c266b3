"""Exact distributions of dice, for odds and for bots."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from fogline_rules.core._dice import Formula
from fogline_rules.plain import Loss


class Outcomes:
    """The chance of each whole number."""

    def __init__(self, chances: Iterable[tuple[int, float]]) -> None:
        summed: defaultdict[int, float] = defaultdict(float)
        for value, chance in chances:
            if chance:
                summed[value] += chance
        self.chances: Mapping[int, float] = dict(summed)

    @classmethod
    def certain(cls, value: int) -> "Outcomes":
        return cls([(value, 1.0)])

    @classmethod
    def mix(cls, parts: Iterable[tuple[float, "Outcomes"]]) -> "Outcomes":
        """One of several distributions, each with its chance."""
        return cls((value, weight * chance) for weight, part in parts for value, chance in part.chances.items())

    def __add__(self, other: "Outcomes") -> "Outcomes":
        return Outcomes((a + b, p * q) for a, p in self.chances.items() for b, q in other.chances.items())

    def map(self, change: Callable[[int], int]) -> "Outcomes":
        return Outcomes((change(value), chance) for value, chance in self.chances.items())

    def at_least(self, least: int) -> float:
        return min(1.0, sum(chance for value, chance in self.chances.items() if value >= least))

    @property
    def mean(self) -> float:
        return sum(value * chance for value, chance in self.chances.items())

    def loss(self, what: str) -> Loss:
        return Loss(what, min(self.chances), max(self.chances), self.mean)


@lru_cache(maxsize=1024)
def outcomes(roll: Formula, least: int = 1, most: int | None = None) -> Outcomes:
    """The totals of a roll in which each die counts at least `least` and at most `most`."""
    most = roll.sides if most is None else most
    die = Outcomes((min(max(face, least), most), 1 / roll.sides) for face in range(1, roll.sides + 1))
    total = Outcomes.certain(roll.bonus)
    for _ in range(roll.dice):
        total += die
    return total
