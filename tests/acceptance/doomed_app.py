"""The worker's app, whose child is killed at a task's start as often as `deaths:TASK` in Redis says."""

import os
import signal

from celery import signals
from celery.concurrency.asynpool import AsynPool
from redis import Redis

from reviewchain.worker.app import app

__all__ = ["app"]

# Celery would take up to 15 s to report each death.
app.conf.worker_lost_wait = 0.1
AsynPool.timers = property(lambda pool: {pool.maintain_pool: 0.1})


@signals.task_prerun.connect
def die(task, **_):
    if Redis.from_url(app.settings.redis_url).decr(f"deaths:{task.name}") >= 0:
        os.kill(os.getpid(), signal.SIGKILL)
