"""The worker's app, with Celery's time limits 1 s and 2 s behind a call's deadline."""

from reviewchain.tasks import base
from reviewchain.worker.app import app

__all__ = ["app"]

base.SOFT_LIMIT_MARGIN, base.HARD_LIMIT_MARGIN = 1, 2
