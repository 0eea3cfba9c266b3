"""The floor: the least that a turn server can do. A toy game, a row for each sheet and turn, and grouped commits."""

import asyncio
import sys
from collections import defaultdict

import msgpack
from sqlalchemy import event
from sqlmodel import Field, Session, SQLModel, create_engine
from websockets.asyncio.server import broadcast, serve

COLUMNS, ROWS, UNITS, SIGHT = 40, 60, 25, 3


class Row(SQLModel, table=True):
    id: int | None = Field(default=None, primary_key=True)
    battle: int
    turn: int
    body: bytes


class Store:
    def __init__(self, path):
        self.engine = create_engine(f"sqlite:///{path}")
        event.listen(self.engine, "connect", self.configure)
        SQLModel.metadata.create_all(self.engine, [Row.__table__])
        self.waiting, self.writer = [], None

    @staticmethod
    def configure(connection, _):
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")

    async def commit(self, *rows):
        stored = asyncio.get_running_loop().create_future()
        self.waiting.append((rows, stored))
        self.writer = self.writer or asyncio.create_task(self.write_all())
        await stored

    async def write_all(self):
        while self.waiting:
            group, self.waiting = self.waiting, []
            await asyncio.to_thread(self.write, [row for rows, _ in group for row in rows])
            for _, stored in group:
                stored.set_result(None)
        self.writer = None

    def write(self, rows):
        with Session(self.engine) as session:
            session.add_all(rows)
            session.commit()


class Battle:
    def __init__(self):
        self.turn, self.sheets, self.sockets = 1, {}, defaultdict(set)
        self.units = {side: [(7 + n, row + n % 3) for n in range(UNITS)] for side, row in (("red", 26), ("blue", 31))}

    def resolve(self):
        for side, steps in self.sheets.items():
            moved = zip(self.units[side], steps, strict=True)
            self.units[side] = [((x + dx) % COLUMNS, (y + dy) % ROWS) for (x, y), (dx, dy) in moved]
        self.turn, self.sheets = self.turn + 1, {}

    def view(self, side):
        if side == "gallery":
            return {"type": "view", "turn": self.turn, "units": self.units}
        own, enemies = self.units[side], self.units["blue" if side == "red" else "red"]
        seen = [(x, y) for x, y in enemies if any(abs(x - i) <= SIGHT and abs(y - j) <= SIGHT for i, j in own)]
        return {"type": "view", "turn": self.turn, "units": own, "contacts": seen}


async def main(path):
    store, battles = Store(path), defaultdict(Battle)

    async def visit(socket):
        hello = msgpack.unpackb(await socket.recv())
        number, side = hello["battle"], hello["side"]
        battle = battles[number]
        battle.sockets[side].add(socket)
        await socket.send(msgpack.packb(battle.view(side)))
        try:
            async for frame in socket:
                battle.sheets[side] = msgpack.unpackb(frame)["steps"]
                rows = [Row(battle=number, turn=battle.turn, body=frame)]
                if resolved := len(battle.sheets) == 2:
                    battle.resolve()
                    rows.append(Row(battle=number, turn=battle.turn, body=msgpack.packb(battle.units)))
                await store.commit(*rows)
                for audience, sockets in battle.sockets.items() if resolved else ():
                    broadcast(sockets, msgpack.packb(battle.view(audience)))
                await socket.send(msgpack.packb({"type": "done"}))
        finally:
            battle.sockets[side].discard(socket)

    async with serve(visit, "127.0.0.1", 0, compression=None, backlog=2048) as server:
        print(server.sockets[0].getsockname()[1], flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
