import signal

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


def test_no_default_is_tried_in_place_of_a_wrong_address():
    env = {"REDIS_URL": "wrong", "ANTHROPIC_BASE_URL": "wrong", "ANTHROPIC_API_KEY": "dummy"}
    checks = diagnosis("--live", env=env)
    assert (checks["redis"]["status"], checks["live_call"]["status"]) == ("skipped", "skipped")


def test_live_makes_one_tiny_call_with_the_real_schema(api, api_env):
    api.reset()
    api.script("doctor", Reply("{", stop_reason="max_tokens"))
    assert diagnosis("--live", env=api_env)["live_call"]["status"] == "ok"
    [request] = api.requests()
    assert request.body["max_tokens"] <= 32
    assert "overall_rating" in request.body["output_config"]["format"]["schema"]["properties"]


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
