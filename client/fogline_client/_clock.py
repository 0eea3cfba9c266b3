"""The countdown, which goes by the server's clock and not by this machine's."""

from fogline_protocol import Welcome


def seconds_left(known: Welcome, since_joining: float) -> float | None:
    clock = known.status.clock
    if clock is None or clock.ends_at is None:
        return clock.left if clock else None
    return max(0.0, clock.ends_at - known.now - since_joining)
