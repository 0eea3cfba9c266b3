"""Against a stand-in for Discord and Slack on loopback."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest

import fogline_protocol as wire
from fogline_rules.plain import Refusal
from tests.hosts import DUEL, DUEL_UNITS, PATIENCE, hosted, play, scenario_of

DISCORD, SLACK = "/api/webhooks/1/hook-secret", "/services/T1/B1/hook-secret"


class Channel:
    """Gives each post the next of `answers`, and then success. An answer of None never comes."""

    def __init__(self, answers):
        self.answers = list(answers)
        self.posts = asyncio.Queue()
        self.night = None
        self.closing = asyncio.Event()

    async def serve(self, reader, writer):
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        body = await reader.readexactly(int(head.partition("content-length:")[2].split()[0]))
        self.posts.put_nowait((json.loads(body), self.night and self.night.clock.time))
        answer = self.answers.pop(0) if self.answers else (204, "", "")
        if answer is None:
            await self.closing.wait()
        else:
            status, headers, text = answer
            writer.write(f"HTTP/1.1 {status} X\r\n{headers}Content-Length: {len(text)}\r\n\r\n{text}".encode())
        writer.close()

    async def next(self):
        """The next post and its time. The server's clock moves on, a second at a time, while it is waited for."""
        async with asyncio.timeout(PATIENCE):
            while self.posts.empty():
                await asyncio.sleep(0.002)
                if self.night.clock.is_waited_for(within=60) and self.posts.empty():
                    self.night.clock.advance(1)
        return self.posts.get_nowait()


@asynccontextmanager
async def announced(folder, path, scenario=DUEL, answers=(), settings=None, **terms):
    channel = Channel(answers)
    async with await asyncio.start_server(channel.serve, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}{path}"
        async with hosted(folder, scenario, settings={"webhooks": [url], **(settings or {})}, **terms) as channel.night:
            yield channel
            channel.closing.set()


async def test_a_turn_who_is_awaited_the_deadline_and_the_result_are_announced(tmp_path):
    async with announced(tmp_path, DISCORD, deadline="3d") as channel:
        red, blue, gm = await channel.night.join_all("red", "blue", "gm")
        news = [await channel.next()]
        await red.seal("scouts advance C2")
        news.append(await channel.next())
        channel.night.clock.advance(71 * 3600)
        news.append(await channel.next())
        await blue.seal()
        news.append(await channel.next())
        await gm.ask(wire.End(winners=("blue",)))
        news.append(await channel.next())
    assert [post["content"] for post, _ in news] == [
        "Duel: turn 1 is open. 3 days left. Waiting for Red and Blue.",
        "Duel: turn 1 waits only for Blue.",
        "Duel: turn 1 ends soon. 60 minutes left. Waiting for Blue.",
        "Duel: turn 2 is open. 3 days left. Waiting for Red and Blue.",
        "Duel: victory for Blue. The GM ended the battle.",
    ]


@pytest.mark.parametrize("path", [DISCORD, SLACK])
async def test_a_name_mentions_nobody(tmp_path, path):
    async with announced(tmp_path, path, scenario_of(DUEL_UNITS, name="@everyone <!channel> <@1> **x**")) as channel:
        post, _ = await channel.next()
    if path == DISCORD:
        assert post["allowed_mentions"] == {"parse": []}
        assert post["content"].startswith("@\u200beveryone \\<!channel\\> \\<@\u200b1\\> \\*\\*x\\*\\*:")
    else:
        assert post["text"].startswith("@\u200beveryone &lt;!channel&gt; &lt;@\u200b1&gt; **x**:")
        assert post["mrkdwn"] is False


@pytest.mark.parametrize(
    ("answer", "least"),
    [((429, "", '{"retry_after": 20.5}'), 20.5), ((429, "Retry-After: 30\r\n", "slow"), 30), ((503, "", ""), 2)],
)
async def test_a_post_is_sent_again_no_sooner_than_asked(tmp_path, caplog, answer, least):
    async with announced(tmp_path, SLACK, answers=[answer]) as channel:
        start = channel.night.clock.time
        (first, _), (second, when) = await channel.next(), await channel.next()
    assert first == second
    assert when - start >= least
    assert str(answer[0]) in caplog.text and "hook-secret" not in caplog.text


async def test_a_channel_that_never_answers_holds_up_no_turn(tmp_path):
    async with announced(tmp_path, DISCORD, answers=[None] * 9) as channel:
        await channel.next()
        red, blue = await channel.night.join_all("red", "blue")
        await play(red, blue)
        assert red.known.status.moment.turn == 2


async def test_what_is_no_web_address_is_refused_and_not_quoted(tmp_path):
    with pytest.raises(Refusal, match="no web address") as refusal:
        async with hosted(tmp_path, settings={"webhooks": ["file:///hook-secret"]}):
            pass
    assert "hook-secret" not in str(refusal.value)
