"""From an article and its replies to a summary: each step's prompt, the check of its reply, the result."""

from datetime import UTC, datetime
from functools import cached_property

from reviewchain.prompts.prompt import Prompt
from reviewchain.prompts.summary import insights_prompt, summary_prompt
from reviewchain.schemas.summary import Summary
from reviewchain.schemas.summary_reply import InsightsReply, SummaryReply
from reviewchain.schemas.summary_request import Source, SummaryRequest
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.schemas.warning import JobWarning
from reviewchain.worker.engine.job_logic import JobLogic, Reply
from reviewchain.worker.jobs.summary.source import prepare_source
from reviewchain.worker.replies import Reading, read_reply

_STAND_IN = JobWarning(code="stand_in", message="The stand-in server wrote this summary, not a model.")


class Summarising(JobLogic):
    def summary_prompt(self) -> Prompt:
        return summary_prompt(self._source)

    def insights_prompt(self) -> Prompt:
        return insights_prompt(self._source, self._first_pass.value)

    def check_summary(self, reply: Reply) -> str:
        read_reply(reply.text, SummaryReply, reply.stop_reason)
        return reply.text

    def check_insights(self, reply: Reply) -> str:
        read_reply(reply.text, InsightsReply, reply.stop_reason)
        return reply.text

    def result(self, seconds: float) -> tuple[Summary, str]:
        # Its text libraries load only when a summary runs.
        from reviewchain.worker.jobs.summary.shaping import build_summary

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
    def _source(self) -> Source:
        return prepare_source(
            SummaryRequest.model_validate_json(self.request_json), self.settings.input_budget
        )
