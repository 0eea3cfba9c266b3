"""Users' text is only ever text."""

import re

# Terminal escapes, C1 and bidi controls, line separators and lone surrogates. Tabs and newlines are harmless.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def has_controls(text: str) -> bool:
    """Whether text holds a character that could steer a terminal or reorder a line."""
    return _CONTROLS.search(text) is not None


def printable(text: str) -> str:
    """The text without such characters."""
    return _CONTROLS.sub("", text)
