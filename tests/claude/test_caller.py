"""The client and its connection."""

import pytest

from reviewchain.local.process import free_port
from reviewchain.schemas.errors import SetupError
from reviewchain.stand_in import Reply
from reviewchain.worker.claude.caller import sdk_client
from reviewchain.worker.settings import load_settings


@pytest.mark.parametrize("ending", ["/v1", "/v1/", "/v1/messages"])
def test_a_base_url_may_include_the_apis_own_path(call, stand_in, ending):
    assert call(own_client=True, base_url=stand_in.url + ending).whole


def test_only_a_connection_that_was_never_made_is_unreachable(call):
    refused = call(own_client=True, base_url=f"http://127.0.0.1:{free_port()}")
    dropped = call(Reply.dropped())

    assert (refused.fault.code, refused.fault.unreachable) == ("api_unavailable", True)
    assert (dropped.fault.code, dropped.fault.unreachable) == ("api_unavailable", False)


def test_custom_headers_are_sent_and_never_shown(call, stand_in):
    headers = "x-api-key: a-gateway-secret\nX-Title: Reviews\n"
    echo = Reply.http_error(400, message="x" * 290 + "a-gateway-secret")

    exchange = call(echo, own_client=True, custom_headers=headers)

    sent = stand_in.requests()[0].headers
    assert (sent["x-api-key"], sent["x-title"]) == ("a-gateway-secret", "Reviews")
    assert exchange.fault.describe("").endswith("x***")


@pytest.mark.parametrize("headers", ["no colon", "x-key: “curly”"])
def test_a_custom_header_that_cannot_be_sent_is_refused_by_name(headers):
    with pytest.raises(SetupError, match="ANTHROPIC_CUSTOM_HEADERS"):
        load_settings(custom_headers=headers)


@pytest.mark.parametrize(
    ("name", "value"),
    [("SSL_CERT_FILE", "/no/such/file.pem"), ("https_proxy", "socks4://me:hunter2@127.0.0.1:1")],
)
def test_a_client_that_cannot_be_built_names_the_variable(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    with pytest.raises(SetupError, match=name) as caught:
        sdk_client(load_settings(api_key="dummy"))
    assert "hunter2" not in str(caught.value)
