"""Settings, from the environment or `.env`."""

import json
import math
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    SecretStr,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.schemas.review import DEFAULT_PROSE_WORDS, DEFAULT_RESPONSE_CHARACTERS, DEFAULT_TITLE
from reviewchain.worker.models import EFFORTS_THAT_THINK, SLOWEST_SPEED, always_thinks

PREFIX = "REVIEWCHAIN_"
REDIS_FIELDS = ("redis_url", "broker_url", "result_backend")
NO_API_KEY = "ANTHROPIC_API_KEY is not set. Set it in the environment or in .env"
PRICES_EXAMPLE = '{"my-model": {"input": 0.3, "output": 1.2}}'
_TLS_OPTIONS = ("ssl_cert_reqs", "ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_check_hostname")


def _url_of(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        try:
            parts = urlsplit(url)
            usable = parts.scheme in schemes and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            forms = " or ".join(f"{scheme}://host:port" for scheme in schemes)
            raise ValueError(f"must have the form {forms}, with any password percent-encoded")
        return url

    return AfterValidator(check)


def _read_alike_by_every_library(url: str) -> str:
    """redis-py passes over what Celery's broker stops at, so a job would be stored and never queued."""
    parts = urlsplit(url)
    if not re.fullmatch(r"/?[0-9]*", parts.path):
        raise ValueError("must end in a database's number, such as /0")
    options = dict(parse_qsl(parts.query))
    if options and (parts.scheme != "rediss" or not options.keys() <= set(_TLS_OPTIONS)):
        raise ValueError(f"takes no options after the ?, except with rediss://: {', '.join(_TLS_OPTIONS)}")
    return url


def verifying_tls(url: str) -> str:
    """Left to themselves, Celery's backend refuses a bare `rediss://` and its broker verifies nothing."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    query = dict(parse_qsl(parts.query))
    query["ssl_cert_reqs"] = query.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    # redis-py 5 would otherwise accept a certificate that is for another host.
    query.setdefault("ssl_check_hostname", "false" if query["ssl_cert_reqs"] == "none" else "true")
    return parts._replace(query=urlencode(query)).geturl()


def _fit_for_a_header(key: SecretStr) -> SecretStr:
    value = key.get_secret_value().strip()
    if not (value.isascii() and value.isprintable()):
        raise ValueError("holds a character that no API key has; copy the key again")
    return SecretStr(value)


def _header_lines(lines: SecretStr) -> SecretStr:
    for line in filter(str.strip, lines.get_secret_value().splitlines()):
        if not re.fullmatch(r"\s*[\w-]+ *:[ -~\t]*", line, re.ASCII):
            raise ValueError("must have one `Name: value` on each line, in ASCII")
    return lines


_Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Prices(BaseModel, extra="forbid"):
    """Dollars for a million tokens. Cached tokens cost as much as other input, unless they have a price."""

    input: _Dollars
    output: _Dollars
    cache_read: _Dollars | None = None
    cache_write: _Dollars | None = None


def _prices_by_model(given: object) -> dict[str, Prices]:
    try:
        return TypeAdapter(dict[str, Prices]).validate_python(
            json.loads(given) if isinstance(given, str) else given
        )
    except ValueError:
        raise ValueError(f"must be JSON, in dollars for a million tokens: {PRICES_EXAMPLE}") from None


_Lower = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
RedisUrl = Annotated[
    str,
    _url_of("redis", "rediss"),
    AfterValidator(_read_alike_by_every_library),
    AfterValidator(verifying_tls),
]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        env_file_encoding="utf-8-sig",
        extra="ignore",
        frozen=True,
        str_strip_whitespace=True,
    )

    redis_url: RedisUrl = Field("redis://localhost:6379/0", alias="REDIS_URL", repr=False)
    broker_url: RedisUrl | None = Field(None, repr=False)
    result_backend: RedisUrl | None = Field(None, repr=False)

    api_key: Annotated[SecretStr, AfterValidator(_fit_for_a_header)] | None = Field(
        None, alias="ANTHROPIC_API_KEY"
    )
    base_url: Annotated[str, _url_of("https", "http")] = Field(
        "https://api.anthropic.com", alias="ANTHROPIC_BASE_URL", repr=False
    )
    custom_headers: Annotated[SecretStr, AfterValidator(_header_lines)] | None = Field(
        None, alias="ANTHROPIC_CUSTOM_HEADERS"
    )
    model: str = Field("claude-sonnet-5-5", alias="CLAUDE_MODEL")
    report_model: str | None = None
    fallback_model: str | None = None
    thinking: Annotated[Literal["off", "adaptive"], _Lower] = "off"
    effort: Annotated[Literal["low", "medium", "high", "xhigh", "max"], _Lower] | None = None
    thinking_tokens: int = Field(16_000, ge=0)
    structure_mode: Annotated[Literal["native", "prompt"], _Lower] = "native"

    structure_timeout: Positive = 120
    report_timeout: Positive = 180
    fallback_timeout: Positive = 240
    time_budget: Positive = Field(480, ge=60)
    output_budget: int = Field(16_000, ge=10_000)
    input_budget: int = Field(150_000, ge=1_000)
    max_corrections: int = Field(1, ge=0)
    backoff_seconds: Positive = 2
    hold_minutes: float = Field(60, ge=0, allow_inf_nan=False)
    hold_on_refused_key: bool = True
    daily_spend_usd: Positive | None = None
    prices: Annotated[dict[str, Prices], NoDecode, BeforeValidator(_prices_by_model)] = {}

    lease_seconds: Positive = Field(20, ge=1)
    retention_days: Positive | None = None

    template_dir: Path | None = None
    title: str = DEFAULT_TITLE
    group: str | None = None
    signature: str | None = None
    response_characters: int = Field(DEFAULT_RESPONSE_CHARACTERS, ge=500)
    prose_words: int = Field(DEFAULT_PROSE_WORDS, ge=40, le=600)
    policy_dir: Path | None = None
    summary_two_pass: bool = Field(False, alias="SUMMARY_TWO_PASS_ENABLED")
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _Lower] = "info"

    @model_validator(mode="after")
    def _give_time_to_think(self) -> Self:
        """Unless the user has set them, a call that thinks has time to write the run's whole budget."""
        seconds = 60 * math.ceil((self.output_budget + self.thinking_tokens) / SLOWEST_SPEED / 60)
        thinks = {
            "structure_timeout": self.will_think(None, judges=True),
            "report_timeout": self.will_think(self.report_model),
            "fallback_timeout": self.will_think(self.fallback_model),
        }
        longer = {name: seconds for name, thinking in thinks.items() if thinking}
        if longer:
            # As without thinking: two tries at the structure, and as long again for the prose.
            longer["time_budget"] = 4 * seconds
        for name in longer.keys() - self.model_fields_set:
            vars(self)[name] = max(longer[name], getattr(self, name))
        return self

    def will_think(self, model: str | None, *, judges: bool = False) -> bool:
        """Of a call to `model`, or to CLAUDE_MODEL. Only the call that `judges` is asked to think."""
        asked = self.thinking == "adaptive" or self.effort in EFFORTS_THAT_THINK
        return (judges and asked) or always_thinks(model or self.model)

    @property
    def hold_seconds(self) -> float:
        return self.hold_minutes * 60

    @property
    def longest_timeout(self) -> float:
        return max(self.structure_timeout, self.report_timeout, self.fallback_timeout)

    def extra_headers(self) -> dict[str, str]:
        lines = self.custom_headers.get_secret_value().splitlines() if self.custom_headers else []
        pairs = (line.partition(":") for line in lines if line.strip())
        return {name.strip(): value.strip() for name, _, value in pairs}

    def redact(self, text: str) -> str:
        """`text` without the API key, a custom header's value or the password of any of our URLs."""
        for value in self.extra_headers().values():
            text = _hide(text, value.removeprefix("Bearer "))
        urls = (self.redis_url, self.broker_url, self.result_backend, self.base_url)
        for password in filter(None, (urlsplit(url).password for url in urls if url)):
            for form in (password, unquote(password)):
                text = _hide(text, form)
        return _hide(text, self.api_key.get_secret_value()) if self.api_key else text


def _hide(text: str, secret: str) -> str:
    # A short secret such as "test" is also an ordinary word, so it is hidden only inside a URL.
    return text.replace(secret, "***") if len(secret) >= 8 else text.replace(f":{secret}@", ":***@")


def variable_name(field: str) -> str:
    """The environment variable behind a field of `Settings`."""
    known = Settings.model_fields.get(field)
    return field if known is None else known.alias or PREFIX + field.upper()


class WrongSettings(SetupError):
    # The fields of `Settings` whose values were refused
    fields: frozenset[str] = frozenset()


def env_file() -> Path | None:
    name = os.environ.get(f"{PREFIX}ENV_FILE", ".env")
    return Path(name) if name else None


def load_settings(**overrides: Any) -> Settings:
    """Read the settings; `overrides` are by field name. Raises `SetupError` naming each bad one."""
    values = {Settings.model_fields[name].alias or name: value for name, value in overrides.items()}
    try:
        return Settings(_env_file=env_file(), **values)
    except UnicodeDecodeError:
        raise SetupError(ErrorCode.MISCONFIGURED, f"{env_file()} is not UTF-8. Save it as UTF-8.") from None
    except ValidationError as error:
        # Pydantic's own text would echo the value, which may be a secret.
        problems = [
            f"{variable_name(str(problem['loc'][0]))}: {problem['msg'].removeprefix('Value error, ')}"
            for problem in error.errors()
        ]
        message = "A setting is wrong. Correct it in the environment or in .env:"
        wrong = WrongSettings(ErrorCode.MISCONFIGURED, message, problems)
        named = {variable_name(str(problem["loc"][0])) for problem in error.errors()}
        wrong.fields = frozenset(field for field in Settings.model_fields if variable_name(field) in named)
        raise wrong from None
