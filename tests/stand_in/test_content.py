import json
import re

import pytest

from reviewchain.files import read_request
from reviewchain.prompts.review import structure_prompt
from reviewchain.prompts.summary import summary_prompt
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.review.reading.grounding import ground
from reviewchain.schemas.assessment import ASPECT_NAMES, Assessment
from reviewchain.schemas.summary_reply import InsightsReply, SummaryReply
from reviewchain.schemas.summary_request import Article
from reviewchain.stand_in.content import EXAMPLES
from reviewchain.worker.replies.reader import read_reply
from tests.stand_in.calls import text_of


def review_prompt(colour):
    request = read_request(EXAMPLES / "reviews" / f"{colour}.json")
    return structure_prompt(prepare_evidence(request, 150_000)).evidence


def saved(*path):
    return EXAMPLES.joinpath(*path).read_text(encoding="utf-8")


@pytest.mark.parametrize("colour", ["red", "amber", "green"])
def test_an_example_review_gets_its_own_replies(client, colour):
    prompt = review_prompt(colour)
    structure, report, fallback = (
        text_of(client, s, prompt=prompt) for s in ("structure", "report", "fallback")
    )
    assert json.loads(structure) == json.loads(saved("reviews", "replies", colour, "structure.json"))
    assert report == saved("reviews", "replies", colour, "report.md")
    assert len(re.findall(r"^##? ", fallback, re.MULTILINE)) == 8
    assert f"**Overall Rating:** {colour.upper()}" in fallback
    assert report.splitlines()[1] in fallback
    assert json.loads(structure)["recommendations"][-1] in fallback


def test_an_example_s_ids_follow_its_sentences_when_some_are_left_out(client):
    whole = read_request(EXAMPLES / "reviews" / "amber.json")

    def sources(request):
        evidence = prepare_evidence(request, 150_000)
        reply = text_of(client, "structure", prompt=structure_prompt(evidence).evidence)
        review, _ = ground(read_reply(reply, Assessment).value, evidence)
        return {(each.where, each.text) for each in review.sources if ".quotes." not in each.where}

    some = sources(whole.model_copy(update={"evidence": whole.evidence[3:]}))
    assert len(some) > 100
    assert some < sources(whole)


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("step", ["summary", "insights"])
def test_an_example_article_gets_its_own_replies(client, language, step):
    article = saved("summaries", f"{language}.md")
    prompt = summary_prompt(Article(article, article, language, language)).evidence
    expected = saved("summaries", "replies", language, f"{step}.json")
    assert json.loads(text_of(client, step, prompt=prompt)) == json.loads(expected)


def test_an_example_s_reference_or_evidence_alone_is_not_enough(client):
    reference = json.loads(saved("reviews", "red.json"))["application"]["reference"]
    for prompt in (reference, review_prompt("red").replace(reference, "99/1/F")):
        assert "Placeholder" in text_of(client, prompt=prompt)


def test_an_unknown_application_gets_a_marked_placeholder(client):
    assessment = read_reply(text_of(client, "structure"), Assessment).value
    assert tuple(aspect.name for aspect in assessment.aspects) == ASPECT_NAMES
    assert all("Placeholder" in aspect.key_issue and not aspect.quotes for aspect in assessment.aspects)
    assert assessment.key_documents == []
    assert text_of(client, "report").count("</aspect>") == 5
    assert text_of(client, "fallback").count("\n## ") == 7


def test_an_unknown_article_gets_a_marked_placeholder(client):
    summary = read_reply(text_of(client, "summary"), SummaryReply).value
    assert (summary.tldr[:11], summary.extractive_quotes) == ("Placeholder", [])
    assert "Placeholder" in read_reply(text_of(client, "insights"), InsightsReply).value.topic_overview
