"""Changes one value of a TOML file, and leaves every other line as it was typed.

tomlkit is given one table's keys at a time. Given a whole file, it gathers the tables of a list in one place, and
takes the comment above a table for the end of the table before.
"""

import re
import tomllib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import tomlkit

from fogline_rules._workshop._writing import toml_value
from fogline_rules.core._files import plain_syntax
from fogline_rules.core._tables import Path
from fogline_rules.core._values import fold


@dataclass
class _Block:
    """A table: the comments above it, its header and its keys. `plain` is the keys with straight quotes."""

    path: Path
    above: str
    header: str
    keys: str
    plain: str


def put_toml(text: str, path: Path, value: object) -> str:
    """None removes a key or an item, and the number after a list's last item adds one."""
    blocks, end = _blocks(text if text.endswith("\n") else f"{text}\n")
    folded = tuple(fold(part) if isinstance(part, str) else part for part in path)
    holder = max(
        (block for block in blocks if len(block.path) < len(path) and _under(folded, block.path)),
        key=lambda block: len(block.path),
    )
    end = _remove(blocks, folded) + end
    keys, rest = tomlkit.parse(holder.plain), path[len(holder.path) :]
    if not holder.path and len(path) == 2 and value is not None and _spelling(keys, path[0]) not in keys:
        _add_table(blocks, path, value)
    elif _put(keys, rest, value, re.findall(r"^[ \t]*", holder.plain or holder.header)[0]):
        holder.keys = keys.as_string()
    return "".join(block.above + block.header + block.keys for block in blocks) + end


def _under(path: Path, table: Path) -> bool:
    return path[: len(table)] == table


def _blocks(text: str) -> tuple[list[_Block], str]:
    """The file's tables, the top one first, and the comments after the last."""
    typed, plain = (re.findall(r".*\n", each) for each in (text, plain_syntax(text)))
    starts = [0]
    for number, line in enumerate(plain):
        # A bracket inside a long text or list opens no table, and what comes before it is then not whole.
        if line.lstrip().startswith("[") and _is_whole(plain[starts[-1] : number]):
            starts.append(number)
    blocks: list[_Block] = []
    counts: Counter[Path] = Counter()
    above = ""
    for start, stop in zip(starts, [*starts[1:], len(plain)], strict=True):
        first, last = start + bool(blocks), stop
        while last > first and plain[last - 1].strip()[:1] in ("", "#") and _is_whole(plain[first : last - 1]):
            last -= 1
        path = _path_of(plain[start], counts) if blocks else ()
        blocks.append(_Block(path, above, *map("".join, (typed[start:first], typed[first:last], plain[first:last]))))
        above = "".join(typed[last:stop])
    return blocks, above


def _is_whole(lines: list[str]) -> bool:
    with suppress(tomllib.TOMLDecodeError):
        tomllib.loads("".join(lines))
        return True
    return False


def _path_of(header: str, counts: Counter[Path]) -> Path:
    path: Path = ()
    inner: Any = tomllib.loads(header)
    while inner and isinstance(inner, dict):
        [(key, inner)] = inner.items()
        path += (counts[path] - 1, fold(key)) if counts[path] else (fold(key),)
    if not inner:
        return path
    counts[path] += 1
    return (*path, counts[path] - 1)


def _remove(blocks: list[_Block], path: Path) -> str:
    """Take out a table with its inner ones. Comments above it pass to the next, or are returned if there is none."""
    comments = ""
    for block in list(blocks):
        if _under(block.path, path):
            comments += block.above if block.above.strip() else ""
            blocks.remove(block)
        elif comments:
            block.above, comments = comments + (block.above if block.above.strip() else ""), ""
    return comments


def _add_table(blocks: list[_Block], path: Path, value: Any) -> None:
    name, key = str(path[0]), path[1]
    header, table = (f"[[{name}]]\n", value) if isinstance(key, int) else (f"[{name}]\n", {key: value})
    keys = "".join(f"{tomlkit.key(key).as_string()} = {_written(item)}\n" for key, item in table.items())
    kin = [place for place, block in enumerate(blocks) if _under(block.path, (fold(name),))]
    blocks.insert(kin[-1] + 1 if kin else len(blocks), _Block(path, "\n", header, keys, keys))


def _spelling(table: Any, key: str | int) -> str | int:
    return key if isinstance(key, int) else next((given for given in table if fold(given) == fold(key)), key)


def _put(table: Any, path: Path, value: object, indent: str = "") -> bool:
    """Says whether anything changed."""
    key = _spelling(table, path[0])
    there = key < len(table) if isinstance(key, int) else key in table
    if there and path[1:]:
        return _put(table[key], path[1:], value)
    if value is None:
        if there:
            del table[key]
        return there
    for inner in reversed(path[1:]):
        value = [value] if isinstance(inner, int) else {inner: value}
    item = tomlkit.value(_written(value))
    item.trivia.indent = "" if there else indent
    if there or isinstance(key, str):
        table[key] = item
    else:
        table.append(item)
    return True


def _written(value: object) -> str:
    if isinstance(value, str) and "\n" in value:
        return '"""\n' + value.replace("\\", "\\\\").replace('"', '\\"') + '"""'
    return toml_value(value)
