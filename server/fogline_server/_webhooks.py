"""Announces battles in Discord or Slack. It is handed the public facts and nothing else, and no turn waits for it."""

import asyncio
import json
import logging
import math
import re
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException, HTTPResponse
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from fogline_protocol import About, Status
from fogline_rules.plain import Refusal, printable
from fogline_server._settings import Sources

_logger = logging.getLogger("fogline")

_MOST_WAITING = 50
_MOST_TRIES = 6
_LONGEST_WAIT = 3600.0
_SECONDS_TO_ANSWER = 5
# Slack takes about one message a second.
_SECONDS_BETWEEN_POSTS = 1.0
_LONGEST_MESSAGE = 1900


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: object) -> None:
        return None


class Webhook:
    """Posts to one address, in order. That address is a secret, so no log or refusal quotes it."""

    def __init__(self, url: str, sources: Sources) -> None:
        try:
            parts = urlsplit(url)
            sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if not sound or not re.fullmatch(r"[!-~]+", url):
            raise Refusal(
                "That --webhook is no web address. Paste the whole of the one that Discord or Slack gave you."
            )
        self._url = url
        self._is_discord = "/webhooks/" in parts.path and not parts.path.endswith("/slack")
        self._sources = sources
        self._waiting: deque[str] = deque(maxlen=_MOST_WAITING)
        self._courier: asyncio.Task[None] | None = None

    def post(self, text: str) -> None:
        self._waiting.append(text)
        if self._courier is None or self._courier.done():
            self._courier = asyncio.create_task(self._deliver())

    def close(self) -> None:
        if self._courier:
            self._courier.cancel()

    async def _deliver(self) -> None:
        while self._waiting:
            body = json.dumps(self._payload(self._waiting.popleft()[:_LONGEST_MESSAGE])).encode()
            for tries in range(1, _MOST_TRIES + 1):
                status, wait = await asyncio.to_thread(self._send, body)
                again = status in (0, 429) or status >= 500
                if status >= 300 or status == 0:
                    _logger.warning("A webhook %s.", f"answered {status}" if status else "could not be reached")
                await self._sleep(max(wait, 2.0**tries if again and not wait else _SECONDS_BETWEEN_POSTS))
                if not again:
                    break

    def _payload(self, text: str) -> dict[str, object]:
        # A name must ping nobody, make no link and start no markup.
        text = printable(text).replace("@", "@\u200b").replace("://", ":\u200b//")
        if self._is_discord:
            return {"content": re.sub(r"([\\*_~`|<>#\[\]])", r"\\\1", text)[:2000], "allowed_mentions": {"parse": []}}
        return {"text": text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"), "mrkdwn": False}

    def _send(self, body: bytes) -> tuple[int, float]:
        """The answer's status, or 0 for none, and how long it asks us to wait."""
        request = Request(self._url, body, {"Content-Type": "application/json", "User-Agent": "Fogline"})
        try:
            with build_opener(_NoRedirects).open(request, timeout=_SECONDS_TO_ANSWER) as answer:
                return answer.status, _asked_wait(answer)
        except HTTPError as answer:
            with answer:
                return answer.code, _asked_wait(answer)
        except (OSError, HTTPException, ValueError):
            return 0, 0.0

    async def _sleep(self, seconds: float) -> None:
        until = self._sources.now() + seconds
        while self._sources.now() < until:
            woken = asyncio.Event()
            cancel = self._sources.wake_by(until, woken.set)
            try:
                await woken.wait()
            finally:
                cancel()


def _asked_wait(answer: HTTPResponse | HTTPError) -> float:
    """Discord gives it in the body, and warns in a header before the limit is hit. Slack gives `Retry-After`."""
    asked = None
    with suppress(OSError, HTTPException, ValueError, LookupError, TypeError):
        asked = json.loads(answer.read(4096))["retry_after"]
    if asked is None and answer.headers.get("X-RateLimit-Remaining") == "0":
        asked = answer.headers.get("X-RateLimit-Reset-After")
    try:
        seconds = float(asked or answer.headers.get("Retry-After") or 0)
    except (TypeError, ValueError):
        return 0.0
    return min(seconds, _LONGEST_WAIT) if math.isfinite(seconds) else 0.0


@dataclass
class _Told:
    status: Status
    of_the_last: bool = False
    cancel_reminder: Callable[[], None] | None = None


class Crier:
    """Decides what is news: a new turn, one faction left to seal, a deadline drawing near, and the result."""

    def __init__(self, urls: Sequence[str], sources: Sources) -> None:
        self._hooks = [Webhook(url, sources) for url in urls]
        self._sources = sources
        self._told: dict[str, _Told] = {}

    def __call__(self, about: About, status: Status) -> None:
        before = self._told.get(about.id)
        told = self._told[about.id] = before or _Told(status)
        new_turn = before is None or before.status.moment != status.moment
        new_clock = new_turn or told.status.clock != status.clock
        told.status = status
        if new_clock or status.result:
            self._set_reminder(about, told)
        if status.result:
            winners = _names(about, status.result.winners)
            self._cry(about, f"{f'victory for {winners}' if winners else 'a draw'}. {status.result.reason}")
            del self._told[about.id]
        elif new_turn:
            told.of_the_last = len(status.awaited) <= 1
            self._cry(about, f"{_turn(status)} is open.{self._time_left(status)}{_waiting(about, status)}")
        elif len(status.awaited) == 1 and not told.of_the_last:
            told.of_the_last = True
            self._cry(about, f"{_turn(status)} waits only for {_names(about, status.awaited)}.")

    def close(self) -> None:
        for told in self._told.values():
            if told.cancel_reminder:
                told.cancel_reminder()
        for hook in self._hooks:
            hook.close()

    def _set_reminder(self, about: About, told: _Told) -> None:
        """It comes with a quarter of the time left, or an hour if that is less."""
        if told.cancel_reminder:
            told.cancel_reminder()
        ends_at = told.status.clock.ends_at if told.status.clock else None
        if ends_at is None:
            return
        when = ends_at - min((ends_at - self._sources.now()) / 4, 3600)

        def remind() -> None:
            status, now = told.status, self._sources.now()
            if now < when:
                told.cancel_reminder = self._sources.wake_by(when, remind)
            elif status.awaited and now < ends_at:
                self._cry(about, f"{_turn(status)} ends soon.{self._time_left(status)}{_waiting(about, status)}")

        told.cancel_reminder = self._sources.wake_by(when, remind)

    def _time_left(self, status: Status) -> str:
        if status.clock is None or status.clock.ends_at is None:
            return ""
        seconds = status.clock.ends_at - self._sources.now()
        units = (("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1))
        unit, size = next((each for each in units if seconds >= 2 * each[1]), units[-1])
        return f" {round(seconds / size)} {unit} left."

    def _cry(self, about: About, news: str) -> None:
        for hook in self._hooks:
            hook.post(f"{about.name}: {news}")


def _turn(status: Status) -> str:
    turn = f"turn {status.moment.turn}" if status.moment.turn else "deployment"
    return f"{turn} of the flash point" if status.moment.scene else turn


def _waiting(about: About, status: Status) -> str:
    return f" Waiting for {_names(about, status.awaited)}." if status.awaited else ""


def _names(about: About, factions: Sequence[str]) -> str:
    return " and ".join(faction.name for faction in about.factions if faction.id in factions)
