"""A job of two steps that the engine has never heard of: a rhyme, then its title."""

from celery import chain
from pydantic import BaseModel

from reviewchain.prompts.prompt import Prompt
from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.job import Job, content_hash
from reviewchain.tasks.base import chain_of, step
from reviewchain.tasks.review import persist_task
from reviewchain.worker.engine.job_logic import JobLogic
from reviewchain.worker.engine.kind import JobKind, Step
from reviewchain.worker.engine.limits import Allowance


class Subject(BaseModel):
    name: str


class Poem(BaseModel):
    rhyme: str
    title: str | None
    tokens: int = 0

    def with_usage(self, usage):
        return self.model_copy(update={"tokens": usage.output_tokens})


class Rhyming(JobLogic):
    def result(self, seconds):
        poem = Poem(rhyme=self.saved["rhyme"], title=self.saved.get("title"))
        return poem, "titled" if poem.title else "untitled"


POEM = JobKind(
    name="poem",
    logic=Rhyming,
    steps={
        "rhyme": Step(
            prompt=lambda poem: Prompt("Be a poet.", poem.request_json.decode(), "Write a rhyme."),
            check=lambda poem, reply: reply.text.strip(),
            allowance=Allowance(2_000),
            timeout=lambda settings: 30,
        ),
        "title": Step(
            prompt=lambda poem: Prompt("Be a poet.", poem.saved["rhyme"], "Name it."),
            check=lambda poem, reply: reply.text.title(),
            allowance=Allowance(1_000),
            timeout=lambda settings: 30,
            rescue="persist",
        ),
    },
    last_step="persist",
    result_model=Poem,
)


@step(POEM, "rhyme", retries={ErrorCode.API_UNAVAILABLE: 1})
def rhyme_task(self, poem_id):
    return self.run_step(poem_id)


@step(POEM, "title")
def title_task(self, poem_id):
    return self.run_step(poem_id)


@chain_of(POEM)
def poem_chain(poem):
    title = title_task.si(poem.id)
    title.link_error(persist_task.si(poem.id))
    return chain(rhyme_task.si(poem.id), title, persist_task.si(poem.id))


def submit(client, poem_id, subject):
    request = Subject(name=subject)
    job = Job(id=poem_id, kind=POEM.name, plan=["rhyme", "title"], content_hash=content_hash(request))
    return client.control.submit(job, request)
