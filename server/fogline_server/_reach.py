"""How friends reach a server: its address, TLS, and a tunnel for a GM behind a home router."""

import asyncio
import ipaddress
import logging
import re
import shutil
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from fogline_rules.plain import Refusal, printable

_EVERY_ADDRESS = ("", "0.0.0.0", "::")
# Its errors name `api.trycloudflare.com` too, so the address counts only inside the box that announces it.
_TUNNEL_ADDRESS = re.compile(r"\|\s+(https://[A-Za-z0-9.-]+)\s+\|")
_SECONDS_FOR_A_TUNNEL = 60
_NO_CLOUDFLARED = (
    "--share needs the free program `cloudflared`, which is not installed. Get it with `winget install "
    "Cloudflare.cloudflared` on Windows or `brew install cloudflared` on macOS, or from "
    "https://github.com/cloudflare/cloudflared/releases. It needs no account."
)


def address_of(bind: str, port: int, secure: bool) -> str:
    name = _own_address() if bind in _EVERY_ADDRESS else bind
    return f"{'https' if secure else 'http'}://{f'[{name}]' if ':' in name else name}:{port}"


def _own_address() -> str:
    """The address by which this machine's neighbours know it. Connecting a datagram socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return socket.gethostname()


def checked_url(public_url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(public_url)
        plain = re.fullmatch(r"[!-~]+", public_url) and not set("?#@") & set(public_url)
        if plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return public_url.rstrip("/")
    raise Refusal("Give --public-url as the address that players will use, such as https://example.org/games.")


def who_can_reach(address: str, bind: str) -> str:
    name = urlsplit(address).hostname or ""
    try:
        number = ipaddress.ip_address("127.0.0.1" if name == "localhost" else name)
        nearby, alone = not number.is_global, number.is_loopback
    except ValueError:
        nearby, alone = "." not in name or name.endswith(".local"), False
    if alone and bind not in _EVERY_ADDRESS:
        return "Only this machine can reach it. Add --bind 0.0.0.0 for your network, or --share for anywhere."
    if nearby:
        return "Machines on this network can reach it, if your firewall lets them. For friends elsewhere, add --share."
    unencrypted = " It is not encrypted, so a link could be overheard." if address.startswith("http:") else ""
    return f"Anyone who has a link can reach it, from anywhere.{unencrypted}"


def tls_context(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
    if certificate is None:
        if key is not None:
            raise Refusal("--key needs its certificate. Give that as --cert.")
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        raise Refusal("--cert and --key must be a certificate and its own key, in PEM form with no password.") from None
    except OSError as error:
        raise Refusal(f"Cannot read --cert or --key: {error.strerror}.") from None
    return context


@asynccontextmanager
async def tunnel_to(own_address: str) -> AsyncIterator[str]:
    """Run a quick tunnel of `cloudflared` for as long as the block lasts, and give its public address."""
    program = shutil.which("cloudflared")
    if program is None:
        raise Refusal(_NO_CLOUDFLARED)
    pipes = asyncio.subprocess
    process = await asyncio.create_subprocess_exec(
        *(program, "tunnel", "--no-autoupdate", "--url", own_address),
        stdin=pipes.DEVNULL,
        stdout=pipes.PIPE,
        stderr=pipes.STDOUT,
    )
    assert process.stdout is not None
    reader = None
    try:
        address = await _announced(process.stdout)
        reader = asyncio.create_task(_drain(process.stdout))
        yield address
    finally:
        if reader:
            reader.cancel()
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def _announced(output: asyncio.StreamReader) -> str:
    last = ""
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_FOR_A_TUNNEL):
            async for line in output:
                last = line.decode(errors="replace").strip() or last
                if found := _TUNNEL_ADDRESS.search(last):
                    return found[1]
    raise Refusal(
        f"`cloudflared` gave no address. Check your connection. It said: {printable(last)[-300:] or 'nothing'}"
    )


async def _drain(output: asyncio.StreamReader) -> None:
    """A full pipe would stall the tunnel."""
    while await output.read(65536):
        pass
    logging.getLogger("fogline").error("The tunnel has stopped. Start again, and send out the new links.")
