"""One JSON object for each log line, ours and Celery's alike."""

import logging
import sys

import structlog
from celery.worker.consumer import consumer

from reviewchain.worker.settings import Settings

# At DEBUG these write request bodies, which hold the evidence.
_TALKATIVE_LIBRARIES = ("anthropic", "httpx2", "httpcore2", "markdown_it")

_MESSAGE_DUMPS = (
    consumer.UNKNOWN_FORMAT,
    consumer.UNKNOWN_TASK_ERROR,
    consumer.INVALID_TASK_ERROR,
    consumer.MESSAGE_DECODE_ERROR,
)


class _RedactingFormatter(structlog.stdlib.ProcessorFormatter):
    settings: Settings

    def format(self, record: logging.LogRecord) -> str:
        return self.settings.redact(super().format(record))


def _without_message_body(record: logging.LogRecord) -> bool:
    """Celery dumps a message that it cannot use, such as a request sent under a misspelt task name."""
    if record.msg in _MESSAGE_DUMPS:
        error = record.exc_info[1] if record.exc_info else None
        cause = f"there is no task {error}" if isinstance(error, KeyError) else "it is not a valid task"
        record.msg, record.args, record.exc_info = f"A message was discarded: {cause}", None, None
    return True


def configure_logging(settings: Settings, celery_level: int | str, logfile: str | None = None) -> None:
    """Our lines follow REVIEWCHAIN_LOG_LEVEL; Celery's follow its `--loglevel`."""
    common: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
    ]
    structlog.configure(
        processors=[*common, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.stdlib.BoundLogger,
        cache_logger_on_first_use=True,
    )
    formatter = _RedactingFormatter(
        foreign_pre_chain=[*common, structlog.stdlib.add_logger_name],
        processors=[
            structlog.stdlib.ProcessorFormatter.remove_processors_meta,
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ],
    )
    formatter.settings = settings
    handler = logging.FileHandler(logfile) if logfile else logging.StreamHandler(sys.stderr)
    handler.setFormatter(formatter)
    logging.basicConfig(handlers=[handler], level=celery_level or logging.WARNING, force=True)
    logging.getLogger(consumer.__name__).addFilter(_without_message_body)
    logging.captureWarnings(True)
    logging.getLogger("reviewchain").setLevel(settings.log_level.upper())
    for name in _TALKATIVE_LIBRARIES:
        logging.getLogger(name).setLevel(logging.WARNING)
