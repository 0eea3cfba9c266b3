"""The keys of a Ground Wars scenario."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from fogline_rules import core
from fogline_rules.core import Count, DiceText, Distance, Id, Positive

Trait = Literal[
    "patrol", "ambusher", "recon", "deep-strike", "saboteur", "guerrilla", "transport", "anti-air", "small", "hq"
]
Battery = Literal["lance", "macro"]
Role = Literal["attacker", "defender"]
Endeavour = Literal["full-engagement", "hq-defence", "ambush", "front-break"]
_Percent = Annotated[int, Meta(ge=0, le=100)]


class Card(core.Card, frozen=True, kw_only=True, cache_hash=True):
    """`strength` is hit points, `troops` the head count at full strength, and `skill` the target of its d100 tests."""

    kind: Literal["infantry", "armour", "artillery", "air"]
    rank: Annotated[int, Meta(ge=1, le=10)]
    attack: DiceText
    defence: Count
    strength: Positive
    troops: Positive
    morale: Positive
    skill: Count
    move: Distance
    range: Annotated[int, Meta(ge=1, le=200)] = 1
    sight: Distance | None = None
    traits: tuple[Trait, ...] = ()
    capacity: Count = 0

    @property
    def half_move(self) -> int:
        return (self.move + 1) // 2

    @property
    def sight_radius(self) -> int:
        return self.half_move if self.sight is None else self.sight


class FactionCard(core.FactionCard, frozen=True, kw_only=True):
    """`characters` are the player characters, as units of Small Unit Tactics, who join its flash points."""

    command: Annotated[int, Meta(ge=0, le=999)] = 30
    special_orders: Count | None = None
    extra_units: Count = 0
    role: Role | None = None
    ships: tuple[Battery, ...] = ()
    airfield: bool = False
    bombardments: Count | None = None
    characters: tuple[dict[str, Any], ...] = ()

    @property
    def command_bonus(self) -> int:
        return self.command // 10

    @property
    def pool_limit(self) -> int:
        return max(0, self.command_bonus - self.extra_units)

    def can_drop(self, reserve: Card) -> bool:
        return "deep-strike" in reserve.traits and bool(self.ships or self.airfield) and self.pool_limit > 0


class HouseRules(core.HouseRules, frozen=True, kw_only=True):
    size: Literal["brushfire", "blushfire", "clash", "campaign", "theatre", "theater"] | None = None
    endeavour: Endeavour | None = None
    rank_caps: bool = True
    cargo_loss: _Percent = 50
    lance_direct_hit: _Percent = 13
    macro_direct_hit: _Percent = 1
    push_through_move: Annotated[int, Meta(ge=2, le=200)] = 2
    flash_point_loss: Annotated[int, Meta(ge=0, le=20)] = 2
    flash_point_morale: DiceText = "2d10"


class Scenario(core.Scenario, frozen=True, kw_only=True):
    options: HouseRules = HouseRules()
    faction: tuple[FactionCard, ...]
    unit: tuple[Card, ...]
    flash_point: dict[Id, dict[str, Any]] = field(default_factory=dict)
