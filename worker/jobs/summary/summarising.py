"""From an article and its replies to a summary: each step's prompt, the check of its reply, the result."""

from datetime import UTC, datetime
from functools import cached_property

from reviewchain.prompts.prompt import Prompt
from reviewchain.prompts.summary import insights_prompt, summary_prompt
from reviewchain.schemas.errors import UsableReply
from reviewchain.schemas.summary import MAX_CHARACTERS, Summary
from reviewchain.schemas.summary_reply import InsightsReply, SummaryReply
from reviewchain.schemas.summary_request import Article, SummaryRequest
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.schemas.warning import JobWarning
from reviewchain.summary.language import LANGUAGE_NAMES, in_another_language
from reviewchain.summary.source import prepare_source
from reviewchain.worker.engine.job_logic import JobLogic, ReplyText
from reviewchain.worker.replies import Reading, read_reply

_STAND_IN = JobWarning(code="stand_in", message="The stand-in server wrote this summary, not a model.")


class Summarising(JobLogic):
    def summary_prompt(self) -> Prompt:
        return summary_prompt(self._source)

    def insights_prompt(self) -> Prompt:
        return insights_prompt(self._source, self._first_pass.value)

    def check_summary(self, reply: ReplyText) -> str:
        summary = read_reply(reply.text, SummaryReply, reply.stop_reason).value
        problems = self._language_problems(summary)
        if (length := len(summary.tldr)) > (limit := MAX_CHARACTERS["tldr"]):
            problems.append(f"tldr: has {length} characters; make the same point in at most {limit}")
        if problems:
            raise UsableReply(reply.text, problems)
        return reply.text

    def check_insights(self, reply: ReplyText) -> str:
        problems = self._language_problems(read_reply(reply.text, InsightsReply, reply.stop_reason).value)
        # A wrong language or length gets one correction in a run, not one in each pass.
        if problems and self.job.best_usable_attempt("summary") is None:
            raise UsableReply(reply.text, problems)
        return reply.text

    def _language_problems(self, reply: SummaryReply | InsightsReply) -> list[str]:
        name = LANGUAGE_NAMES[self._source.language]
        return [
            f"{field}: is in the wrong language; write it, and all else but the quotes, in {name}"
            for field in in_another_language(reply, self._source.language)
        ]

    def result(self, seconds: float) -> tuple[Summary, str]:
        # Imported here, so that a worker that only reviews does not load the text libraries.
        from reviewchain.summary.shaping import build_summary

        insights = read_reply(self.saved["insights"], InsightsReply) if "insights" in self.saved else None
        warnings = [
            *self.run_warnings(),
            *self._first_pass.warnings,
            *(insights.warnings if insights else []),
        ]
        if self.model() == STAND_IN_MODEL:
            warnings.insert(0, _STAND_IN)
        summary = build_summary(
            self._first_pass.value,
            self._source,
            summary_id=self.job.id,
            created_at=datetime.fromtimestamp(self.job.created_at, UTC),
            insights=insights.value if insights else None,
            warnings=warnings,
        )
        return summary, "two_pass" if insights else "one_pass"

    @cached_property
    def _first_pass(self) -> Reading[SummaryReply]:
        return read_reply(self.saved["summary"], SummaryReply)

    @cached_property
    def _source(self) -> Article:
        return prepare_source(
            SummaryRequest.model_validate_json(self.request_json), self.settings.input_budget
        )
