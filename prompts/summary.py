"""The summary job's two prompts. They differ only in their task, so the article can be cached."""

from reviewchain.prompts.filling import fill
from reviewchain.prompts.prompt import Prompt
from reviewchain.schemas.summary_reply import SummaryReply
from reviewchain.schemas.summary_request import Article


def summary_prompt(source: Article) -> Prompt:
    return _prompt(source, fill(f"summary/{source.language}/summary.j2"))


def insights_prompt(source: Article, reply: SummaryReply) -> Prompt:
    # Quotes and figures are left out: they have not been checked, and must not pass for the article's.
    said = reply.model_dump(include={"summary_1000", "key_ideas", "highlights"})
    return _prompt(source, fill(f"summary/{source.language}/insights.j2", summary=said))


def _prompt(source: Article, task: str) -> Prompt:
    return Prompt(
        system=fill(f"summary/{source.language}/system.j2"),
        evidence=fill(f"summary/{source.language}/article.j2", source=source),
        task=task,
    )
