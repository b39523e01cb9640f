import json
import re

import docx

from reviewchain.files import read_request
from reviewchain.prompts.review import structure_prompt
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.stand_in import Reply
from tests import rounds
from tests.cli.commands import invoke, invoke_json

SUMMARY = "The group counted 212 people cycling {We counted}. The path is 2.2 m wide {The path to}."


def test_an_application_goes_through_two_rounds_with_a_correction_between(tmp_path, api, api_env):
    folder, out = tmp_path / "documents", tmp_path / "out"
    folder.mkdir()
    (folder / "Transport Statement.md").write_text(rounds.STATEMENT.format(48))
    (folder / "Travel Plan.md").write_text(
        "Residents of the flats will be given a map of local cycle routes."
    )
    (folder / "seen.txt").write_text(rounds.NOTES)
    documents = [folder, "--reference", rounds.REFERENCE]

    def review(*options, **fields):
        invoke("gather", *documents, *options, "--out", tmp_path / "request.json")
        prompt = structure_prompt(prepare_evidence(read_request(tmp_path / "request.json"), 150_000)).evidence
        api.script("structure", Reply(text=rounds.structure(prompt, summary=SUMMARY, **fields)))
        [outcome] = invoke_json("run", *documents, *options, "--out", out, env=api_env)
        [call] = api.requests(outcome["review_id"], "structure")
        return out / outcome["review_id"], call.body

    first, first_call = review("--notes", folder / "seen.txt", recommendations=rounds.REQUESTS[:2])
    record = json.loads((first / "review.json").read_bytes())
    [number] = [n for n, each in enumerate(record["review"]["findings"], 1) if each["where"] == "summary"]
    record["review"]["recommendations"].append(rounds.REQUESTS[2])
    (first / "review.json").write_text(json.dumps(record))
    assert invoke("accept", first / "review.json", str(number)).exit_code == 0
    untouched = {path: path.read_bytes() for path in first.rglob("*") if path.is_file()}

    (folder / "Transport Statement.md").write_text(rounds.STATEMENT.format(96))
    (folder / "Travel Plan.md").unlink()
    (folder / "Access Note.md").write_text(
        "The vehicle access on Tannery Road has a raised table for cycling."
    )
    forgotten = invoke("run", *documents, "--out", out, "--dry-run")
    second, second_call = review("--earlier", first, follow_up=rounds.ANSWERS)

    assert f"add --earlier {first}" in " ".join(forgotten.stderr.split())
    assert "follow_up" not in json.dumps(first_call)
    assert "follow_up" in second_call["output_config"]["format"]["schema"]["required"]
    sent = re.sub(r"\[s\d+\] ", "", json.dumps(second_call["messages"]))
    assert "3. Add a zebra crossing of Tannery Road." in sent
    assert r"- New: Access Note\n- Changed: Transport Statement\n- Gone: Travel Plan\n" in sent
    assert sent.count("We counted 212") == 1
    result = json.loads((second / "review.json").read_bytes())["review"]
    assert [(each["request_text"], each["outcome"]) for each in result["follow_up"]] == [
        *zip(rounds.REQUESTS, ["met", "not_met", None], strict=True)
    ]
    assert [(each["text"], each["accepted"]) for each in result["findings"]] == [("2.2 m wide", True)]
    assert "notes" in {each["kind"] for each in result["sources"]}
    report = (second / "review.md").read_text()
    assert "## Detailed Assessment\n\n### Since our last response\n\n**Request 1: Met.**" in report
    assert "The store now holds 96 cycles (Transport Statement)." in report
    response = (second / "response.txt").read_text()
    assert response.index("request 3 is not assessed") < response.index("still 2 m") < response.index("212")
    for name in ("review.docx", "response.docx"):
        words = "\n".join(each.text for each in docx.Document(second / name).paragraphs)
        assert re.search("Since our last response.*zebra crossing", words, re.DOTALL)
    assert {path: path.read_bytes() for path in first.rglob("*") if path.is_file()} == untouched
