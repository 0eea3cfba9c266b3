"""A battle that is hosted for one sitting and then forgotten."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from fogline_rules.core import find_ruleset, load_scenario, rulesets
from fogline_server._battle import Terms
from fogline_server._serving import serving
from fogline_server._settings import Settings, Site


@asynccontextmanager
async def demo_battle(
    ruleset: str | None, seed: str | None, site: Site
) -> AsyncIterator[dict[str, Callable[[], Awaitable[str]]]]:
    """Serve a ruleset's demonstration on loopback. Gives each seat's link, with the bot that can write its sheets."""
    scenario = load_scenario(find_ruleset(ruleset or next(iter(rulesets()))).demo)
    with TemporaryDirectory(prefix="fogline-demo-") as folder:
        async with serving(Settings(database=str(Path(folder, "demo.db")), port=0, site=site)) as host:
            room = await host.start(scenario, Terms(seed=seed, has_gm=False))
            yield {each.link: partial(room.bot_sheet, each.seat) for each in room.invitations() if each.seat}
