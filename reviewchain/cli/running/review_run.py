"""`reviewchain run`: requests in, a folder for each review out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reviewchain.cli.inputs.requests import RequestFile
from reviewchain.cli.output import emit_json, note, say
from reviewchain.cli.running.outcomes import Outcome, print_outcomes, warnings_of
from reviewchain.cli.running.private_jobs import finish, private_message, shortfall, take_up
from reviewchain.cli.running.state import STATE, run_state
from reviewchain.cli.saved.formats import Formats
from reviewchain.cli.saved.review_files import checked_renderer
from reviewchain.cli.saved.review_folder import ReviewFolder
from reviewchain.local.private_stack import PrivateStack, locked, private_settings
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.review import ReviewResult
from reviewchain.schemas.status import JobStatus
from reviewchain.worker.engine.control import Control
from reviewchain.worker.jobs.review.job import new_review
from reviewchain.worker.store import Transaction

_TO_IMPROVE = "Run it again with --improve to pay for only the missing steps, or with --fresh to start over."


@dataclass(frozen=True)
class RunOptions:
    out: Path
    fresh: bool
    improve: bool
    concurrency: int
    # None for the real API
    stand_in_pace: float | None

    @property
    def stand_in(self) -> bool:
        return self.stand_in_pace is not None


class ReviewRun:
    """The constructor checks the ids, the settings and the templates, and starts nothing."""

    def __init__(self, files: Sequence[RequestFile], options: RunOptions) -> None:
        self._options = options
        self._files = files
        _check_folder_names(self._files, options.out)
        settings = private_settings(calls_api=not options.stand_in)
        self._renderer = checked_renderer(settings)
        self._input_budget = settings.input_budget
        self._stack = PrivateStack(run_state(options.out, stand_in=options.stand_in), settings, note)
        self._folders = {
            file.id: ReviewFolder(options.out, file.id, stand_in=options.stand_in) for file in self._files
        }
        self._outcomes: dict[str, Outcome] = {}
        self._remarks: list[str] = []

    def complete(self) -> list[Outcome]:
        options = self._options
        with locked(options.out / STATE):
            for folder in self._folders.values():
                folder.check_usable(fresh=options.fresh)
            with self._stack as stack:
                self._queue(stack.client.control)
                finish(
                    stack,
                    list(self._folders),
                    concurrency=options.concurrency,
                    stand_in_pace=options.stand_in_pace,
                    on_end=self._deliver,
                )
        return [self._outcomes[file.id] for file in self._files]

    def report(self, outcomes: Sequence[Outcome], *, as_json: bool) -> None:
        if as_json:
            emit_json(outcomes)
        else:
            print_outcomes(outcomes)
            if files := [path for outcome in outcomes for path in outcome.files]:
                say("\n  ".join(["\nFiles", *files]))
        if self._options.stand_in:
            self._remarks.append("The stand-in wrote this, not a model. Nothing was spent.")
        if self._remarks:
            note("\n".join(["", *self._remarks]))

    def _queue(self, control: Control) -> None:
        known = {job.id: job for job in control.store.jobs()}
        if self._options.fresh:
            for job_id in known.keys() & self._folders.keys():
                control.store.change(job_id, _forget)
                del known[job_id]
        changed = [f for f in self._files if f.id in known and known[f.id].content_hash != f.content_hash]
        if changed:
            raise InputError(
                ErrorCode.ID_CONFLICT,
                f"A request has changed since its id was used in {self._options.out}. Add --fresh to review "
                "it again (name only its file: all that are named start over), or give it a new review_id.",
                [f"{file.path}: {file.id}" for file in changed],
            )

        for job in known.values():
            if job.step and job.id not in self._folders:
                note(f"{job.id}: unfinished, and not named this time. Name its file again to go on with it.")
                control.cancel(job.id)
                # This closes the call that its worker left open.
                control.resume(job.id)
        for file in self._files:
            control.submit(new_review(file.request, file.id), file.request)
            if file.id in known:
                take_up(control, known[file.id], improve=self._options.improve)

    def _deliver(self, status: JobStatus) -> None:
        """Files are written as each review ends, so that an interruption costs no finished one."""
        result = self._stack.client.control.store.result(status.id, "review")
        outcome = (
            self._write(status, result) if isinstance(result, ReviewResult) else Outcome.of(status, None)
        )
        if outcome.error:
            outcome.error = outcome.error.model_copy(update={"message": private_message(status)})
        self._outcomes[status.id] = outcome
        if result is None and (path := self._folders[status.id].path).exists():
            self._remarks.append(f"{status.id}: the files in {path} are from an earlier run.")
        if remark := shortfall(self._stack, status, _TO_IMPROVE):
            self._remarks.append(remark)
        elif warnings := warnings_of(outcome):
            self._remarks.append(warnings)

    def _write(self, status: JobStatus, result: ReviewResult) -> Outcome:
        folder = self._folders[status.id]
        job = self._stack.client.control.job(status.id)
        edition = f"{job.created_at} {sorted(job.accepted.items())}"
        request = next(file.request for file in self._files if file.id == status.id)
        formats = Formats(self._renderer, result, prepare_evidence(request, self._input_budget))
        self._remarks += [f"{status.id}: {remark}" for remark in folder.write(formats, request, edition)]
        # The table must not contradict the files that it lists, which may have been corrected.
        outcome = Outcome.of(status, folder.review() or result)
        outcome.files = list(map(str, folder.files()))
        return outcome


def _forget(change: Transaction) -> None:
    change.delete = True


def _check_folder_names(files: Sequence[RequestFile], out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(ErrorCode.MISCONFIGURED, f"--out {out} is a file. Name a folder.")
    ids: dict[str, str] = {}
    for file in files:
        if (other := ids.setdefault(file.id.lower(), file.id)) != file.id:
            message = f"The ids {other} and {file.id} would share a folder on many computers. Change one."
            raise InputError(ErrorCode.ID_CONFLICT, message)
