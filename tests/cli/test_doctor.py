import signal
from urllib.parse import urlsplit

import pytest

from reviewchain.stand_in import Reply
from tests.cli.commands import invoke, invoke_json, started


def diagnosis(*options, env):
    return {check["name"]: check for check in invoke_json("doctor", *options, exit_code=2, env=env)["checks"]}


def test_every_check_is_reported_when_several_fail(bare_stack):
    bare_stack.redis.config_set("appendonly", "no", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
    checks = diagnosis(env={"REDIS_URL": bare_stack.server.url, "REVIEWCHAIN_REPORT_TIMEOUT": "soon"})
    assert {name: check["status"] for name, check in checks.items()} == {
        "settings": "failed",
        "api_key": "failed",
        "templates": "ok",
        "redis": "ok",
        "append_only": "warning",
        "eviction": "failed",
        "workers": "failed",
    }
    assert "redis-secret" not in str(checks)


def test_a_redis_whose_acl_lacks_info_is_only_a_warning(bare_stack):
    bare_stack.redis.execute_command("ACL SETUSER narrow on >word ~* &* +@all -info")
    address = urlsplit(bare_stack.server.url)
    checks = diagnosis(env={"REDIS_URL": f"redis://narrow:word@{address.hostname}:{address.port}/0"})
    assert [checks[name]["status"] for name in ("redis", "append_only")] == ["warning", "skipped"]
    assert "No worker answered" in checks["workers"]["detail"]


def test_no_default_is_tried_in_place_of_a_wrong_address():
    env = {"REDIS_URL": "wrong", "ANTHROPIC_BASE_URL": "wrong", "ANTHROPIC_API_KEY": "dummy"}
    checks = diagnosis("--live", env=env)
    assert (checks["redis"]["status"], checks["live_call"]["status"]) == ("skipped", "skipped")


def test_live_makes_one_tiny_call_with_the_real_schema(api, api_env):
    api.reset()
    api.script("doctor", Reply("{", stop_reason="max_tokens"))
    assert diagnosis("--live", env=api_env)["live_call"]["status"] == "ok"
    request, _with_a_picture = api.requests()
    assert request.body["max_tokens"] <= 32
    assert "overall_rating" in request.body["output_config"]["format"]["schema"]["properties"]


PROMPT_MODE = {"REVIEWCHAIN_STRUCTURE_MODE": "prompt"}
ADVICE = "REVIEWCHAIN_STRUCTURE_MODE=prompt"


@pytest.mark.parametrize(
    ("replies", "env", "status", "words"),
    [
        ([Reply("The connection works.")], {}, "failed", ADVICE),
        ([Reply('{"status": "ok"}')], {}, "failed", ADVICE),
        ([Reply.http_error(400, message="Schema is too complex for compilation.")], {}, "failed", ADVICE),
        ([Reply.http_error(400, message="The compiled grammar is too large")], {}, "failed", ADVICE),
        ([Reply(thinking="Hmm. " * 50)], {"CLAUDE_MODEL": "claude-opus-5-6"}, "ok", "followed the schema"),
        ([Reply("<think>" + "Hmm. " * 50), Reply("<think>Hmm.</think>Hello")], {}, "failed", ADVICE),
        ([Reply.refusal()], {}, "warning", "untried"),
        ([], PROMPT_MODE, "ok", "began JSON"),
        ([Reply("Hello")], PROMPT_MODE, "warning", "did not begin with JSON"),
        ([], {"SSL_CERT_FILE": "/no/such/file.pem"}, "failed", "SSL_CERT_FILE"),
    ],
)
def test_live_says_whether_the_schema_was_followed(api, api_env, replies, env, status, words):
    api.reset()
    api.script("doctor", *replies)
    check = diagnosis("--live", env=api_env | env)["live_call"]
    assert (check["status"], words in check["detail"]) == (status, True), check


def test_live_tries_each_model_in_use(api, api_env):
    api.script("doctor", Reply(), Reply.http_error(404, message="model: claude-hiaku"))
    models = {"REVIEWCHAIN_REPORT_MODEL": "claude-hiaku", "REVIEWCHAIN_FALLBACK_MODEL": "claude-haiku-5-5"}
    checks = diagnosis("--live", env=api_env | models)
    assert [checks[name]["status"] for name in ("live_call", "fallback_model")] == ["ok", "ok"]
    assert "Check REVIEWCHAIN_REPORT_MODEL" in checks["report_model"]["detail"]


def test_a_cap_on_a_model_with_no_price_fails():
    check = diagnosis(env={"REVIEWCHAIN_DAILY_SPEND_USD": "5", "CLAUDE_MODEL": "home-made"})["daily_spend"]

    assert (check["status"], "REVIEWCHAIN_PRICES" in check["detail"]) == ("failed", True)


def test_live_names_a_bad_key_without_showing_it(api, api_env):
    key = api_env["ANTHROPIC_API_KEY"]
    api.script("doctor", Reply.http_error(401, message=f"{key} is no key"))
    report = invoke("doctor", "--live", env=api_env).stdout
    assert "Check ANTHROPIC_API_KEY" in report
    assert key not in report


def test_the_stand_in_command_serves_until_stopped(api_env):
    with started("stand-in", "--port", 0, "--pace", 0) as process:
        url = process.stdout.readline().strip()
        assert diagnosis("--live", env=api_env | {"ANTHROPIC_BASE_URL": url})["live_call"]["status"] == "ok"
        taken = invoke("stand-in", "--port", url.rpartition(":")[2])
        assert taken.exit_code == 2
        assert "cannot listen" in taken.stderr
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == 0


@pytest.mark.parametrize(
    ("reply", "status", "words"),
    [
        (Reply(), "ok", "can see pictures"),
        (Reply.cannot_see(500), "warning", "cannot see pictures, so reviews are made without them"),
        (Reply("Red and blue."), "warning", "cannot see pictures: the server took one"),
        (Reply.http_error(529), "warning", "is not known"),
    ],
)
def test_live_says_whether_the_model_can_see(api, api_env, reply, status, words):
    api.reset()
    api.script("doctor", Reply(), reply)
    check = diagnosis("--live", env=api_env)["pictures"]
    assert (check["status"], words in check["detail"]) == (status, True), check
    assert [each.images for each in api.requests()] == [0, 1]
