"""Sending, which never waits: to one socket, and to all the sockets of one link."""

import asyncio
from collections.abc import Iterable

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.frames import Frame, Opcode
from websockets.protocol import State

from fogline_protocol import CLOSED_FOR_GOOD, CODECS, Codec, Error, ExportPage, Message, Refused, Update
from fogline_server._battle import Knowledge, Who

# Above this many sockets on one link, news of who has sealed waits a moment, to go out with whatever follows.
_CROWD = 100
_CROWD_PATIENCE = 0.25


def lines_with_at_most(unsent: int) -> type[ServerConnection]:
    class Line(ServerConnection):
        def data_received(self, data: bytes) -> None:
            """The library answers every ping by itself, however many answers lie unread."""
            before = self.transport.get_write_buffer_size()
            super().data_received(data)
            if self.transport.get_write_buffer_size() > max(before, unsent):
                self.transport.abort()

    return Line


class Peer:
    """One socket. A client that lets too much go unread is dropped, and can rejoin."""

    __slots__ = ("_closing", "_most_unsent", "codec", "socket")

    def __init__(self, socket: ServerConnection, most_unsent: int) -> None:
        self.socket = socket
        self.codec = CODECS[str(socket.subprotocol)]
        self._most_unsent = most_unsent
        self._closing: asyncio.Task[None] | None = None

    def send(self, message: Message) -> None:
        send_to_all([self], message)

    def refuse(self, refused: Refused, re: int = 0) -> None:
        self.send(Error(re=re, code=refused.code, message=str(refused), lines=refused.lines))

    def dismiss(self, refused: Refused, re: int = 0) -> None:
        """Say why, and close for good."""
        self.refuse(refused, re)
        self._closing = self._closing or asyncio.create_task(self.socket.close(CLOSED_FOR_GOOD, refused.code))

    def write(self, payload: bytes, frame: bytes) -> None:
        socket, transport = self.socket, self.socket.transport
        if self._closing or socket.protocol.state is not State.OPEN or transport.is_closing():
            return
        if transport.get_write_buffer_size() > self._most_unsent:
            transport.abort()
        elif socket.protocol.extensions:
            broadcast([socket], payload, text=self.codec.text)
        else:
            transport.write(frame)


def send_to_all(peers: Iterable[Peer], message: Message) -> None:
    """Encode and frame a message once for each codec, however many are listening."""
    framed: dict[Codec, tuple[bytes, bytes]] = {}
    for peer in peers:
        codec = peer.codec
        if codec not in framed:
            payload = codec.encode(message)
            framed[codec] = payload, Frame(Opcode.TEXT if codec.text else Opcode.BINARY, payload).serialize(mask=False)
        peer.write(*framed[codec])


class Audience:
    """The sockets of one link, and what they were last told. A change that they cannot see sends them nothing."""

    def __init__(self, who: Who, known: Knowledge) -> None:
        self.who = who
        self.peers: set[Peer] = set()
        self.known = known
        self.export: ExportPage | None = None
        self._told = known
        self._later: asyncio.TimerHandle | None = None

    def learn(self, known: Knowledge) -> None:
        self.known = known
        if len(self.peers) <= _CROWD or known.board != self._told.board:
            self.tell()
        elif not self._later and known != self._told:
            self._later = asyncio.get_running_loop().call_later(_CROWD_PATIENCE, self.tell)

    def tell(self) -> None:
        if self._later:
            self._later.cancel()
            self._later = None
        parts = zip(Knowledge._fields, self.known, self._told, strict=True)
        news = {name: new for name, new, old in parts if new != old}
        self._told = self.known
        if news:
            send_to_all(self.peers, Update(**news))  # type: ignore[arg-type]
