"""Requests in, a folder for each review out, by way of a private Redis and worker."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from reviewchain.local.following import OnProgress
from reviewchain.local.private_stack import (
    PrivateStack,
    checked_renderer,
    locked,
    private_settings,
    run_state,
)
from reviewchain.schemas.account import Account
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.job import content_hash
from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.review import ReviewResult
from reviewchain.schemas.status import JobStatus
from reviewchain.worker.jobs.review.job import new_review
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Transaction
from reviewchain.workspace.review_files import STATE, Saved
from reviewchain.workspace.review_folder import ReviewFolder


@dataclass(frozen=True)
class RunOptions:
    out: Path
    fresh: bool = False
    improve: bool = False
    concurrency: int = 4
    # Seconds for each of the stand-in's replies; None for the real API
    stand_in_pace: float | None = None

    @property
    def stand_in(self) -> bool:
        return self.stand_in_pace is not None


@dataclass(frozen=True)
class Ended:
    folder: ReviewFolder
    # None if the folder held the finished review, and the state knew nothing of it
    status: JobStatus | None
    # As the folder has it, with any corrections. None if the job failed or was cancelled.
    result: ReviewResult | None = None
    saved: Saved = field(default_factory=Saved)


class ReviewRun:
    """`requests` are by id. The constructor checks ids, settings and templates, and starts nothing.

    `on_remark` is given sentences for the user, such as that a review is being resumed. `accounts`, by id,
    are those of the requests that were gathered from documents.
    """

    def __init__(
        self,
        requests: Mapping[str, ReviewRequest],
        options: RunOptions,
        on_remark: Callable[[str], None] = lambda _: None,
        accounts: Mapping[str, Account | None] | None = None,
        settings: Settings | None = None,
    ) -> None:
        self._requests = requests
        self._options = options
        self._on_remark = on_remark
        _check_folder_names(requests, options.out)
        settings = settings or private_settings(calls_api=not options.stand_in)
        self._renderer = checked_renderer(settings)
        self.stack = PrivateStack(run_state(options.out, stand_in=options.stand_in), settings, on_remark)
        self._folders = {
            id: ReviewFolder(options.out, id, stand_in=options.stand_in, account=(accounts or {}).get(id))
            for id in requests
        }
        self._ended: dict[str, Ended] = {}

    def complete(self, on_progress: OnProgress = lambda _: None) -> list[Ended]:
        """Blocks until every review has ended, and gives them in order. Any one thread may call it."""
        options = self._options
        with locked(options.out / STATE):
            for folder in self._folders.values():
                folder.check_usable(fresh=options.fresh)
            with self.stack as stack:
                ids = self._queue()
                try:
                    stack.finish(
                        ids,
                        on_progress,
                        concurrency=options.concurrency,
                        stand_in_pace=options.stand_in_pace,
                        on_end=self._deliver,
                    )
                finally:
                    if options.fresh and not all(id in self._ended and self._ended[id].result for id in ids):
                        self._on_remark("To go on, leave out --fresh: it would start over, and pay again.")
        return [self._ended[id] for id in self._requests]

    def cancel(self) -> None:
        """From any thread. Unfinished reviews end as cancelled, and a later run goes on with them."""
        self.stack.cancel()

    def _queue(self) -> list[str]:
        """Gives the ids of the reviews that have a job."""
        control = self.stack.client.control
        known = {job.id: job for job in control.store.jobs()}
        if self._options.fresh:
            for id in known.keys() & self._requests.keys():
                if known[id].mode and not self._options.stand_in:
                    # A paid review whose files were never written would otherwise be lost.
                    self._write(id, ReviewRequest.model_validate_json(control.store.request(id)))
                control.store.change(id, _forget)
                del known[id]
        changed = [
            id
            for id, request in self._requests.items()
            if id in known and known[id].content_hash != content_hash(request)
        ]
        if changed:
            raise InputError(
                ErrorCode.ID_CONFLICT,
                f"A request has changed since its id was used in {self._options.out}. Add --fresh to review "
                "it again (name only its file: all that are named start over), or give it a new review_id.",
                changed,
            )
        for id, request in self._requests.items():
            folder = self._folders[id]
            if id not in known and not self._options.fresh and (result := folder.finished(request)):
                self._on_remark(f"{id}: {folder.path} holds the finished review, so no call is made.")
                saved = folder.write_missing(self._renderer, result, request)
                self._ended[id] = Ended(folder, None, result, saved)

        for job in known.values():
            if job.step and job.id not in self._requests:
                self._on_remark(
                    f"{job.id}: unfinished, and not named this time. Name its file again to go on with it."
                )
                self.stack.abandon(job.id)
        ids = [id for id in self._requests if id not in self._ended]
        for id in ids:
            control.submit(new_review(self._requests[id], id), self._requests[id])
            if id in known:
                self.stack.take_up(known[id], improve=self._options.improve)
        return ids

    def _deliver(self, status: JobStatus) -> None:
        """Files are written as each review ends, so that an interruption costs no finished one."""
        folder = self._folders[status.id]
        if saved := self.stack.with_room(lambda: self._write(status.id, self._requests[status.id])):
            self._ended[status.id] = Ended(folder, status, folder.review() or self._result(status.id), saved)
        else:
            self._ended[status.id] = Ended(folder, status)

    def _write(self, id: str, request: ReviewRequest) -> Saved | None:
        job, result = self.stack.client.control.job(id), self._result(id)
        edition = f"{job.created_at} {sorted(job.accepted.items())}"
        return self._folders[id].write(self._renderer, result, request, edition) if result else None

    def _result(self, id: str) -> ReviewResult | None:
        result = self.stack.client.control.store.result(id, "review")
        return result if isinstance(result, ReviewResult) else None


def _forget(change: Transaction) -> None:
    change.delete = True


def _check_folder_names(requests: Mapping[str, ReviewRequest], out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(ErrorCode.MISCONFIGURED, f"--out {out} is a file. Name a folder.")
    ids: dict[str, str] = {}
    for id in requests:
        if (other := ids.setdefault(id.lower(), id)) != id:
            message = f"The ids {other} and {id} would share a folder on many computers. Change one."
            raise InputError(ErrorCode.ID_CONFLICT, message)
