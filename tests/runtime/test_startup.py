"""A worker that could only fail does not start."""

import pytest
from celery import Celery

from reviewchain import SetupError
from reviewchain.worker.runtime.celery_config import celery_config
from reviewchain.worker.runtime.startup import prepare_worker
from reviewchain.worker.settings import load_settings

VERIFYING = "ssl_cert_reqs=required&ssl_check_hostname=true"


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"ANTHROPIC_API_KEY": ""}, "ANTHROPIC_API_KEY"),
        ({"REVIEWCHAIN_STRUCTURE_TIMEOUT": "soon"}, "REVIEWCHAIN_STRUCTURE_TIMEOUT"),
        ({"SSL_CERT_FILE": "/no/such/file.pem"}, "SSL_CERT_FILE"),
    ],
)
def test_the_worker_stops_with_a_plain_message(bare_stack, variables, named):
    stopped = bare_stack.celery("worker", env=variables)

    assert stopped.returncode == 2
    assert named in stopped.stderr
    assert "Traceback" not in stopped.stderr


def test_a_template_that_drops_the_ratings_stops_the_worker(bare_stack, tmp_path):
    (tmp_path / "report.md.j2").write_text("# A report with no ratings\n")

    with pytest.raises(SetupError, match="it drops the rating of Junctions"):
        bare_stack.start_worker(template_dir=tmp_path)


def test_every_bad_setting_is_named_and_none_is_echoed(monkeypatch):
    bad = {
        "REDIS_URL": "http://:hunter2@host",
        "ANTHROPIC_API_KEY": "“hunter2”",
        "REVIEWCHAIN_STRUCTURE_MODE": "magic",
        "REVIEWCHAIN_RETENTION_DAYS": "0",
    }
    for name, value in bad.items():
        monkeypatch.setenv(name, value)

    with pytest.raises(SetupError) as caught:
        load_settings()

    assert {problem.partition(":")[0] for problem in caught.value.problems} == set(bad)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("url", ["redis://h/abc", "redis://h/0?socket_timeout=5", "rediss://h/0?db=1"])
def test_a_redis_url_that_celery_would_stop_at_is_refused(url):
    with pytest.raises(SetupError, match="REDIS_URL"):
        load_settings(redis_url=url)


def test_a_broker_that_clients_do_not_use_is_refused(monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", "amqp://the-hosts-own")

    with pytest.raises(SetupError, match="REVIEWCHAIN_BROKER_URL"):
        prepare_worker(load_settings(api_key="dummy"), "prefork")


def test_the_same_broker_named_for_celery_too_is_still_verified(monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", "rediss://h:1/0")
    settings = load_settings(api_key="dummy", redis_url="rediss://h:1/0")

    prepare_worker(settings, "prefork")

    app = Celery(set_as_current=False, changes=celery_config(settings))
    assert app.conf.broker_url == f"rediss://h:1/0?{VERIFYING}"


@pytest.mark.parametrize("query", ["", "?ssl_cert_reqs=CERT_REQUIRED"])
def test_tls_is_verified_in_a_spelling_that_every_library_reads(query):
    assert load_settings(redis_url=f"rediss://h:1/0{query}").redis_url == f"rediss://h:1/0?{VERIFYING}"


def test_dot_env_is_read_as_windows_saves_it_and_the_environment_wins(monkeypatch, tmp_path):
    (tmp_path / ".env").write_bytes(
        b"\xef\xbb\xbfCLAUDE_MODEL=a\r\nREVIEWCHAIN_TITLE=b\r\nOTHER=c\r\nREDIS_URL=\r\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("REVIEWCHAIN_ENV_FILE")
    monkeypatch.setenv("REVIEWCHAIN_TITLE", "From the environment")

    settings = load_settings()

    assert (settings.model, settings.title) == ("a", "From the environment")


def test_a_library_that_refuses_its_own_setting_does_not_stop_the_worker(bare_stack):
    worker = bare_stack.start_worker(OTEL_PROPAGATORS="no-such-propagator")

    assert worker.running
