"""From a sheet as it was typed, or pasted from a chat, to the words of each line."""

import re
import unicodedata

from fogline_rules.core._values import DASHES
from fogline_rules.plain import printable

# No id starts with a mark, so whatever stands before the first word is a bullet, a quotation or a tick box.
_BULLET = re.compile(r"^(?:\[x\]|\W)*(?:(?:[0-9]{1,4}[.)]|[a-z]\))\W*(?=\w))?")
_FENCE = re.compile(r"^[\s>]*(?:```|~~~)\s*+\w*+\s*$")
_PLAIN = re.compile(r"[a-z][a-z0-9 -]*")
# As boards and bots write them.
_PLAIN_SHEET = re.compile(r"(?:[a-z][A-Za-z0-9]*+(?:[ -][A-Za-z0-9]++)*+(?:\n|\Z))*+")
# A contact as reports write it: `foe-1 (Militia)`.
_NAMED_LABEL = re.compile(r"(\bfoe-[0-9]+) \([^()]{1,80}\)")
_NOISE = re.compile(r"""[-=]?>|[,:.!?`*"'‘’“”„«»()\[\]|=→⇒➡]|(?<!\S)-+|(?<!-)-++(?!\S)|(?<=[0-9])_+$""")
_UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u2060\ufe0f\ufeff"))


def lines_of(sheet: str) -> list[tuple[str, list[str]]]:
    """Each line that says something: as it was typed, and as words in lower case."""
    if _PLAIN_SHEET.fullmatch(sheet):
        return [(row, row.lower().split()) for row in sheet.splitlines()]
    lines = []
    for row in sheet.splitlines():
        if not _FENCE.match(row):
            for typed in row.partition("#")[0].split(";"):
                if words := words_of(typed):
                    lines.append((printable(typed).strip(), words))
    return lines


def words_of(line: str) -> list[str]:
    line = line.lower()
    if not _PLAIN.fullmatch(line) or " -" in line or "- " in line:
        line = unicodedata.normalize("NFKC", printable(line)).replace("—", " ").translate(DASHES | _UNSEEN)
        line = _NOISE.sub(" ", _NAMED_LABEL.sub(r"\1", _BULLET.sub("", line)))
    return line.split()
