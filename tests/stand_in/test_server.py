import asyncio
import json
import subprocess
import sys
import threading

import anthropic
import httpx2
import pytest

from reviewchain.stand_in import Reply, StandIn
from reviewchain.stand_in import request as request_log
from tests.acceptance.stack import until
from tests.stand_in.calls import arguments, ask, text_of


@pytest.mark.parametrize("streamed", [True, False])
def test_a_message_arrives_whole_with_its_usage(stand_in, client, streamed):
    stand_in.script("report", Reply("Велосипед 🚲 null\n" * 10, thinking="Hmm."))
    call = arguments("report", prompt="x" * 400)
    message = ask(client, **call) if streamed else client.messages.create(**call)
    assert [block.type for block in message.content] == ["thinking", "text"]
    assert message.content[1].text == "Велосипед 🚲 null\n" * 10
    assert (message.model, message.stop_reason) == ("stand-in", "end_turn")
    assert (message.usage.input_tokens, message.usage.output_tokens) == (160, 70)
    (request,) = stand_in.requests(job="rev_1", step="report")
    assert (request.finished, request.disconnected, stand_in.open_requests) == (True, False, 0)
    assert (request.input_tokens, request.output_tokens, request.body["max_tokens"]) == (160, 70, 12_000)
    assert request.ended_at >= request.received_at


def test_scripts_go_by_step_and_job_then_chaos_then_the_normal_reply(stand_in, client):
    stand_in.script("doctor", Reply("first"), Reply("second"))
    stand_in.script("doctor", Reply("yours"), job="rev_2")
    stand_in.chaos = lambda request: Reply("chaos") if request.job == "rev_3" else None
    jobs = ["rev_1", "rev_2", "rev_3", "rev_3", "rev_1"]
    assert [text_of(client, "doctor", job) for job in jobs] == ["first", "yours", "second", "chaos", "OK"]
    stand_in.script("doctor", Reply("forgotten"))
    stand_in.reset()
    assert stand_in.requests() == []
    assert text_of(client, "doctor") == "OK"


def test_stop_reasons_and_counts(stand_in, client):
    whole = text_of(client)
    stand_in.script(
        "structure", Reply.cut_off(0.25), Reply.refusal(), Reply(output_tokens=5000, model="other")
    )
    cut, refused, counted, limited = ask(client), ask(client), ask(client), ask(client, max_tokens=10)
    assert (cut.stop_reason, cut.content[0].text) == ("max_tokens", whole[: round(len(whole) / 4)])
    assert refused.stop_reason == "refusal"
    assert (counted.usage.output_tokens, counted.model) == (5000, "other")
    assert (limited.stop_reason, limited.content[0].text) == ("max_tokens", whole[:25])


def test_http_errors(stand_in, client):
    stand_in.script("structure", Reply.http_error(529, retry_after=3), Reply.spend_limit())
    with pytest.raises(anthropic.APIStatusError) as overloaded:
        ask(client)
    assert (overloaded.value.status_code, overloaded.value.response.headers["retry-after"]) == (529, "3")
    with pytest.raises(anthropic.RateLimitError, match="enforced_spend_limit_reached"):
        ask(client)
    with pytest.raises(anthropic.NotFoundError):
        client.models.list()


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply.dropped(), (httpx2.RemoteProtocolError, anthropic.APIConnectionError)),
        (Reply.empty_stream(), AssertionError),
        (Reply.stream_error(), anthropic.APIStatusError),
    ],
)
def test_broken_streams(stand_in, client, reply, error):
    stand_in.script("structure", reply, reply)
    with pytest.raises(error):
        ask(client)
    with pytest.raises(anthropic.APIError):
        client.messages.create(**arguments())
    request = stand_in.requests()[0]
    assert (request.finished, request.disconnected, stand_in.open_requests) == (False, False, 0)


def test_a_stream_can_end_early_without_an_error(stand_in, client):
    stand_in.script("structure", Reply.ended_early())
    message = ask(client)
    assert message.stop_reason is None
    assert 0 < len(message.content[0].text) < len(text_of(client))


@pytest.mark.parametrize(
    "reply",
    [Reply.no_answer(), Reply.stalled(), Reply.endless(), Reply(hold=threading.Event()), Reply(seconds=600)],
)
def test_a_client_that_gives_up_is_noticed(stand_in, reply):
    async def read(sdk):
        async with await sdk.messages.create(**arguments(), stream=True) as stream:
            async for _ in stream:
                pass

    async def give_up():
        async with anthropic.AsyncAnthropic(api_key="dummy", base_url=stand_in.url) as sdk:
            reading = asyncio.create_task(read(sdk))
            await asyncio.to_thread(until, stand_in.requests)
            done, _ = await asyncio.wait([reading], timeout=0.3)
            assert (done, stand_in.open_requests) == (set(), 1)
            reading.cancel()

    stand_in.script("structure", reply)
    asyncio.run(give_up())
    until(lambda: stand_in.open_requests == 0)
    (request,) = stand_in.requests()
    assert (request.finished, request.disconnected) == (False, True)


def test_a_thousand_streams_can_be_held_and_released(stand_in):
    resource = pytest.importorskip("resource")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    hold = threading.Event()
    stand_in.chaos = lambda _: Reply("word " * 40, hold=hold)
    body = json.dumps(arguments(stream=True))
    head = f"POST /v1/messages HTTP/1.1\r\nhost: a\r\nx-api-key: dummy\r\ncontent-length: {len(body)}\r\n\r\n"

    async def call():
        reader, writer = await asyncio.open_connection(stand_in.host, stand_in.port)
        writer.write((head + body).encode())
        await reader.readuntil(b"message_stop")
        writer.close()

    async def crowd():
        calls = asyncio.gather(*(call() for _ in range(1000)))
        await asyncio.to_thread(until, lambda: sum(r.output_tokens > 0 for r in stand_in.requests()) == 1000)
        assert stand_in.open_requests == 1000
        hold.set()
        await calls

    asyncio.run(crowd())
    assert sum(request.finished for request in stand_in.requests()) == 1000


def test_one_connection_serves_many_requests(client):
    def local_address():
        with client.messages.create(**arguments(), stream=True) as stream:
            address = stream.response.extensions["network_stream"].get_extra_info("client_addr")
            assert stream.response.headers["transfer-encoding"] == "chunked"
            stream.response.read()
            return address

    assert local_address() == local_address() is not None


@pytest.mark.parametrize(
    "change",
    [
        {"system": "Another"},
        {"thinking": {"type": "between_tools"}},
        {"output_config": {"effort": "low"}},
        {"output_config": {"format": {"type": "json_schema", "schema": {"type": "string"}}}},
    ],
)
def test_the_prompt_cache_is_read_until_a_setting_changes(client, change):
    def usage(task, **settings):
        evidence = {"type": "text", "text": "e" * 8000, "cache_control": {"type": "ephemeral"}}
        return ask(client, prompt=[evidence, {"type": "text", "text": task}], **settings).usage

    first, second = usage("task"), usage("new task")
    assert (first.cache_creation_input_tokens, first.cache_read_input_tokens, first.input_tokens) == (
        3200,
        0,
        2,
    )
    assert (second.cache_creation_input_tokens, second.cache_read_input_tokens) == (0, 3200)
    assert usage("task", **change).cache_read_input_tokens == 0


def test_memory_is_bounded(stand_in, client, monkeypatch):
    monkeypatch.setattr(request_log, "MAX_REQUESTS", 3)
    monkeypatch.setattr(request_log, "MAX_BODY_BYTES", 2500)
    stand_in.reset()
    for job in "abcd":
        ask(client, "doctor", job, "x" * 1000)
    stand_in.keep_bodies = False
    ask(client, "doctor", "e")
    assert [(r.job, bool(r.body)) for r in stand_in.requests()] == [("c", True), ("d", True), ("e", False)]
    assert stand_in.requests("e")[0].input_tokens == 5


def test_stopping_cuts_open_streams_and_the_port_can_be_used_again(stand_in, client):
    stand_in.script("structure", Reply.stalled())
    with client.messages.create(**arguments(), stream=True):
        with pytest.raises(OSError, match="in use"):
            StandIn(port=stand_in.port).start()
        stand_in.stop()
    assert (stand_in.open_requests, stand_in.requests()[0].disconnected) == (0, False)
    stand_in.start()
    assert text_of(client, "doctor") == "OK"


def test_it_does_not_load_the_sdk():
    code = "import sys, reviewchain.stand_in; sys.exit('anthropic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(("seconds_per_delta", "deltas_in_a_chunk"), [(0, 5), (0.001, 1)])
def test_deltas_go_in_bursts_or_one_at_a_time(stand_in, seconds_per_delta, deltas_in_a_chunk):
    stand_in.seconds_per_delta = seconds_per_delta
    stand_in.script("report", Reply("x" * 200))
    body = arguments("report", stream=True)
    headers = body.pop("extra_headers") | {"x-api-key": "dummy", "anthropic-version": "2023-06-01"}

    with httpx2.stream("POST", f"{stand_in.url}/v1/messages", json=body, headers=headers) as response:
        counts = [chunk.count(b"text_delta") for chunk in response.iter_raw()]

    assert (sum(counts), max(counts)) == (10, deltas_in_a_chunk)
