"""Opening one socket and joining through it, or saying plainly why that failed."""

import asyncio
import logging
import socket
import ssl
from ipaddress import ip_address
from typing import TypeVar
from urllib.parse import urlsplit

from websockets import Subprotocol
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException

from fogline_protocol import (
    ADMIN,
    LARGEST_MESSAGE,
    MSGPACK,
    AdminWelcome,
    Error,
    Join,
    Link,
    Refused,
    Unreadable,
    Welcome,
)
from fogline_rules.plain import Refusal

_Greeting = TypeVar("_Greeting", Welcome, AdminWelcome)

SECONDS_TO_ANSWER = 8.0
SECONDS_BETWEEN_PINGS = 10.0
# A server that has answered is at the right address, and may need a while to load a large battle.
_SECONDS_TO_WELCOME = 30.0
_ASK_THE_GM = "Check the link, and ask your GM whether `fogline host` is running and can be reached from here."

# A program that logs at DEBUG would otherwise get every frame, token and all.
_socket_logger = logging.getLogger("fogline.sockets")
_socket_logger.setLevel(logging.CRITICAL)


class Unreachable(Refusal):
    """The server did not answer. Unlike a wrong link, this may mend itself."""


async def dial(link: Link) -> tuple[ClientConnection, Welcome]:
    """Raises `Unreachable`, or `Refused` if the server turns the link away."""
    if link.battle == ADMIN:
        raise Refusal("That is the admin link, which has no part in any battle. Give it to `fogline admin`.")
    return await _dial(link, Welcome)


async def dial_admin(link: Link) -> tuple[ClientConnection, AdminWelcome]:
    if link.battle != ADMIN:
        raise Refusal("That is a battle's link. On the server, `fogline links --admin` prints the admin's.")
    return await _dial(link, AdminWelcome)


async def _dial(link: Link, greeting: type[_Greeting]) -> tuple[ClientConnection, _Greeting]:
    address = urlsplit(link.base)
    try:
        wire = await connect(
            link.socket,
            subprotocols=[Subprotocol(MSGPACK.subprotocol)],
            proxy=None if _is_local(address.hostname or "") else True,
            open_timeout=SECONDS_TO_ANSWER,
            close_timeout=1,
            ping_interval=SECONDS_BETWEEN_PINGS,
            ping_timeout=2 * SECONDS_BETWEEN_PINGS,
            max_size=LARGEST_MESSAGE,
            logger=_socket_logger,
        )
        try:
            return wire, await asyncio.wait_for(_join(wire, link, greeting), _SECONDS_TO_WELCOME)
        except BaseException:
            wire.transport.abort()
            raise
    # A host name that cannot be spelled in DNS is a ValueError, and a SOCKS proxy without its package an ImportError.
    except (OSError, WebSocketException, Unreadable, ValueError, ImportError) as error:
        raise Unreachable(f"Cannot reach the server at {address.netloc}: {_cause(error)}. {_ASK_THE_GM}") from None


async def _join(wire: ClientConnection, link: Link, greeting: type[_Greeting]) -> _Greeting:
    await wire.send(MSGPACK.encode(Join(id=1, token=link.token)))
    while True:
        match MSGPACK.decode_message(await wire.recv()):
            case welcome if isinstance(welcome, greeting):
                return welcome
            case Error(code=code, message=message):
                raise Refused(code, message)


def _is_local(host: str) -> bool:
    """A proxy named in the environment cannot reach this machine or its home network."""
    try:
        return ip_address(host).is_private
    except ValueError:
        return host == "localhost" or host.endswith((".localhost", ".local"))


def _cause(error: Exception) -> str:
    match error:
        case ConnectionRefusedError():
            return "nothing is listening there"
        case TimeoutError():
            return "it did not answer in time"
        case socket.gaierror() | UnicodeError():
            return "no host has that name"
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted ({error.verify_message})"
        case ssl.SSLError():
            return "it does not speak https"
        case InvalidStatus() if error.response.status_code in (502, 503, 504):
            return f"its proxy answers, but not the server behind it (HTTP {error.response.status_code})"
        case InvalidStatus():
            return f"it has no battle at that address (HTTP {error.response.status_code})"
        case OSError() | ImportError():
            return str(error).rstrip(".") or "the connection was cut"
    return "it hung up, or is not a Fogline server"
