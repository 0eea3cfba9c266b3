"""The battles of one server."""

import asyncio
from collections.abc import Sequence

from fogline_rules.core import Scenario
from fogline_server._battle import Battle, Entry, Terms, begin, begin_again
from fogline_server._room import House, Room, bad_link, holder_of
from fogline_server._store import Change, Database, LastRun, Saved

_SECONDS_BETWEEN_SIGNS_OF_LIFE = 5.0


class Host:
    """`rooms` holds every unfinished battle, and the finished ones that have been asked for since the start."""

    def __init__(self, house: House, port: int) -> None:
        self.address = house.address
        self.port = port
        self.rooms: dict[str, Room] = {}
        self._house = house
        self._store = house.store
        self._sources = house.settings.sources

    def unfinished(self, name: str) -> Room | None:
        """The latest unfinished battle of this name."""
        rooms = reversed(self.rooms.values())
        return next((room for room in rooms if room.about.name == name and not room.battle.over), None)

    def prepare(self, source: Scenario | Sequence[Entry], terms: Terms) -> Battle:
        """A new battle from a scenario, or from a record's entries. Nothing is stored until `admit`."""
        seed, now = self._sources.seed(), self._sources.now()
        if isinstance(source, Sequence):
            return begin_again(source, terms, seed, now)
        return begin(source, terms, seed, now)

    async def admit(self, battle: Battle) -> Room:
        """Store a new battle, give it its links, and serve it."""
        battle_id = self._sources.battle_id()
        tokens = {holder: self._sources.token() for holder in battle.cast}
        await self._store.commit(Change(battle_id, battle.scenario.name, 0, battle.log, tokens, battle.over))
        room = self.rooms[battle_id] = Room(self._house, battle_id, battle, tokens)
        await room.open()
        return room

    async def start(self, source: Scenario | Sequence[Entry], terms: Terms | None = None) -> Room:
        return await self.admit(self.prepare(source, terms or Terms()))

    async def find(self, battle_id: str, token: str) -> Room:
        """A finished battle is read from the store only for someone who holds one of its links."""
        if battle_id not in self.rooms:
            if not holder_of(await self._store.call(lambda database: database.tokens(battle_id)), token):
                raise bad_link()
            room = await self._store.call(lambda database: self._room_of(database.load(battle_id)))
            self.rooms.setdefault(battle_id, room)
        return self.rooms[battle_id]

    def _room_of(self, saved: Saved) -> Room:
        return Room(self._house, saved.id, Battle(saved.entries), saved.tokens)

    async def resume(self) -> None:
        """Take up the unfinished battles. All are read before anything is written, in case one is damaged."""

        def read(database: Database) -> tuple[LastRun, list[Room]]:
            return database.last_run(), [self._room_of(database.load(id_)) for id_ in database.battles("playing")]

        last_run, rooms = await self._store.call(read)
        self.rooms = {room.id: room for room in rooms}
        await asyncio.gather(*(room.open(last_run.alive_at) for room in rooms))
        await self._mark_alive()

    async def keep_alive(self) -> None:
        """While any countdown runs, keep noting the time, from which a restart knows how much of it was left."""
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_SIGNS_OF_LIFE)
            if any(room.battle.countdown and room.battle.countdown.ends_at for room in self.rooms.values()):
                await self._mark_alive()

    async def close(self) -> None:
        await asyncio.gather(*(room.close() for room in self.rooms.values()))
        await self._mark_alive()

    async def _mark_alive(self) -> None:
        await self._store.mark_alive(LastRun(self.address, self._sources.now()))
