import json

from reviewchain.schemas.assessment import ASPECT_NAMES, Assessment
from tests.stand_in.calls import text_of


def test_an_unknown_application_gets_a_marked_placeholder(client):
    assessment = Assessment.model_validate(json.loads(text_of(client, "structure")))
    assert tuple(aspect.name for aspect in assessment.aspects) == ASPECT_NAMES
    assert all("Placeholder" in aspect.key_issue and not aspect.quotes for aspect in assessment.aspects)
    assert assessment.key_documents == []
    assert text_of(client, "report").count("</aspect>") == 5
    assert text_of(client, "fallback").count("\n## ") == 7
