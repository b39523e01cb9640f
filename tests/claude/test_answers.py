"""Answers that hold a reply, in the forms that servers and gateways give them."""

import json

import pytest

from reviewchain.stand_in import Reply
from reviewchain.stand_in.message import event

TEXT = "Ответ 🚲 on the kerb. " * 9
START = event("message_start", message={"usage": {"input_tokens": 9}})
END = event("message_delta", delta={"stop_reason": "end_turn"}, usage={"output_tokens": 3})
LONG_EVIDENCE = "Riders share the road with lorries, and the footway is narrow. " * 1000


def delta(text):
    return event("content_block_delta", delta={"type": "text_delta", "text": text})


def stream(*events, content_type="text/event-stream"):
    return Reply.raw("".join(events), content_type=content_type)


@pytest.mark.parametrize(
    "quirk", [None, "no_message_stop", "no_event_names", "done_marker", "starts_over", "not_streamed"]
)
def test_a_reply_is_read_whole_however_it_is_delivered(call, stand_in, quirk):
    exchange = call(Reply(TEXT, thinking="a draft", quirk=quirk))

    (request,) = stand_in.requests()
    used = exchange.progress()
    assert (exchange.fault, exchange.text, exchange.stop_reason) == (None, TEXT, "end_turn")
    assert (used.input_tokens, used.output_tokens) == (request.input_tokens, request.output_tokens)
    assert (exchange.request_id, exchange.estimated, exchange.stop_details) == (request.id, False, None)


@pytest.mark.parametrize(
    "reply",
    [
        stream(START, delta("Yes"), END, content_type="application/json"),
        stream(": PROCESSING\n\n", START, delta("Yes"), END, "data: [DONE]\n\n"),
        stream("\ufeff", (START + delta("Yes") + END).replace("\n", "\r\n")),
        stream(START, delta("Yes"), END, event("error", error={"type": "api_error"})),
        stream(START, event("something_new"), delta("Yes"), END, event("message_stop"), delta(" and no")),
        stream(
            "\n \n" + json.dumps({"content": [{"type": "text", "text": "Yes"}], "stop_reason": "end_turn"})
        ),
    ],
)
def test_labels_and_trimmings_do_not_change_a_reply(call, reply):
    exchange = call(reply)

    assert (exchange.fault, exchange.text) == (None, "Yes")


@pytest.mark.parametrize(
    "events",
    [
        (START, delta("Ye"), event("message_stop")),
        (START, delta("Yes"), END, START, delta("Ye")),
        (START, delta("The kerb is "), 'data: {"type": "content_bl\n\n', delta("low"), END),
    ],
)
def test_a_reply_that_may_lack_a_part_is_not_whole(call, events):
    exchange = call(stream(*events))

    assert (exchange.whole, exchange.fault.code) == (False, "api_unavailable")


def test_an_emoji_split_between_deltas_is_joined_and_a_lone_half_can_be_stored(call):
    assert call(stream(START, *map(delta, ("\ud83d", "\udeb2", "\ud83d")), END)).text == "🚲\ufffd"


def test_a_refusal_keeps_its_details(call):
    assert call(Reply.refusal("cyber")).stop_details == {"category": "cyber", "explanation": None}


def test_a_broken_stream_is_charged_at_two_and_a_half_characters_a_token(call):
    exchange = call(stream(START, delta("x" * 1000)))

    assert (exchange.progress().output_tokens, exchange.estimated) == (400, True)


def test_a_stream_that_ignores_max_tokens_is_dropped(call):
    assert "max_tokens" in call(stream(START, delta("x" * 200_000), END)).fault.message


def test_input_that_the_server_does_not_count_is_estimated(call):
    exchange = call(Reply(input_tokens=0), evidence="x" * 990)

    assert (exchange.progress().input_tokens, exchange.estimated) == (400, True)


@pytest.mark.parametrize(
    ("evidence", "counted", "cut"),
    [
        (LONG_EVIDENCE, 4_096, True),
        (LONG_EVIDENCE, None, False),
        (LONG_EVIDENCE, len(LONG_EVIDENCE) // 6, False),
        (LONG_EVIDENCE, 0, False),
        (LONG_EVIDENCE, 1, False),
        (LONG_EVIDENCE[:3_000], 100, False),
        ("Велосипедисты едут по дороге. " * 1000, 7_000, False),
        (("Contents" + "." * 90 + " " * 90 + "4\n") * 1000, 6_000, False),
    ],
    ids=["cut", "claude", "another tokenizer", "no count", "a filler", "short", "russian", "dots and spaces"],
)
def test_a_count_far_below_the_prompt_shows_that_it_was_cut(call, evidence, counted, cut):
    assert call(Reply(input_tokens=counted), evidence=evidence).prompt_cut == cut


def test_cached_tokens_count_as_read(call):
    exchange = call(evidence=LONG_EVIDENCE, options={"shares_evidence": True}, structure_mode="prompt")

    assert exchange.progress().input_tokens < 10
    assert not exchange.prompt_cut
