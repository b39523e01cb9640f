"""The review, as the engine runs it."""

from typing import ClassVar

from reviewchain.prompts.prompt import Prompt
from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.job import Job, Step
from reviewchain.worker.engine.job_logic import CallSpec, Reply
from reviewchain.worker.engine.limits import Allowance
from reviewchain.worker.jobs.review.drafting import Drafting


class ReviewJob(Drafting):
    calls: ClassVar = {
        "structure": CallSpec(
            Allowance(6_000, min_tokens=4_000, leaves_tokens=6_000, time_share=0.5), Assessment
        ),
        "report": CallSpec(Allowance(12_000)),
        "fallback": CallSpec(Allowance(12_000)),
    }

    @classmethod
    def needs_call(cls, job: Job, step: Step) -> bool:
        # With a structure, its notes serve as prose. And a fallback could never replace a result with one.
        if step == "fallback" and ("structure" in job.run.accepted or "structure" in job.accepted):
            return False
        return super().needs_call(job, step)

    def prompt(self, step: Step) -> Prompt:
        prompts = {"structure": self.structure_prompt, "report": self.report_prompt}
        return prompts.get(step, self.fallback_prompt)()

    def check(self, step: Step, reply: Reply) -> str:
        readers = {"structure": self.read_structure, "report": self.read_report}
        return readers.get(step, self.read_fallback)(reply).model_dump_json()
