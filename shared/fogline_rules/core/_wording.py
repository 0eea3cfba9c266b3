"""From a sheet as it was typed, or pasted from a chat, to the words of each line."""

import re
import unicodedata

from fogline_rules.plain import printable

_BULLET = re.compile(r"^\s*(?:[-*+•◦▪‣·>]+|\(?[0-9]{1,4}[.)])\s+")
_FENCE = re.compile(r"^\s*(?:```|~~~)\w*\s*$")
_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9 -]*")
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-")
_NOISE = re.compile(r"->|[,:.!`*\"'‘’“”()→\u200b\ufeff]|(?<!\S)-+(?!\S)")


def lines_of(sheet: str) -> list[tuple[str, list[str]]]:
    """Each line that says something: as it was typed, and as words in lower case."""
    lines = []
    for row in sheet.splitlines():
        if not _FENCE.match(row):
            for typed in row.partition("#")[0].split(";"):
                if words := words_of(typed):
                    lines.append((printable(typed).strip(), words))
    return lines


def words_of(line: str) -> list[str]:
    if not _PLAIN.fullmatch(line) or " -" in line:
        line = unicodedata.normalize("NFKC", printable(line)).translate(_DASHES)
        line = _NOISE.sub(" ", _BULLET.sub("", line))
    return line.lower().split()
