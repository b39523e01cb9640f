"""A wrong language or a long `tldr` costs one correction at most, and never the summary."""

import json

import pytest

from reviewchain.stand_in import Reply
from tests.summary.samples import ARTICLE, REQUIRED, SPANISH, codes

LONG_TLDR = "After years of argument the council has decided not to open the lane"
GOOD, FOREIGN, LONG = (
    Reply(json.dumps(reply)) for reply in (REQUIRED, SPANISH, REQUIRED | {"tldr": LONG_TLDR})
)
JUNK = Reply('{"junk": 1}')
FOREIGN_INSIGHTS = Reply(json.dumps({"topic_overview": SPANISH["summary_1000"]}))


def summarise(stack, job_id, replies, insights=(), **options):
    """The summary, its warnings after the stand-in's own, and the number of calls of each step."""
    stack.stand_in.script("summary", *replies, job=job_id)
    if insights:
        stack.stand_in.script("insights", *insights, job=job_id)
    stack.client.submit_summary(ARTICLE, summary_id=job_id, two_pass=bool(insights), **options)
    status = stack.wait(job_id)
    assert (status.status, status.degraded) == ("completed", False)
    summary = stack.client.result(job_id)
    return summary, codes(summary)[1:], stack.requests(job_id)


@pytest.mark.parametrize(
    ("first", "asked"), [(FOREIGN, "quotes, in English"), (LONG, "same point in at most 50")]
)
def test_the_correction_says_what_is_wrong_and_its_reply_is_used(stack, review_id, first, asked):
    summary, warnings, calls = summarise(stack, review_id, [first, GOOD])

    assert (summary.tldr, warnings, calls) == (REQUIRED["tldr"], [], {"summary": 2})
    assert asked in json.dumps(stack.stand_in.requests(review_id)[-1].body)


@pytest.mark.parametrize(
    ("replies", "warning"),
    [
        ([FOREIGN, FOREIGN], "wrong_language"),
        ([FOREIGN, JUNK], "wrong_language"),
        ([JUNK, FOREIGN], "wrong_language"),
        ([LONG, LONG], "text_shortened"),
        ([LONG, FOREIGN], "text_shortened"),
        ([LONG, Reply.http_error(400)], "text_shortened"),
        ([LONG, Reply("{", stop_reason="max_tokens")], "text_shortened"),
    ],
)
def test_the_better_reply_is_kept_if_the_correction_fails(stack, review_id, replies, warning):
    assert summarise(stack, review_id, replies)[1:] == ([warning], {"summary": 2})


def test_an_english_reply_is_wrong_when_russian_was_asked_for(stack, review_id):
    assert summarise(stack, review_id, [GOOD, GOOD], language="ru")[1:] == (
        ["wrong_language"],
        {"summary": 2},
    )


def test_with_no_room_for_a_correction_the_reply_is_kept_and_the_insights_follow(stack, review_id):
    costly = Reply(LONG.text, output_tokens=9_000)

    summary, warnings, calls = summarise(stack, review_id, [costly], [Reply()])

    assert (warnings, calls) == (["text_shortened"], {"summary": 1, "insights": 1})
    assert summary.insights.topic_overview


@pytest.mark.parametrize(
    ("replies", "insights", "calls"),
    [
        ([GOOD], [FOREIGN_INSIGHTS, JUNK], {"summary": 1, "insights": 2}),
        ([FOREIGN, GOOD], [FOREIGN_INSIGHTS], {"summary": 2, "insights": 1}),
    ],
)
def test_the_two_passes_share_the_one_correction(stack, review_id, replies, insights, calls):
    summary, *outcome = summarise(stack, review_id, replies, insights)

    assert outcome == [["wrong_language"], calls]
    assert summary.warnings[-1].message == "insights.topic_overview: not written in English."


@pytest.mark.own_stack(max_corrections=0)
def test_with_corrections_off_the_first_reply_is_kept(stack, review_id):
    assert summarise(stack, review_id, [FOREIGN])[1:] == (["wrong_language"], {"summary": 1})


@pytest.mark.own_stack(max_corrections=3)
def test_more_corrections_are_not_spent_on_a_usable_reply(stack, review_id):
    assert summarise(stack, review_id, [LONG, JUNK])[1:] == (["text_shortened"], {"summary": 2})
