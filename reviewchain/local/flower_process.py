"""`celery flower` as a child process."""

import re
from collections.abc import Mapping
from pathlib import Path

from reviewchain.local.process import Process
from reviewchain.local.worker_process import CELERY, child_environment

_BANNER = re.compile(r"Visit me (?:at|via) (.+)\n")


class FlowerProcess(Process):
    def __init__(self, redis_url: str, log: Path, variables: Mapping[str, str]) -> None:
        # Its banner says when it is listening, and where.
        command = [word for word in CELERY if word != "--quiet"]
        super().__init__("Flower", [*command, "flower"], log, child_environment(redis_url, variables))

    def wait_ready(self) -> str:
        """Returns its URL."""
        self.wait_until(lambda: bool(_BANNER.search(self.output())))
        return str(_BANNER.findall(self.output())[0])
