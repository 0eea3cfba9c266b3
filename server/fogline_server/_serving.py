"""Putting a server together, and taking it down again."""

import asyncio
import errno
import logging
import socket
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.typing import Subprotocol

from fogline_protocol import CODECS
from fogline_rules.plain import Refusal
from fogline_server._host import Host
from fogline_server._http import battle_in, respond
from fogline_server._office import Office
from fogline_server._peer import COMPRESSION, lines_with_at_most
from fogline_server._reach import address_of, checked_url, tunnel_to
from fogline_server._room import House
from fogline_server._settings import Settings
from fogline_server._store import is_postgres, open_store
from fogline_server._visit import Visit, largest_read
from fogline_server._webhooks import Crier

# Room for every client of a full house to come back at once.
_BACKLOG = 2048
# A static file must be sent whole within this time, however slow the line.
_SECONDS_TO_OPEN = 30
_SECONDS_TO_CLOSE = 2

# At DEBUG the library logs frames, tokens and all, and at ERROR every stranger who knocks at the port.
_socket_logger = logging.getLogger("fogline.sockets")
_socket_logger.setLevel(logging.CRITICAL)


@asynccontextmanager
async def serving(settings: Settings) -> AsyncIterator[Host]:
    """Serve every battle of a database for as long as the block lasts."""
    async with AsyncExitStack() as stack:
        # One that may have to stand by does not listen until it has the database, so that a proxy passes it over.
        may_stand_by = is_postgres(settings.database or "")
        listener = None if may_stand_by else stack.enter_context(_listen(settings.bind, settings.port))
        store = await stack.enter_async_context(open_store(settings.database))
        listener = listener or stack.enter_context(_listen(settings.bind, settings.port))
        port = listener.getsockname()[1]
        thinker = stack.enter_context(ThreadPoolExecutor(2, "fogline-thinker"))
        address = await _address(stack, settings, port)
        if settings.webhooks:
            crier = Crier(settings.webhooks, settings.sources)
            stack.callback(crier.close)
            settings = replace(settings, listeners=(*settings.listeners, crier))
        house = House(settings, store, thinker, address)
        host = Host(house, port)
        await host.resume()
        stack.push_async_callback(host.close)
        stack.callback(asyncio.create_task(host.keep_alive()).cancel)
        office = Office(house, host)
        if settings.admin:
            await office.open()
            host.admin_link = str(office.link)
        lines: set[ServerConnection] = set()
        server = await _open_doors(house, host, office, listener, lines)
        stack.push_async_callback(_stop, server, lines)
        store.when_lost = partial(_hang_up, server, lines)
        yield host


def _listen(bind: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in bind else socket.AF_INET
    try:
        return socket.create_server((bind, port), family=family, backlog=_BACKLOG, dualstack_ipv6=bind == "::")
    except (OSError, OverflowError, TypeError, ValueError) as fault:
        code = getattr(fault, "errno", None)
    if code == errno.EADDRINUSE:
        raise Refusal(f"Port {port} is in use, perhaps by another `fogline host`. Stop that, or give another --port.")
    if code == errno.EACCES:
        raise Refusal(f"You are not allowed to listen on port {port}. Give a --port above 1023.")
    raise Refusal(f"This machine cannot listen on {bind}, port {port}. Give --bind one of its addresses, or 0.0.0.0.")


async def _address(stack: AsyncExitStack, settings: Settings, port: int) -> str:
    if settings.share:
        if settings.public_url or settings.tls:
            raise Refusal("--share brings its own address and encryption. Leave out --public-url and --cert.")
        return await stack.enter_async_context(tunnel_to(address_of(settings.bind, port, secure=False)))
    if settings.public_url:
        return checked_url(settings.public_url)
    return address_of(settings.bind, port, secure=settings.tls is not None)


def _open_doors(
    house: House, host: Host, office: Office, listener: socket.socket, lines: set[ServerConnection]
) -> Server:
    settings = house.settings

    async def visit(connection: ServerConnection) -> None:
        battle_id = connection.request and battle_in(connection.request)
        try:
            await Visit(connection, settings.limits).run(host, office, battle_id or "")
        except Exception:
            logging.getLogger("fogline").exception("A connection to battle %s failed", battle_id)
            connection.transport.abort()

    return serve(
        visit,
        sock=listener,
        ssl=settings.tls,
        backlog=_BACKLOG,
        subprotocols=[Subprotocol(name) for name in CODECS],
        process_request=lambda _, request: respond(settings.site, request, healthy=house.store.healthy),
        compression=None,
        extensions=[COMPRESSION] if settings.compress else None,
        server_header=None,
        open_timeout=max(_SECONDS_TO_OPEN, settings.limits.seconds_to_join),
        close_timeout=_SECONDS_TO_CLOSE,
        max_size=largest_read(settings.limits.message_bytes),
        logger=_socket_logger,
        create_connection=lines_with_at_most(settings.limits.unsent_bytes, lines),
    )


def _hang_up(server: Server, lines: set[ServerConnection]) -> None:
    """A write that was under way may or may not be stored. Left unanswered, it is sent again to the next host."""
    server.close()
    for line in list(lines):
        line.transport.abort()


async def _stop(server: Server, lines: set[ServerConnection]) -> None:
    server.close()
    try:
        await asyncio.wait_for(server.wait_closed(), _SECONDS_TO_CLOSE)
    except TimeoutError:
        # Closing hangs on a client that does not read, or has yet to speak.
        _hang_up(server, lines)
        # Not `wait_closed`, which from Python 3.12 also waits for one that is silent in its TLS handshake.
        await asyncio.gather(*server.handler_tasks, return_exceptions=True)
