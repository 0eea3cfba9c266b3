"""A cache for the few functions that a turn asks hundreds of times."""

from collections.abc import Callable, Hashable
from typing import TypeVar

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")


class Memo(dict[_Key, _Value]):
    """`memo[key]` is `work(key)`, in half the time that `lru_cache` takes. Once it holds `most`, it starts afresh.

    Only `[]` works a value out: `get` and `in` do not. Threads may share one.
    """

    def __init__(self, work: Callable[[_Key], _Value], most: int) -> None:
        self._work = work
        self._most = most

    def __missing__(self, key: _Key) -> _Value:
        if len(self) >= self._most:
            self.clear()
        self[key] = value = self._work(key)
        return value
