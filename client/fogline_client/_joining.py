"""Opening a socket that stays open, and joining through it."""

import asyncio
from typing import TypeVar

from websockets.asyncio.client import ClientConnection, connect

from fogline_client._dial import SECONDS_TO_WELCOME, greeting_in, joining, options_for, reaching, require_battle
from fogline_protocol import ADMIN, AdminWelcome, Link, Welcome
from fogline_rules.plain import Refusal

_Greeting = TypeVar("_Greeting", Welcome, AdminWelcome)


async def dial(link: Link) -> tuple[ClientConnection, Welcome]:
    """Raises `Unreachable`, or `Refused` if the server turns the link away."""
    return await _dial(require_battle(link), Welcome)


async def dial_admin(link: Link) -> tuple[ClientConnection, AdminWelcome]:
    if link.battle != ADMIN:
        raise Refusal("That is a battle's link. On the server, `fogline links --admin` prints the admin's.")
    return await _dial(link, AdminWelcome)


async def _dial(link: Link, kind: type[_Greeting]) -> tuple[ClientConnection, _Greeting]:
    with reaching(link):
        wire = await connect(link.socket, **options_for(link))
        try:
            async with asyncio.timeout(SECONDS_TO_WELCOME):
                await wire.send(joining(link))
                while (greeting := greeting_in(await wire.recv(), kind)) is None:
                    pass
        except BaseException:
            wire.transport.abort()
            raise
        return wire, greeting
