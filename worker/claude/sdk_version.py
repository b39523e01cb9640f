"""The one library of which a worker needs a newer version than a client, which never imports it."""

from importlib.metadata import version

from packaging.version import Version

from reviewchain.schemas.errors import ErrorCode, SetupError

# Our calls are tested from this version on. 1.0 sends the key in another header, and a different schema.
LOWEST_SDK = "2.25"


def require_recent_sdk() -> None:
    installed = version("anthropic")
    if Version(installed) < Version(LOWEST_SDK):
        message = (
            f"A worker needs anthropic {LOWEST_SDK} or later, and this environment has {installed}, which is "
            f"enough only for a client. Run `pip install 'anthropic>={LOWEST_SDK},<3'`, or give the worker "
            "an environment of its own from requirements.lock."
        )
        raise SetupError(ErrorCode.MISCONFIGURED, message)
