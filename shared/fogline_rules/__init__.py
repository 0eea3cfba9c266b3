"""The rules: no network, database, clock or global randomness.

`fogline_rules.plain` holds the types that clients share, and `fogline_rules.core` the referee and the
interface for rulesets. Nothing is imported here, so that a client never loads the referee.
"""

__all__: list[str] = []
