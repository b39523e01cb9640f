"""Settings for the commands that do not use REDIS_URL."""

from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.worker.settings import Settings, load_settings


def private_settings(*, calls_api: bool) -> Settings:
    """The user's settings, without those that will not be used: these may even be malformed."""
    api = {} if calls_api else {"api_key": None, "base_url": "http://127.0.0.1:1"}
    settings = load_settings(redis_url="redis://127.0.0.1:1", broker_url=None, result_backend=None, **api)
    if calls_api and not settings.api_key:
        raise SetupError(
            ErrorCode.MISCONFIGURED,
            "ANTHROPIC_API_KEY is not set. Set it in the environment or in .env, "
            "or add --stand-in to try reviewchain with no key and no model.",
        )
    return settings
