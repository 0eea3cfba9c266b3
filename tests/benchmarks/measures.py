"""Each measure gives, for one round, some figures: a name, what Fogline took, and what that is held against."""

import asyncio
import gc
import os
import random
import sqlite3
import subprocess
import sys
import time
import tracemalloc
from contextlib import closing
from statistics import median, quantiles
from typing import NamedTuple

import msgpack

from fogline_rules.core import bundled_scenarios, load_scenario, rulesets
from tests.benchmarks.battles import play, script
from tests.benchmarks.servers import Floor, Fogline

TURNS = 20


class Figure(NamedTuple):
    name: str
    unit: str
    ours: float
    base: float
    target: float | None


async def _turn_costs(kind, folder):
    with kind(folder, 102, TURNS) as server:
        tables = [await server.seats(battle) for battle in range(102)]

        async def battle(number):
            return [await server.turn(number, turn, *tables[number]) for turn in range(1, TURNS + 1)]

        before = server.cpu()
        await asyncio.gather(*map(battle, range(100)))
        cpu = (server.cpu() - before) / (100 * TURNS)
        return cpu * 1e3, median(await battle(100) + await battle(101)) * 1e3


async def _gallery_costs(kind, folder):
    with kind(folder, 1, TURNS) as server:
        table, before = await server.seats(0), server.memory()
        async with server.watching(0, 1000):
            memory, before = (server.memory() - before) / 1000, server.cpu()
            for turn in range(1, TURNS + 1):
                await server.turn(0, turn, *table)
                await asyncio.sleep(0.05)
            return (server.cpu() - before) / TURNS * 1e3, memory / 1024


async def _options_cost(folder):
    """The slowest kind of question, for each unit: where it can march, and the route."""
    name = max((name for name, id in bundled_scenarios().items() if id == "ground-wars"), key=_area)
    with Fogline(folder, 0, 0, [name]) as server:
        factions = server.greeting["battles"][0]["links"]["factions"]
        seats = [await server.join(0, faction) for faction in factions]

        async def ask(socket, **request):
            await socket.send(msgpack.packb(request | {"id": 7}))
            while (answer := msgpack.unpackb(await socket.recv())).get("re") != 7:
                pass
            return answer

        for socket in seats if load_scenario(name).deploys() else ():
            await ask(socket, type="seal", moment={"scene": 0, "turn": 0, "attempt": 0}, sheet="")
        times = []
        for unit in (await ask(seats[0], type="options"))["options"]["words"]:
            line = unit["word"]
            for _ in range(3):
                began = time.perf_counter()
                options = (await ask(seats[0], type="options", line=line))["options"]
                times.append(time.perf_counter() - began)
                words = [each["word"] for each in options["words"] if each["word"] in ("advance", "force-march")]
                line += f" {(options['cells'] or words or ['hold'])[-1]}"
        return max(times) * 1e3


def _area(name):
    return sum(map(len, load_scenario(name).terrain()))


async def against_the_floor(folders):
    floor, ours = [await _turn_costs(kind, next(folders)) for kind in (Floor, Fogline)]
    yield Figure("Server CPU a turn, 100 battles", "ms", ours[0], floor[0], 6)
    yield Figure("Last seal to both views, p50", "ms", ours[1], floor[1], 4)
    yield Figure("Slowest options or route, Theatre map", "ms", await _options_cost(next(folders)), floor[1], 10)
    floor, ours = [await _gallery_costs(kind, next(folders)) for kind in (Floor, Fogline)]
    yield Figure("CPU a turn, 1,000 in the gallery", "ms", ours[0], floor[0], 1.3)
    yield Figure("Memory a connection", "KiB", ours[1], floor[1], 1.3)


def _rules_costs(opening, sheets):
    play(opening, sheets)
    gc.collect()
    began = time.process_time()
    play(opening, sheets)
    took = time.process_time() - began
    tracemalloc.start()
    play(opening, sheets[:1])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return took / len(sheets) * 1e3, peak / 1024


async def size(folders):
    """The referee alone. Ground Wars is played as on the server, and the others by their bots."""
    for id in rulesets():
        bot = {} if id == "ground-wars" else {"bot": None}
        small, large = (_rules_costs(*script(4, id, scale, **bot)) for scale in (1, 10))
        yield Figure(f"Ten times the size, {id}: time", "ms", large[0], small[0], 15)
        yield Figure(f"Ten times the size, {id}: memory", "KiB", large[1], small[1], 15)


async def length(folders):
    with Fogline(next(folders), 1, 210) as server:
        table, turns = await server.seats(0), {}
        for turn in range(1, 211):
            before = table[0].received
            took = await server.turn(0, turn, *table)
            began = time.perf_counter()
            again = await server.join(0, "red")
            turns[turn] = (
                took * 1e3,
                (table[0].received - before) / 1024,
                (time.perf_counter() - began) * 1e3,
                again.received / 1024,
            )
            await again.close()
    names = (("time", "ms"), ("bytes", "KiB"), ("time to rejoin", "ms"), ("bytes to rejoin", "KiB"))
    for column, (name, unit) in enumerate(names):
        early, late = (median(turns[turn][column] for turn in range(mid - 5, mid + 10)) for mid in (10, 200))
        yield Figure(f"Turn 200 against turn 10: {name}", unit, late, early, 1.2)


async def archive(folders):
    folder, costs = next(folders), []
    with Fogline(folder, 1, 1) as server:
        gm = await server.join(0, "gm")
        await gm.send(msgpack.packb({"type": "end", "id": 2}))
        await server.until(gm, server.is_receipt)
    for copies in (0, 9999):
        _copy_the_battle(folder / "fogline.db", copies)
        with Fogline(folder, 0, 0) as server:
            costs.append((server.start_up * 1e3, server.memory() / 2**20))
    yield Figure("10,000 finished battles: start-up", "ms", costs[1][0], costs[0][0], 1.5)
    yield Figure("10,000 finished battles: memory", "MiB", costs[1][1], costs[0][1], 1.5)


def _copy_the_battle(path, copies):
    with closing(sqlite3.connect(path)) as database, database:
        (first,) = database.execute("SELECT min(id) FROM battle").fetchone()
        for table, key in (("battle", "id"), ("entry", "battle"), ("link", "battle")):
            columns = ", ".join(
                "?" if name == key else name for _, name, *_ in database.execute(f"PRAGMA table_info({table})")
            )
            statement = f"INSERT INTO {table} SELECT {columns} FROM {table} WHERE {key} = ?"
            database.executemany(statement, ((f"z{number}", first) for number in range(copies)))


async def command(folders):
    def timed(*arguments, **env):
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=os.environ | env)
        return (time.perf_counter() - began) * 1e3

    with Fogline(next(folders), 1, 1) as server:
        link = server.greeting["battles"][0]["links"]["factions"]["red"]
        imports = "import typer, rich.console, msgpack, websockets.asyncio.client"
        runs = [(timed("-m", "fogline_server", "view", FOGLINE_LINK=link), timed("-c", imports)) for _ in range(5)]
    yield Figure("`fogline view` against its libraries' imports", "ms", *map(median, zip(*runs, strict=True)), 2)


async def load(folder, rates=(1000, 2000, 3000, 4000, 6000, 8000), seconds=15):
    """Turns at random moments, so many a minute, which is the work of so many battles at a turn a minute."""
    for rate in rates:
        battles = rate * seconds // 60 // 2
        with Fogline(next(folder), battles, 2) as server:
            tables = [await server.seats(battle) for battle in range(battles)]

            async def battle(number, server=server, tables=tables):
                times, began, draws = [], time.perf_counter(), random.Random(number)
                for turn, when in enumerate(sorted(draws.uniform(0, seconds) for _ in range(2)), 1):
                    await asyncio.sleep(began + when - time.perf_counter())
                    times.append(await server.turn(number, turn, *tables[number]))
                return times

            before = server.cpu()
            times = [took for each in await asyncio.gather(*map(battle, range(battles))) for took in each]
            p99, busy = quantiles(times, n=100)[98] * 1e3, (server.cpu() - before) / seconds
            memory = f"{battles} loaded in {server.memory() / 2**20:.0f} MiB"
            print(f"{rate:,} turns a minute: p99 {p99:.0f} ms, {busy:.0%} of a core, {memory}", flush=True)
        if p99 > 100:
            return
