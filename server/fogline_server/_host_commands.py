"""`fogline host` and `fogline links`."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from fogline_protocol import Limits, Link
from fogline_rules.core import Scenario, load_scenario
from fogline_rules.plain import Refusal, did_you_mean, printable
from fogline_server._battle import Battle, Record, Terms, invitations, is_export, read_record, stored_scenario
from fogline_server._host import Host
from fogline_server._invitations import Listing, print_listings
from fogline_server._main import site
from fogline_server._output import AsJson
from fogline_server._reach import tls_context, who_can_reach
from fogline_server._room import Room
from fogline_server._serving import serving
from fogline_server._settings import DEFAULT_PORT, Settings
from fogline_server._store import open_database

_NEW_BATTLE = "For a new battle"
_FRIENDS = "Getting friends in"
_SOCKETS = 10_240

QrOption = Annotated[
    bool, typer.Option("--qr", help="Show each seat's link as a QR code too.", rich_help_panel=_FRIENDS)
]
DatabaseOption = Annotated[
    str | None,
    typer.Option(
        "--db", envvar="FOGLINE_DB", metavar="PATH", help="The database. By default, one in your data folder."
    ),
]


def host(
    scenarios: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SCENARIO]...", help="Scenario files, bundled scenarios' names, or records."),
    ] = None,
    db: DatabaseOption = None,
    bind: Annotated[
        str, typer.Option(envvar="FOGLINE_BIND", help="The address to listen on. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(envvar="FOGLINE_PORT", min=0, max=65535, help="0 picks a free one.")
    ] = DEFAULT_PORT,
    share: Annotated[
        bool, typer.Option("--share", help="Let in friends anywhere, through `cloudflared`.", rich_help_panel=_FRIENDS)
    ] = False,
    public_url: Annotated[
        str | None,
        typer.Option(
            envvar="FOGLINE_PUBLIC_URL",
            metavar="URL",
            help="What links start with, behind a proxy.",
            rich_help_panel=_FRIENDS,
        ),
    ] = None,
    cert: Annotated[
        Path | None,
        typer.Option(envvar="FOGLINE_CERT", help="Serve TLS with this certificate.", rich_help_panel=_FRIENDS),
    ] = None,
    key: Annotated[
        Path | None, typer.Option(envvar="FOGLINE_KEY", help="The certificate's key.", rich_help_panel=_FRIENDS)
    ] = None,
    qr: QrOption = False,
    webhook: Annotated[
        list[str] | None,
        typer.Option(
            envvar="FOGLINE_WEBHOOK",
            metavar="URL",
            help="Announce turns in Discord or Slack.",
            rich_help_panel=_FRIENDS,
        ),
    ] = None,
    new: Annotated[
        bool, typer.Option("--new", help="Start another battle, though one of that name is unfinished.")
    ] = False,
    seed: Annotated[
        str | None, typer.Option(help="Choose the dice, for tests. Players are told.", rich_help_panel=_NEW_BATTLE)
    ] = None,
    bot: Annotated[
        list[str] | None, typer.Option(metavar="FACTION", help="A bot plays this side.", rich_help_panel=_NEW_BATTLE)
    ] = None,
    deadline: Annotated[
        str, typer.Option(help='Time for a turn: 90s, 3d, "daily 20:00 Europe/Paris".', rich_help_panel=_NEW_BATTLE)
    ] = "off",
    paused: Annotated[
        bool, typer.Option("--paused", help="The countdown waits for `fogline gm resume`.", rich_help_panel=_NEW_BATTLE)
    ] = False,
    gm_plays: Annotated[
        str | None, typer.Option(metavar="FACTION", help="The GM sees only this side.", rich_help_panel=_NEW_BATTLE)
    ] = None,
    no_gm: Annotated[bool, typer.Option("--no-gm", help="Issue no GM's link.", rich_help_panel=_NEW_BATTLE)] = False,
    gallery_delay: Annotated[
        int, typer.Option(min=0, max=1000, help="Turns that the gallery runs late.", rich_help_panel=_NEW_BATTLE)
    ] = 0,
    limit: Annotated[
        list[str] | None,
        typer.Option(envvar="FOGLINE_LIMIT", metavar="NAME=N", help="Raise a limit, as in chat-characters=5000."),
    ] = None,
    compress: Annotated[
        bool, typer.Option("--compress", envvar="FOGLINE_COMPRESS", help="Spend memory and time to send less.")
    ] = False,
    no_links: Annotated[
        bool, typer.Option("--no-links", envvar="FOGLINE_NO_LINKS", help="Print no link, for when output is a log.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Serve every battle in the database, and start or resume those named, until stopped."""
    sources = [(name, _source(name)) for name in scenarios or ()]
    terms = Terms(
        seed=seed,
        bots=tuple(bot or ()),
        deadline=deadline,
        paused=paused,
        has_gm=not no_gm,
        gm_plays=gm_plays,
        gallery_delay=gallery_delay,
    )
    settings = Settings(
        database=db,
        bind=bind,
        port=port,
        public_url=public_url,
        tls=tls_context(cert, key),
        share=share,
        webhooks=webhook or (),
        limits=_limits(limit or ()),
        compress=compress,
        site=site(),
    )

    async def serve() -> None:
        async with serving(settings) as running:
            named = await _start_or_resume(running, sources, terms, new=new)
            rooms = dict.fromkeys([*named, *running.rooms.values()])
            listings = [Listing.of(room.id, room.battle, () if no_links else room.invitations()) for room in rooms]
            _introduce(running, bind)
            print_listings(listings, as_json=as_json, qr=qr)
            await _until_stopped()

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    _allow_many_sockets()
    _collect_less_often()
    with suppress(KeyboardInterrupt):
        asyncio.run(serve())
    _tell("Stopped, with everything saved. The same command resumes.")


def links(
    db: DatabaseOption = None,
    finished: Annotated[bool, typer.Option("--all", help="Finished battles too.")] = False,
    qr: QrOption = False,
    as_json: AsJson = False,
) -> None:
    """Print the links of the unfinished battles in a database, whether or not it is being served."""
    listings = []
    with open_database(db, hosting=False) as database:
        address = database.last_run().address
        for saved in map(database.load, database.battles("playing", *(["over"] if finished else []))):
            battle = Battle(saved.entries)
            by_holder = {holder: str(Link(address, saved.id, token)) for holder, token in saved.tokens.items()}
            listings.append(Listing.of(saved.id, battle, invitations(battle, None, by_holder)))
    print_listings(listings, as_json=as_json, qr=qr)


def _source(name: str) -> Scenario | Record:
    # Whatever keeps a file from being read, `load_scenario` explains.
    with suppress(OSError, ValueError):
        path = Path(name)
        if path.is_file():
            with path.open("rb") as file:
                if is_export(start := file.read(64)):
                    return read_record(start + file.read(), name)
    return load_scenario(name)


def _limits(raised: Sequence[str]) -> Limits:
    known = [name.replace("_", "-") for name in Limits.__struct_fields__]
    values = {}
    for setting in raised:
        name, _, value = setting.partition("=")
        if name not in known:
            raise Refusal(f"There is no limit `{name}`, only {', '.join(known)}.{did_you_mean(name, known)}")
        if not value.isdecimal() or not 0 < len(value.lstrip("0")) < 13:
            raise Refusal(f"Give the limit as a whole number above 0, as in --limit {name}=5000.")
        values[name.replace("-", "_")] = int(value)
    return msgspec.convert(values, Limits)


async def _start_or_resume(
    running: Host, sources: Sequence[tuple[str, Scenario | Record]], terms: Terms, *, new: bool
) -> list[Room]:
    """Every new battle is made before any is stored, so that one refusal leaves nothing half done."""
    found: list[Room | Battle] = []
    for file_name, source in sources:
        name = source.about.name if isinstance(source, Record) else source.name
        room = None if new else running.unfinished(name)
        found.append(room or running.prepare(source.entries if isinstance(source, Record) else source, terms))
        if room:
            _tell(f"Resuming {name} at turn {room.battle.main.turn}, as it was set up. --new starts another battle.")
            if not isinstance(source, Record) and stored_scenario(source) != room.battle.opened.scenario:
                _tell(f"{file_name} has changed since that battle began. The battle goes on without the changes.")
    return [each if isinstance(each, Room) else await running.admit(each) for each in found]


def _introduce(running: Host, bind: str) -> None:
    _tell(f"Serving at {running.address}. Ctrl-C stops it, and loses nothing.")
    _tell(who_can_reach(running.address, bind))


def _collect_less_often() -> None:
    """A turn makes thousands of objects, and by default the collector would go over every battle again and again."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)


def _allow_many_sockets() -> None:
    """A shell may start us with room for 256 open files, fewer than one gallery can need."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = _SOCKETS if hard == resource.RLIM_INFINITY else min(_SOCKETS, hard)
        if 0 <= soft < most:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


async def _until_stopped() -> None:
    stopped, loop = asyncio.Event(), asyncio.get_running_loop()
    # Windows has no such handlers; there Ctrl-C cancels this task instead.
    with suppress(NotImplementedError):
        for stop in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(stop, stopped.set)
    await stopped.wait()


def _tell(news: str) -> None:
    """On standard error, which leaves standard output to the links."""
    print(printable(news), file=sys.stderr, flush=True)
