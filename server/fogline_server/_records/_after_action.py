"""The after-action report: one HTML file with no script, that loads nothing."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby

from fogline_rules.core import Position
from fogline_rules.plain import Cell, ContactView, UnitView, View, column_name, printable, xy
from fogline_server._battle import Battle

_CELL = 24
_COLOURS = ("#c8402b", "#2169b3", "#1c8a5e", "#9b4fa3", "#b57900", "#3a8f9e")
# Sides differ by shape as well as colour: the corners of a counter around its centre.
_SHAPES = ("-9,-8 9,-8 9,8 -9,8", "0,-11 11,0 0,11 -11,0", "-5,-9 5,-9 11,0 5,9 -5,9 -11,0", "0,-11 11,9 -11,9")


def after_action(battle: Battle) -> str:
    main = battle.main
    positions = [main.step_at(turn).load() for turn in range(main.first_turn, main.turn + 1)]
    last = positions[-1].whole_view()
    parts = [f"<h1>{_text(last.name)}</h1>", f"<p class=result>{_text(_result(last))}</p>", "<h2>Losses</h2>"]
    parts += [_chart(positions), _losses(positions)]
    for scene in battle.scenes:
        if scene is not main:
            parts.append(f"<h1>Flash point: {_text(scene.scenario.name)}</h1>")
        for turn in range(scene.first_turn, scene.turn + 1):
            position = positions[turn - main.first_turn] if scene is main else scene.step_at(turn).load()
            parts += _turn(position, scene.orders_in(turn - 1), opening=turn == scene.first_turn)
    style = (files(__package__) / "after_action.css").read_text(encoding="utf-8")
    return (
        '<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width">'
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>{_text(last.name)}</title><style>{style}</style>\n" + "\n".join(parts) + "\n</html>\n"
    )


def _text(words: str) -> str:
    return escape(printable(words))


def _result(view: View) -> str:
    if view.result is None:
        return f"Unfinished, at turn {view.turn}."
    winners = " and ".join(faction.name for faction in view.factions if faction.id in view.result.winners)
    return f"{f'Victory for {winners}' if winners else 'A draw'}. {view.result.reason}"


def _turn(position: Position, sheets: dict[str, str], opening: bool) -> Iterator[str]:
    whole = position.whole_view()
    yield f"<h2>{'The opening' if opening else f'After turn {position.turn - 1}'}</h2><div class=maps>"
    yield _map(whole, "As it was")
    for faction in whole.factions:
        yield _map(position.side(faction.id).view(), f"As {faction.name} saw it")
    yield "</div>"
    for faction in whole.factions:
        if sheet := sheets.get(faction.id):
            yield f"<details><summary>The orders of {_text(faction.name)}</summary><pre>{_text(sheet)}</pre></details>"
    if whole.report:
        yield "<details><summary>What happened</summary>"
        for phase, lines in groupby(whole.report, lambda line: line.phase):
            yield f"<h3>{_text(phase)}</h3><ul>{''.join(f'<li>{_text(line.text)}' for line in lines)}</ul>"
        yield "</details>"


def _map(view: View, caption: str) -> str:
    columns, rows = len(view.map.rows[0]), len(view.map.rows)
    looks = {kind.symbol: kind.look for kind in view.map.legend}
    shapes = [f'<rect class=open width="{columns * _CELL}" height="{rows * _CELL}"/>']
    shapes += [_cells(view.map.rows, symbol, look) for symbol, look in looks.items() if look != "open"]
    shapes.append(_cells(view.map.seen, "0", "fog"))
    shapes += [f'<text class=axis x="{(x + 0.5) * _CELL}" y="-8">{column_name(x)}</text>' for x in range(columns)]
    shapes += [f'<text class=axis x="-12" y="{(y + 0.5) * _CELL}">{y + 1}</text>' for y in range(rows)]
    numbers = {faction.id: number for number, faction in enumerate(view.factions)}
    pieces: list[UnitView | ContactView] = [*view.contacts, *view.allies, *view.units]
    shapes += [_counter(piece, piece.at, numbers[piece.faction]) for piece in pieces if piece.at]
    box = f"-24 -18 {columns * _CELL + 26} {rows * _CELL + 20}"
    picture = f'<svg viewBox="{box}" role=img aria-label="{_text(caption)}">{"".join(shapes)}</svg>'
    return f"<figure>{picture}<figcaption>{_text(caption)}</figcaption></figure>"


def _cells(rows: Sequence[str], symbol: str, look: str) -> str:
    runs = []
    for y, row in enumerate(rows):
        x = 0
        for each, run in groupby(row):
            width = len(list(run))
            if each == symbol:
                runs.append(f"M{x * _CELL} {y * _CELL}h{width * _CELL}v{_CELL}h-{width * _CELL}z")
            x += width
    return f'<path class="{_text(look)}" d="{"".join(runs)}"/>' if runs else ""


def _counter(piece: UnitView | ContactView, at: Cell, side: int) -> str:
    x, y = xy(at)
    remembered = isinstance(piece, ContactView) and not piece.in_sight
    title = f"{piece.name} at {at}" + (
        f", last seen in turn {piece.seen_turn}" if isinstance(piece, ContactView) and remembered else ""
    )
    faint = remembered or piece.spread is not None or (isinstance(piece, UnitView) and piece.status != "active")
    lift = " translate(5 -5) scale(.75)" if piece.layer == "air" else ""
    return (
        f'<g transform="translate({(x + 0.5) * _CELL} {(y + 0.5) * _CELL}){lift}" opacity="{0.5 if faint else 1}">'
        f'<title>{_text(title)}</title><polygon points="{_SHAPES[side % len(_SHAPES)]}" fill="{_colour(side)}"/>'
        f"<text class=initial>{_text(piece.name[:2])}</text></g>"
    )


def _colour(side: int) -> str:
    return _COLOURS[side % len(_COLOURS)]


def _lost(position: Position, faction: str) -> int:
    """A unit that is out of the fight counts in full."""
    units = [unit for unit in position.units.values() if unit.faction == faction]
    return sum(unit.health()[1] - (0 if unit.lost else unit.health()[0]) for unit in units)


def _chart(positions: Sequence[Position]) -> str:
    factions, measure = positions[0].scenario.faction, positions[0].ruleset.health
    series = [[_lost(position, faction.id) for position in positions] for faction in factions]
    top, across = max(1, *map(max, series)), 520 / max(1, len(positions) - 1)
    shapes = ['<path class=frame d="M0 0V200H520"/>']
    shapes += [f'<text class=axis x="-24" y="{200 - 200 * value / top}">{value:,}</text>' for value in (0, top)]
    for number in range(0, len(positions), len(positions) // 20 + 1):
        label = positions[number].turn - 1 if number else "start"
        shapes.append(f'<text class=axis x="{number * across:.0f}" y="214">{label}</text>')
    for side, (faction, losses) in enumerate(zip(factions, series, strict=True)):
        points = " ".join(f"{number * across:.0f},{200 - 200 * loss / top:.0f}" for number, loss in enumerate(losses))
        line = f'stroke="{_colour(side)}" stroke-dasharray="{("none", "8 4", "2 4")[side % 3]}"'
        shapes.append(f'<polyline points="{points}" {line}/><path class=key d="M540 {10 + 13 * side}h24" {line}/>')
        shapes.append(
            f'<text class=key x="570" y="{10 + 13 * side}">{_text(faction.title[:18])}: {losses[-1]:,}</text>'
        )
    caption = f"{_text(measure.capitalize())} out of the fight, after each turn"
    picture = f'<svg viewBox="-50 -10 770 234" role=img aria-label="{caption}">{"".join(shapes)}</svg>'
    return f"<figure class=chart>{picture}<figcaption>{caption}</figcaption></figure>"


def _losses(positions: Sequence[Position]) -> str:
    last = positions[-1]
    names = {faction.id: faction.title for faction in last.scenario.faction}
    rows = [
        f"<tr><td>{_text(names[unit.faction])}<td>{_text(unit.card.title)}"
        f"<td>{unit.health()[0]:,} of {unit.health()[1]:,}<td>{_text(unit.status)}"
        for unit in last.units.values()
    ]
    return f"<table><tr><th>Faction<th>Unit<th>{_text(last.ruleset.health.capitalize())}<th>Fate{''.join(rows)}</table>"
