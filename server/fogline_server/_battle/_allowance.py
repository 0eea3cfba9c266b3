"""How much one link may add to a battle's log, which is kept whole in memory and on disk.

Each link is counted alone, and only for what it has itself sent, so a refusal tells nothing of another side.
"""

import fogline_protocol as wire
from fogline_protocol import Code, Limits, Refused
from fogline_server._battle._seats import Who
from fogline_server._battle._state import Battle

_NEEDED_TO_PLAY_ON = (wire.Seal, wire.Concede, wire.Resolve, wire.Resume)


def check_allowance(battle: Battle, who: Who, request: wire.Write, limits: Limits) -> None:
    """A link that has drafted or talked its way to the limit has as much again for sealing. A GM can always end."""
    most = limits.stored_bytes * (2 if isinstance(request, _NEEDED_TO_PLAY_ON) else 1)
    if battle.stored_by[who.id] >= most and not isinstance(request, wire.End):
        raise Refused(
            Code.LIMIT,
            f"This link has reached the limit of {limits.stored_bytes:,} bytes of drafts, sheets and chat in one"
            " battle. The host can raise it with `--limit stored-bytes=N`.",
        )
    if battle.main.turn > limits.turns and isinstance(request, wire.Seal | wire.Resolve):
        raise Refused(
            Code.LIMIT,
            f"The battle has reached the limit of {limits.turns:,} turns. The GM can end it, or the host can raise"
            " that with `--limit turns=N`.",
        )
