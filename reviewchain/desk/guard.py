"""Keeps everyone but the user out: other programs on this machine, and other sites in the user's browser."""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.utils import redirect

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL = "Open the link that `reviewchain desk` printed in its terminal. Each start has a new one.\n"


class Guard:
    """Serves `app` under /<secret>/. A cookie would not do: it goes to every other port of this machine."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self.secret = secrets.token_urlsafe(18)
        # Other users can read a browser's command line, so the link that opens the browser works only once.
        self.entry: str | None = secrets.token_urlsafe(18)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def with_headers(status: str, headers: list[tuple[str, str]], *fault: object) -> object:
            return start_response(status, [*headers, *_HEADERS.items()], *fault)  # type: ignore[arg-type]

        return self._answerer(environ)(environ, with_headers)  # type: ignore[arg-type]

    def _answerer(self, environ: WSGIEnvironment) -> WSGIApplication:
        given, _, rest = environ["PATH_INFO"].removeprefix("/").partition("/")
        if _is_from_the_desk(Request(environ, populate_request=False)):
            if _is(given, self.secret):
                environ.update(SCRIPT_NAME=f"/{self.secret}", PATH_INFO=f"/{rest}")
                return self._app
            if self.entry and _is(given, self.entry):
                self.entry = None
                return redirect(f"/{self.secret}/")
        return Response(_REFUSAL, 403)


def _is_from_the_desk(request: Request) -> bool:
    """Another name that leads here, as in DNS rebinding, is another site."""
    host, port = request.headers.get("Host"), request.environ["SERVER_PORT"]
    return (
        host in (f"{LOOPBACK}:{port}", f"localhost:{port}")
        and request.origin in (None, f"http://{host}")
        and request.headers.get("Sec-Fetch-Site") in (None, "none", "same-origin")
    )


def _is(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
