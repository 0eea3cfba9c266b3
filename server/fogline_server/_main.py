"""The `fogline` command. This is the one module that knows both the server and the client."""

import asyncio
import gc
import io
import os
import sys
from collections.abc import Mapping, Sequence
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from fogline_client import _drawing
from fogline_rules.plain import Refusal, printable
from fogline_server._output import AsJson, Drawing
from fogline_server._process import collect_less_often

_HELP = ["--help", "-h"]
# Each is a function or a `typer.Typer`. Only the one that is called gets imported, so that a player's command
# never waits for the store, the referee or the board.
_COMMANDS: dict[str, dict[str, str]] = {
    "Play": {
        "demo": "fogline_server._main:demo",
        "join": "fogline_client._commands._looking:join",
        "view": "fogline_client._commands._looking:view",
        "options": "fogline_client._commands._ordering:options",
        "odds": "fogline_client._commands._ordering:odds",
        "orders": "fogline_client._commands._ordering:orders",
        "unseal": "fogline_client._commands._ordering:unseal",
        "wait": "fogline_client._commands._looking:wait",
        "watch": "fogline_client._commands._looking:watch",
        "say": "fogline_client._commands._ordering:say",
        "concede": "fogline_client._commands._ordering:concede",
        "export": "fogline_client._commands._looking:export",
    },
    "Run a battle": {
        "host": "fogline_server._host_commands:host",
        "links": "fogline_server._database_commands:links",
        "gm": "fogline_client._commands._gm:gm",
    },
    "Run a server": {
        "admin": "fogline_client._commands._admin:admin",
        "backup": "fogline_server._database_commands:backup",
    },
    "Without a server": {
        "check": "fogline_server._referee_commands:check",
        "compare": "fogline_server._workshop._compare:compare",
        "resolve": "fogline_server._referee_commands:resolve",
        "replay": "fogline_server._records._commands:replay",
        "verify": "fogline_server._records._commands:verify",
        "rules": "fogline_server._referee_commands:rules",
        "new": "fogline_server._workshop._making:new",
        "edit": "fogline_server._workshop._editor._command:edit",
        "schema": "fogline_server._workshop._making:schema",
        "roster": "fogline_server._workshop._sheets:roster",
        "losses": "fogline_server._workshop._sheets:losses",
        "campaign": "fogline_server._workshop._campaign:app",
        "simulate": "fogline_server._workshop._simulate:simulate",
    },
}


def main() -> None:
    """Run the command line, and exit with its status."""
    collect_less_often()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has left. Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    # Python would otherwise spend a tenth of a short command on collecting what the system is about to free.
    gc.freeze()
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its status: 0 for success, 1 for a refusal, 2 for a mistake of usage."""
    drawing: Drawing = _drawing
    # Calling the app itself would install Typer's crash report, and we want Python's, which shows no variables.
    command = typer.main.get_command(_assemble(arguments[0] if arguments else ""))
    _tidy_help(command)
    try:
        command.main(_link_last(arguments), prog_name="fogline", obj=drawing)
    except Refusal as refusal:
        print(printable(str(refusal)), file=sys.stderr)
        return 1
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0


def site() -> Mapping[str, tuple[bytes, Mapping[str, str]]]:
    """The browser board, for a server to serve."""
    from fogline_client._web import web_files

    return web_files()


def demo(
    ruleset: Annotated[str | None, typer.Argument(help="By default, the first that `fogline rules` lists.")] = None,
    browser: Annotated[bool, typer.Option("--browser", help="Play in the browser.")] = False,
    seed: Annotated[str | None, typer.Option(help="Any text. The same seed rolls the same dice.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play a bundled battle against a bot. With no terminal, bots play both sides."""
    from fogline_client._commands._demo import play_demo
    from fogline_server._demo import demo_battle

    async def host_and_play() -> None:
        async with demo_battle(ruleset, seed, site()) as seats:
            await play_demo(seats, browser=browser, as_json=as_json)

    asyncio.run(host_and_play())


def _assemble(called: str) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, context_settings={"help_option_names": _HELP})
    app.callback(invoke_without_command=True)(_fogline)
    every = [(name, place, heading) for heading, names in _COMMANDS.items() for name, place in names.items()]
    for name, place, heading in [entry for entry in every if entry[0] == called] or every:
        command = resolve_name(place)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=heading)
        else:
            app.command(name, rich_help_panel=heading)(command)
    return app


def _tidy_help(command: Any) -> None:
    """Typer shows `<bool>` beside a flag, as if it took a value."""
    for parameter in command.get_params(typer.Context(command, help_option_names=_HELP)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for inner in getattr(command, "commands", {}).values():
        _tidy_help(inner)


def _link_last(arguments: Sequence[str]) -> Sequence[str]:
    """`gm --link LINK pause` means `gm pause --link LINK`."""
    match arguments:
        case ["gm" | "admin" as group, "--link", link, act, *rest]:
            return [group, act, "--link", link, *rest]
    return arguments


def _fogline(version: bool = typer.Option(False, "--version", help="Print Fogline's version.")) -> None:
    """Fogline referees double-blind wargames over the network. Try `fogline demo`."""
    if version:
        print("fogline", resolve_name("importlib.metadata:version")("fogline"))
        raise typer.Exit
