"""Lets pytest-celery's fixtures drive local processes in place of Docker containers."""

import os
import signal as signals

from pytest_celery import CeleryTestContainer


class ProcessContainer(CeleryTestContainer):
    def __init__(self, process, url=None):
        self.process = process
        self._url = url

    @property
    def name(self):
        return self.process.name

    @property
    def status(self):
        return "running" if self.process.running else "exited"

    @property
    def celeryconfig(self):
        return {"url": self._url, "host_url": self._url}

    def ready(self):
        return self.process.running

    def logs(self):
        return self.process.output()

    def reload(self):
        """Nothing is cached."""

    def kill(self, signal="SIGKILL"):
        if signal == "SIGKILL":
            self.process.kill()
        else:
            os.kill(self.process.pid, signals.Signals[signal])
