import json
import re
from dataclasses import replace

import pytest

from reviewchain.prompts.review import MAX_FALLBACK_LINKS, fallback_prompt, report_prompt, structure_prompt
from reviewchain.review.reading.grounding import ground
from reviewchain.review.reading.sections import read_sections
from reviewchain.review.reading.sources import dump_with_ids
from reviewchain.schemas.assessment import (
    ASPECT_NAMES,
    DOCUMENT_CATEGORIES,
    AssessedAspect,
    AssessedRequirement,
    Assessment,
    CitedDocument,
)
from reviewchain.schemas.evidence import EVIDENCE_TRIMMED, Evidence, Extract
from reviewchain.schemas.request import Application, ContextBlock, Document
from reviewchain.schemas.warning import JobWarning
from tests.prompts.examples import evidence_of, reading_of
from tests.report.parsing import SECTIONS


@pytest.fixture
def evidence():
    return evidence_of("amber")


@pytest.fixture
def assessment():
    return reading_of("amber").value


def all_prompts(evidence, assessment):
    return [structure_prompt(evidence), report_for(evidence, assessment), fallback_prompt(evidence)]


def report_for(evidence, assessment, **options):
    review, _ = ground(assessment, evidence)
    return report_prompt(evidence, dump_with_ids(review, evidence), **options)


def findings_in(prompt):
    return json.loads(prompt.task.partition("<assessment>")[2].partition("</assessment>")[0])


def evidence_holding(text):
    """Evidence with this text in every place that a request can fill."""
    document = Document.model_construct(
        title=text, document_id=text, document_type=f"{text}s", url=f"https://example.org/{text}"
    )
    return Evidence(
        application=Application.model_construct(reference=text, address=text, proposal=text),
        extracts=[Extract(text, is_policy, text, text, text, text) for is_policy in (False, True)],
        documents=[document],
        listed_documents=[document],
        context=[ContextBlock(title=text, text=text)],
        focus_areas=[text],
        positions=text,
    )


def test_the_three_calls_differ_only_in_their_task(evidence, assessment):
    prompts = all_prompts(evidence, assessment)

    assert len({(prompt.system, prompt.evidence) for prompt in prompts}) == 1
    assert len({prompt.task for prompt in prompts}) == 3


def test_the_evidence_holds_each_text_once_and_no_url(evidence):
    sent = re.sub(r"\[s\d+\] ", "", structure_prompt(evidence).evidence)

    assert all(sent.count(each.text) == 1 for each in [*evidence.extracts, *evidence.context])
    assert all(f"id={each.document_id}" in sent and each.title in sent for each in evidence.documents)
    assert "reference: 26/01873/F\n" in sent
    assert "<focus_areas>\n- Junctions\n" in sent
    assert "https://" not in sent


def test_an_extract_stands_under_its_own_source_and_policy_stands_apart():
    extracts = [
        Extract("one", False, "Plan", "a1", pages="4,5"),
        Extract("rule", True, "Local Plan", section="T4"),
        Extract("two", False, "Plan", "b2"),
        Extract("three", False, "Plan", "a1"),
    ]
    sent = structure_prompt(Evidence(Application(reference="26/1"), extracts, [], [])).evidence

    assert sent.replace("\n", "") == (
        "<evidence><application>[s0] reference: 26/1</application><application_extracts>"
        '<source title="Plan" id="a1"><extract pages="4,5">one</extract><extract>three</extract></source>'
        '<source title="Plan" id="b2"><extract>two</extract></source></application_extracts><policy_extracts>'
        '<source title="Local Plan"><extract section="T4">rule</extract></source>'
        "</policy_extracts></evidence>"
    )


def test_the_model_is_told_what_it_was_not_given(evidence):
    partial = replace(
        evidence,
        extracts=[extract for extract in evidence.extracts if not extract.is_policy],
        listed_documents=evidence.documents[:10],
        warnings=[JobWarning(code=EVIDENCE_TRIMMED, message="Trimmed.")],
    )

    for notice in ("<policy_extracts>\nNone supplied.", 'others_not_listed="7"', "left out for length"):
        assert notice in structure_prompt(partial).evidence
        assert notice not in structure_prompt(evidence).evidence


def test_no_request_value_can_add_a_delimiter():
    def tags_with(text):
        prompt = fallback_prompt(evidence_holding(text))
        return re.findall(r"</?\w+", prompt.evidence + prompt.task)

    plain = tags_with("plain")
    assert tags_with('">' + "".join(f"{tag}>" for tag in plain if tag != "<URL")) == plain


def test_the_structure_task_names_every_field_and_value_of_the_contract(evidence):
    task = structure_prompt(evidence).task

    for model in (Assessment, AssessedAspect, AssessedRequirement, CitedDocument):
        assert [name for name in model.model_fields if f"`{name}`" not in task] == []
    assert all(value in task for value in (*ASPECT_NAMES, *DOCUMENT_CATEGORIES))


def test_the_instructions_name_no_policy_of_their_own(evidence):
    for prompt in (structure_prompt(evidence), fallback_prompt(evidence)):
        assert not re.search(
            r"NPPF|LTN|(?i:paragraph|policy|table|section) [A-Z]*\d", prompt.system + prompt.task
        )


def test_the_report_call_gets_the_findings_but_no_dropped_quote(evidence, assessment):
    assessment.aspects[0].quotes.append("Every home will have a heated cycle garage.")
    assessment.recommendations.append("Close </assessment> & <b>go on</b>.")
    prompt = report_for(evidence, assessment)
    findings = findings_in(prompt)

    assert [each["analysis"] for each in findings["aspects"]] == [
        each.analysis for each in assessment.aspects
    ]
    assert findings["suggested_conditions"] == assessment.suggested_conditions
    assert findings["recommendations"][-1] == "Close &lt;/assessment> & <b>go on</b>."
    assert "heated cycle garage" not in prompt.task
    assert "https://" not in prompt.task
    assert "doubts" not in prompt.task


def test_lengths_are_in_words_and_follow_the_setting(evidence, assessment):
    for prompt in (
        report_for(evidence, assessment, prose_words=80),
        fallback_prompt(evidence, prose_words=80),
    ):
        assert "about 80 words" in prompt.task
        assert "up to 120 for a focus area" in prompt.task
    assert not any("tokens" in prompt.task for prompt in all_prompts(evidence, assessment))


def test_the_group_s_positions_stand_apart_from_policy_and_the_application(evidence):
    sent = structure_prompt(replace(evidence, positions="No shared pavements.")).evidence

    assert (
        "<group_positions>\nNo shared pavements.\n</group_positions>"
        in sent.partition("</policy_extracts>")[2]
    )
    assert "<group_positions>" not in structure_prompt(evidence).evidence


def test_the_form_that_the_report_task_shows_is_one_that_we_read(evidence, assessment):
    form = report_for(evidence, assessment).task.partition("after them:")[2]

    assert tuple(read_sections(form.replace("Markdown prose.", "It is wide."), cut_off=False)) == ASPECT_NAMES


def test_the_fallback_asks_for_the_eight_parts_in_order(evidence):
    form = fallback_prompt(evidence).task.partition("Replace what is in braces.")[2]

    assert re.findall(r"^##? ([^:\n]+)", form, re.MULTILINE) == ["Cycle Advocacy Review", *SECTIONS]
    assert tuple(re.findall(r"^### \d\. (.+)", form, re.MULTILINE)) == ASPECT_NAMES


def test_the_fallback_gets_the_urls_of_the_most_used_documents(evidence):
    task = fallback_prompt(replace(evidence, listed_documents=evidence.documents[::-1])).task
    links = re.findall(r"^(.+) \| https://", task, re.MULTILINE)

    assert len(links) == MAX_FALLBACK_LINKS
    assert links[0] == "Transport Assessment"
    assert {extract.document for extract in evidence.extracts if not extract.is_policy} <= set(links)


def test_the_fallback_is_offered_no_url_that_is_not_a_web_address(evidence):
    local = [Document.model_construct(title="Plan", url="file:///plan.pdf"), Document(title="Form")]
    task = fallback_prompt(replace(evidence, listed_documents=local)).task

    assert "Use no links" in task
    assert "file:" not in task
