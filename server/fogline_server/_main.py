"""The `fogline` command. This is the one module that knows both the server and the client."""

import io
import os
import sys
from collections.abc import Mapping, Sequence
from pkgutil import resolve_name

import typer

from fogline_client import _drawing
from fogline_rules.plain import Refusal, printable
from fogline_server._output import Drawing

# Each is a function or a `typer.Typer`. Only the one that is called gets imported, so that a player's command
# never waits for the store, the referee or the board.
_COMMANDS: dict[str, dict[str, str]] = {
    "Play": {},
    "Run a battle": {
        "host": "fogline_server._host_commands:host",
        "links": "fogline_server._host_commands:links",
    },
    "Without a server": {
        "check": "fogline_server._referee_commands:check",
        "resolve": "fogline_server._referee_commands:resolve",
        "rules": "fogline_server._referee_commands:rules",
        "simulate": "fogline_server._workshop._simulate:simulate",
    },
}


def main() -> None:
    """Run the command line, and exit with its status."""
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
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its status: 0 for success, 1 for a refusal, 2 for a mistake of usage."""
    drawing: Drawing = _drawing
    # Calling the app itself would install Typer's crash report, and we want Python's, which shows no variables.
    command = typer.main.get_command(_assemble(arguments[0] if arguments else ""))
    try:
        command.main(arguments, prog_name="fogline", obj=drawing)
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


def _assemble(called: str) -> typer.Typer:
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, context_settings={"help_option_names": ["--help", "-h"]}
    )
    app.callback(invoke_without_command=True)(_fogline)
    every = [(name, place, heading) for heading, names in _COMMANDS.items() for name, place in names.items()]
    for name, place, heading in [entry for entry in every if entry[0] == called] or every:
        command = resolve_name(place)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=heading)
        else:
            app.command(name, rich_help_panel=heading)(command)
    return app


def _fogline(version: bool = typer.Option(False, "--version", help="Print Fogline's version.")) -> None:
    """Fogline referees double-blind wargames over the network. Try `fogline demo`."""
    if version:
        print("fogline", resolve_name("importlib.metadata:version")("fogline"))
        raise typer.Exit
