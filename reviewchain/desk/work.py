"""Reading a draft's documents, and running its review, in the background. Closing a tab stops neither."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from reviewchain.desk.drafts import Draft, Form
from reviewchain.documents.gathering import gather_files
from reviewchain.documents.loading import Progress
from reviewchain.documents.options import GatherOptions
from reviewchain.local.following import private_message
from reviewchain.local.review_run import ReviewRun, RunOptions
from reviewchain.schemas.errors import ErrorCode, ReviewchainError
from reviewchain.schemas.job import content_hash, id_from
from reviewchain.schemas.status import JobStatus
from reviewchain.worker.settings import Settings
from reviewchain.writing import unusable

_CANCELLED = "You cancelled this review."
_MADE_ELSEWHERE = (
    "This review's saved replies are not in this folder, so its missing steps cannot be tried here. "
    "Open the desk on the folder where it was made, or correct it as it is."
)


@dataclass
class Task:
    """What a page shows of work under way."""

    kind: Literal["reading", "reviewing"]
    has_begun: bool = False
    reading: Progress | None = None
    job: JobStatus | None = None
    remarks: list[str] = field(default_factory=list)
    cancelled: threading.Event = field(default_factory=threading.Event)


class Work:
    def __init__(self) -> None:
        # One review at a time, since a folder has one private Redis. Its processes end with their thread.
        self._threads = {"reading": ThreadPoolExecutor(1), "reviewing": ThreadPoolExecutor(1)}
        self._tasks: dict[str, Task] = {}
        self._changed = threading.Condition()

    def task(self, draft: Draft) -> Task | None:
        return self._tasks.get(draft.id)

    def read(self, draft: Draft, wanted: Form, prepare: Callable[[], tuple[Path, GatherOptions]]) -> None:
        """The draft takes the choices of `wanted` only if they can be met. Otherwise its last plan stands."""

        def work(task: Task) -> None:
            def show(progress: Progress) -> None:
                if task.cancelled.is_set():
                    raise CancelledError
                task.reading = progress

            folder, options = prepare()
            gathered = gather_files([folder], options, show)
            with draft.changing() as form:
                # Should the desk stop here, the new request must not pass for the last plan's.
                form.stage, form.choices, form.earlier = "details", wanted.choices, wanted.earlier
            draft.keep_plan(gathered.request, gathered.account)
            with draft.changing() as form:
                form.stage, form.review_id = "planned", id_from(content_hash(gathered.request))

        self._begin(draft, Task("reading"), work)

    def review(self, draft: Draft, options: RunOptions, settings: Settings) -> None:
        def work(task: Task) -> None:
            def show(jobs: list[JobStatus]) -> None:
                if task.job is None:
                    # Remarks about starting are for a terminal. Later ones are news, such as a full disk.
                    task.remarks.clear()
                task.job = jobs[0]
                if task.cancelled.is_set():
                    run.cancel()

            id = draft.form().review_id
            run = ReviewRun(
                {id: draft.request()}, options, task.remarks.append, {id: draft.account()}, settings
            )
            [ended] = run.complete(show)
            with draft.changing() as form:
                if options.improve and not ended.status:
                    form.stage, form.problem = "planned", _MADE_ELSEWHERE
                elif ended.result:
                    form.stage = "done"
                elif ended.status:
                    was_cancelled = ended.status.status == "cancelled"
                    form.problem = _CANCELLED if was_cancelled else private_message(ended.status)
                    codes = [each.code for each in ended.status.failures.values()]
                    form.needs_key = ErrorCode.AUTHENTICATION_FAILED in codes

        self._begin(draft, Task("reviewing"), work)

    def is_reviewing(self) -> bool:
        return any(task.kind == "reviewing" and task.has_begun for task in list(self._tasks.values()))

    def finish_review(self) -> None:
        """Waits for the review that has begun, and begins no other work."""
        for task in list(self._tasks.values()):
            if not (task.kind == "reviewing" and task.has_begun):
                task.cancelled.set()
        with self._changed:
            self._changed.wait_for(lambda: not self.is_reviewing())

    def close(self) -> None:
        for task in list(self._tasks.values()):
            task.cancelled.set()
        for thread in self._threads.values():
            thread.shutdown()

    def _begin(self, draft: Draft, task: Task, work: Callable[[Task], None]) -> None:
        """Does nothing if the draft is busy, so that a second click pays for nothing."""
        with self._changed:
            if draft.id not in self._tasks:
                with draft.changing() as form:
                    form.problem, form.needs_key = "", False
                    if task.kind == "reviewing":
                        form.stage = "started"
                self._tasks[draft.id] = task
                self._threads[task.kind].submit(self._carry_out, draft, task, work)

    def _carry_out(self, draft: Draft, task: Task, work: Callable[[Task], None]) -> None:
        problem = ""
        try:
            if not task.cancelled.is_set():
                task.has_begun = True
                work(task)
        except CancelledError:
            pass
        except (ReviewchainError, OSError) as error:
            problem = str(unusable(error) if isinstance(error, OSError) else error)
        except Exception as error:
            logging.getLogger(__name__).exception("The desk's work failed")
            problem = (
                f"A fault in reviewchain stopped this ({type(error).__name__}). The terminal has the details."
            )
        # The user knows the folder as what they dropped, and not by its place on disk.
        problem = problem.replace(str(draft.documents.path), "your files").replace(f"{draft.path}/", "")
        with suppress(ReviewchainError), draft.changing() as form:
            form.problem = problem or form.problem
        with self._changed:
            del self._tasks[draft.id]
            self._changed.notify_all()
