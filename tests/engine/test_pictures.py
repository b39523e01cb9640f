"""Pictures from a request to the wire, and a server that will not take them."""

import base64
import json
import threading
import time
import tracemalloc

import pytest
from structlog.testing import capture_logs

from reviewchain.stand_in import Reply, placeholder
from tests.acceptance.stack import example_request, new_id
from tests.schemas.test_pictures import image, picture

PLAN = picture(image(size=(280, 140)))
SEEN = json.dumps(placeholder.STRUCTURE | {"summary": "The plan shows a gate across the path [p1]."})


def submit(clocked, *pictures):
    request = example_request(new_id())
    return clocked.client.submit(
        request | {"evidence": request["evidence"][:3], "pictures": list(pictures or [PLAN])}
    )


def finish(clocked, review_id):
    clocked.run_for(3600)
    result = clocked.client.result(review_id)
    calls = [(each.step, each.images) for each in clocked.stand_in.requests(review_id)]
    return result, calls, {each.code: each.message for each in result.metadata.generation.warnings}


def blocks(request):
    return request.body["messages"][0]["content"]


def test_only_the_structure_call_sees_them_and_they_are_stored_once(clocked):
    clocked = clocked()
    clocked.stand_in.script("structure", Reply(SEEN))
    review_id = submit(clocked)
    with capture_logs() as logs:
        result, calls, warnings = finish(clocked, review_id)

    assert calls == [("structure", 1), ("report", 0)]
    structure, report = clocked.stand_in.requests(review_id)
    label, shown, *_ = blocks(structure)
    assert label["text"] == "[p1] Site plan | file: plans.pdf | page 2"
    assert shown["source"] == {"type": "base64", "media_type": "image/png", "data": PLAN["data"]}
    assert label["text"] in blocks(report)[0]["text"]
    assert "pictures_not_seen" not in warnings
    (source,) = (each for each in result.review.sources if (each.kind, each.where) == ("picture", "summary"))
    assert (source.picture, source.text, source.source_file, source.pages) == (
        1,
        "Site plan",
        "plans.pdf",
        "2",
    )

    def holders():
        read = {"string": "GET", "hash": "HGETALL"}
        values = {
            key: clocked.redis.execute_command(read[kind], key)
            if (kind := clocked.redis.type(key)) in read
            else kind == "list" and clocked.redis.lrange(key, 0, -1)
            for key in clocked.redis.scan_iter()
        }
        return [key for key, value in values.items() if PLAN["data"][100:140] in str(value)]

    assert holders() == [f"reviewchain:request:{review_id}"]
    assert PLAN["data"][100:140] not in str(logs)
    clocked.client.delete(review_id)
    assert holders() == []


@pytest.mark.parametrize(
    "refusal",
    [
        *map(Reply.cannot_see, (400, 404, 500)),
        Reply.http_error(500, message="this model is missing data required for image input"),
        Reply.http_error(400, message=f"Bad part: {PLAN['data']}"),
        Reply.raw("<html>Too large</html>", status=413, content_type="text/html"),
        Reply.http_error(307, headers={"location": "/v1/messages"}),
    ],
)
def test_a_model_that_cannot_see_still_gives_a_review(clocked, refusal):
    clocked = clocked()
    clocked.stand_in.chaos = lambda request: (
        refusal if request.images else Reply(SEEN) if request.step == "structure" else None
    )
    ids = [submit(clocked) for _ in range(3 if refusal.status == 500 else 1)]
    with capture_logs() as logs:
        result, calls, warnings = finish(clocked, ids[0])

    assert calls == [("structure", 1), ("structure", 0), ("report", 0)]
    assert result.metadata.generation.mode == "two_phase"
    assert "hold_began" not in [each["event"] for each in logs]
    assert f"answered {refusal.status}" in warnings["pictures_not_seen"]
    assert PLAN["data"][:20] not in f"{logs}{warnings}"
    assert "did not see some or all of the drawings" in result.review.full_markdown
    for request in clocked.stand_in.requests(ids[0])[1:]:
        assert "could not be shown to you" in blocks(request)[0]["text"]
    # It named a picture that it was not shown.
    assert [each.kind for each in result.review.sources if each.where == "summary"] == ["unknown"]


def test_a_server_that_only_ever_answers_500_to_pictures(clocked):
    clocked = clocked()
    clocked.stand_in.chaos = lambda request: Reply.http_error(500) if request.images else None
    result, calls, warnings = finish(clocked, submit(clocked))
    assert calls == [("structure", 1), ("structure", 1), ("structure", 0), ("report", 0)]
    assert (result.metadata.generation.mode, "pictures_not_seen" in warnings) == ("two_phase", True)


@pytest.mark.parametrize(("status", "failures"), [(500, 1), (500, 5), (503, 2), (529, 2)])
def test_an_outage_does_not_cost_a_review_its_pictures(clocked, status, failures):
    clocked = clocked()
    clocked.stand_in.script("structure", *[Reply.http_error(status)] * failures)
    _, calls, warnings = finish(clocked, submit(clocked))
    assert calls[-2:] == [("structure", 1), ("report", 0)]
    assert "pictures_not_seen" not in warnings


@pytest.mark.parametrize(
    ("script", "sees"),
    [([Reply.refusal()], 1), ([Reply.http_error(400)] * 2, 1), ([Reply.cannot_see(), Reply.refusal()], 0)],
)
def test_the_fallback_sees_them_unless_the_model_cannot(clocked, script, sees):
    clocked = clocked()
    clocked.stand_in.script("structure", *script)
    _, calls, warnings = finish(clocked, submit(clocked))
    assert calls[len(script) :] == [("fallback", sees)]
    assert ("pictures_not_seen" in warnings) == (not sees)


def test_pictures_count_in_the_input_budget(clocked):
    clocked = clocked(input_budget=8_000)
    sheet = picture(image("JPEG", size=(1400, 1400)))
    _, calls, warnings = finish(clocked, submit(clocked, sheet, sheet, sheet | {"title": "Roof"}))
    assert calls[0] == ("structure", 2)
    assert warnings["pictures_not_seen"].endswith('did not see: "Roof".')


@pytest.mark.parametrize("waiting", ["for the answer", "in the stream"])
def test_a_worker_does_not_keep_them_while_a_call_is_open(clocked, waiting):
    clocked, hold = clocked(), threading.Event()
    clocked.stand_in.keep_bodies = False
    clocked.stand_in.script("structure", Reply(hold=hold) if "stream" in waiting else Reply.no_answer())
    large = picture(image(size=(2000, 2000), compress_level=0))
    review_id = submit(clocked, large)
    call = threading.Thread(target=clocked.step, args=[review_id])

    def held():
        traces = tracemalloc.take_snapshot().traces
        return sum(
            each.size for each in traces if each.size >= 60_000 and "tornado" not in str(each.traceback)
        )

    tracemalloc.start()
    try:
        call.start()
        deadline = time.monotonic() + 20
        while not (clocked.stand_in.open_requests and held() < 2_000_000) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert clocked.stand_in.open_requests
        assert held() < len(base64.b64decode(large["data"])) / 2
    finally:
        tracemalloc.stop()
        hold.set()
        clocked.client.cancel(review_id)
        call.join()
