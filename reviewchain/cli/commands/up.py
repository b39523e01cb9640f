"""`reviewchain up`."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def up(
    stand_in: Annotated[
        bool, typer.Option("--stand-in", help="Answer with the stand-in instead of Claude. Needs no key.")
    ] = False,
    port: Annotated[int, typer.Option(min=1, max=65535, help="Redis's port, on loopback.")] = 6380,
    flower_port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Flower's port.", show_default="FLOWER_PORT or 5555")
    ] = None,
    data: Annotated[Path, typer.Option(help="The folder for Redis's data and the logs.")] = Path(
        ".reviewchain"
    ),
    concurrency: Annotated[int, typer.Option(min=1, help="How many jobs to work on at once.")] = 8,
) -> None:
    """Run Redis, a worker and Flower in the foreground, until Ctrl-C."""
    import signal
    from contextlib import suppress

    from reviewchain.local.services import running_services

    # SIGINT too, since a shell starts a background command with it ignored.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)

    starting = running_services(
        data, stand_in=stand_in, redis_port=port, flower_port=flower_port, concurrency=concurrency
    )
    with suppress(KeyboardInterrupt), starting as services:
        try:
            _tell(f"Flower:  {services.flower_url}")
            _tell(f"Data:    {services.folder}")
            _tell(f"Replies: {'the stand-in, not Claude' if stand_in else services.model}")
            _tell("Ready. Ctrl-C stops it. In another terminal:")
            print(f"export REDIS_URL={services.redis.url}", flush=True)
            for text in services.follow_worker_log():
                _tell(text, end="")
        except KeyboardInterrupt:
            _tell("Stopping once the calls under way have been saved. Ctrl-C again stops at once.")


def _tell(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
