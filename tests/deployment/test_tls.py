"""`rediss://` checks the host's name, also on redis-py 5, whose default is not to."""

import subprocess

import pytest
import redis

from reviewchain.local.process import free_port

PROBE = """
import asyncio, sys
from reviewchain import Client
from reviewchain.worker.store.connection import listening_async

async def listen(url):
    async with listening_async(url, "job"):
        pass

for url in sys.argv[1:]:
    with Client(url) as client:
        broker = client.control.app.connection_for_write()
        for use in (
            client.list,
            lambda: asyncio.run(listen(client.control.store.url)),
            lambda: broker.ensure_connection(max_retries=0),
        ):
            try:
                use()
                print("accepted")
            except Exception:
                print("refused")
"""


def test_a_certificate_for_another_name_is_refused(bare_stack, host_python, tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    make = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    )
    subprocess.run([*make.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = {"tls-key-file": key, "tls-cert-file": certificate, "tls-auth-clients": "no", "tls-port": port}
    try:
        for name, value in tls.items():
            bare_stack.redis.config_set(name, str(value))
    except redis.ResponseError:
        pytest.skip("This Redis was built without TLS")
    login = bare_stack.redis_url.removeprefix("redis://").partition("@")[0]
    urls = [
        f"rediss://{login}@{host}:{port}/0?ssl_ca_certs={certificate}" for host in ("localhost", "127.0.0.1")
    ]

    done = bare_stack.run([host_python, "-c", PROBE, *urls], env={"REVIEWCHAIN_BROKER_URL": ""})

    assert done.stdout.splitlines() == ["accepted"] * 3 + ["refused"] * 3, done.stderr
