"""From a file's bytes to its tables, TOML or JSON, with the line on which each key stands."""

import json
import re
import tomllib
from collections import Counter
from typing import Any

from fogline_rules.core._tables import Faults, Path
from fogline_rules.core._values import fold
from fogline_rules.plain import Refusal, decode_text

LARGEST_FILE = 2 * 1024 * 1024

_HEADER = re.compile(r"\s*(\[\[?)([^\[\]=]+)\]\]?\s*(#.*)?")
_KEY = re.compile(r"""\s*([\w."' -]+?)\s*=""")


def decode(data: bytes, file_name: str) -> str:
    """A file's text, however it was saved."""
    if len(data) > LARGEST_FILE:
        raise Refusal(f"{file_name} is too large: the limit for a file is 2 MiB.")
    return decode_text(data, file_name)


def read_tables(data: bytes, file_name: str) -> tuple[dict[str, Any], Faults]:
    """A file's top table, and an empty list of its faults that knows where its keys stand."""
    text = decode(data, file_name)
    try:
        if text.lstrip().startswith("{"):
            return json.loads(text), Faults(file_name)
        return tomllib.loads(text), Faults(file_name, _toml_lines(text))
    except RecursionError:
        raise Refusal(f"{file_name} is nested too deeply to be read.") from None
    except ValueError as error:
        raise Refusal(f"{file_name} has a syntax error: {error}. Look for a missing quote, comma or bracket.") from None


def _toml_lines(text: str) -> dict[Path, int]:
    lines: dict[Path, int] = {}
    counts: Counter[Path] = Counter()
    table: Path = ()
    in_long_text = False
    for number, line in enumerate(text.split("\n"), 1):
        if in_long_text:
            pass
        elif header := _HEADER.fullmatch(line):
            table = ()
            for part in _parts(header[2]):
                table += (counts[table] - 1, part) if counts[table] else (part,)
            lines.setdefault(table, number)
            if header[1] == "[[":
                counts[table] += 1
                table += (counts[table] - 1,)
                lines[table] = number
        elif key := _KEY.match(line):
            lines[(*table, *_parts(key[1]))] = number
        in_long_text ^= (line.count('"""') + line.count("'''")) % 2 == 1
    return lines


def _parts(dotted: str) -> list[str]:
    return [fold(part.strip("\"' ")) for part in dotted.split(".")]
