import json

import pytest

from examples.downloads import write_example
from tests.cli.commands import invoke, invoke_json


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    write_example(folder)
    return folder


@pytest.fixture(scope="module")
def documents(sample):
    options = ["--policies", sample / "policies", "--positions", sample / "positions.md"]
    options += ["--proposal", "Erection of 140 dwellings"]
    return [sample / "downloads", "--reference", "26/01873/F", "--address", "Pippin Lane", *options]


def test_a_folder_is_reviewed_once_and_its_request_is_the_one_that_gather_writes(
    documents, tmp_path, api, api_env
):
    [plan] = invoke_json("run", *documents, "--dry-run")
    [first] = invoke_json("run", *documents, "--out", tmp_path, env=api_env)
    gathered = invoke("gather", *documents, "--out", tmp_path / "request.json")
    again = invoke("run", tmp_path / "request.json", "--out", tmp_path, env=api_env)

    assert f"{plan['review_id']}: already completed" in again.stderr
    assert "SITE_LOCATION_PLAN-4100213.pdf: little or no text" in gathered.stderr
    assert "APPLICATION_FORM" in gathered.stderr
    result = json.loads((tmp_path / plan["review_id"] / "review.json").read_bytes())
    assert first["status"] == "completed"
    assert result["application"]["address"] == "Pippin Lane"
    assert result["metadata"]["generation"]["warnings"] == []
    [finding] = result["review"]["findings"]
    assert (finding["kind"], "between back gardens" in finding["text"]) == ("picture", True)
    assert result["review"]["aspects"][0]["quotes"][0]["document"] == "Transport Assessment"
    assert "### Documents that could not be read" in result["review"]["full_markdown"]
    sheet = invoke("render", tmp_path / plan["review_id"] / "review.json", "--format", "check").stdout
    assert sheet == (tmp_path / plan["review_id"] / "check.html").read_text()
    assert "TRANSPORT_ASSESSMENT-4100200.pdf</b>: read pages 1-2; sent from pages 1-2." in sheet
    assert "PUBLIC_COMMENT" not in sheet
    assert json.loads((tmp_path / plan["review_id"] / "files.json").read_bytes())["files"] == plan["files"]
    assert plan["input_tokens"] == pytest.approx(result["review"]["input_tokens"], rel=0.15)


def test_a_dry_run_needs_no_key_and_writes_nothing(documents, tmp_path):
    result = invoke("run", *documents, "--dry-run", "--out", tmp_path / "out")

    rows = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert "26_01873_F-TRANSPORT_ASSESSMENT-4100200.pdf: read pages 1-2; sent from pages 1-2." in rows
    assert any(row.startswith("Aldermere Local Plan policy") and "Policy TR3" in row for row in rows)
    assert any(row.startswith("p1 Proposed Site Layout") and "$0.0" in row for row in rows)
    assert "Likely cost: $0." in result.stdout
    assert not (tmp_path / "out").exists()


def test_the_cost_follows_the_models_price(documents):
    def plan(model):
        return invoke_json("run", *documents, "--dry-run", env={"CLAUDE_MODEL": model})[0]

    sonnet = plan("claude-sonnet-5-5")

    # $2 for a million tokens in, and $10 for a million out
    assert sonnet["likely_cost_usd"] == pytest.approx(
        (sonnet["input_tokens"] * 2 + 6_500 * 10) / 1e6, abs=1e-3
    )
    assert sonnet["greatest_cost_usd"] > (sonnet["input_tokens"] * 5 * 2 + 16_000 * 10) / 1e6
    assert plan("a-local-model")["likely_cost_usd"] is None


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("run downloads --dry-run", "--reference 26/00412/F"),
        ("run positions.md --dry-run", "--reference 26/00412/F"),
        ("run request.json --reference R --dry-run", "Leave out --reference"),
        ("run downloads --reference R --stand-in", "--out out"),
        ("run downloads --reference R --out out", "ANTHROPIC_API_KEY is not set"),
        ("gather downloads --reference R --out positions.md", "is a document"),
    ],
)
def test_a_mistake_is_named_before_any_reading(sample, monkeypatch, arguments, advice):
    monkeypatch.chdir(sample)

    result = invoke(*arguments.split())

    assert (result.exit_code, advice in result.stderr, "Reading" in result.stderr) == (2, True, False)


def test_a_replaced_framework_is_named_before_anything_is_paid(sample, tmp_path):
    policy = tmp_path / "NPPF December 2024.txt"
    policy.write_text("115. Invented policy: streets should give priority to walking and cycling.")

    for command in (["gather"], ["run", "--dry-run"]):
        said = invoke(
            *command, sample / "downloads", "--reference", "26/01873/F", "--policies", policy
        ).stderr
        assert "The edition in force is that of 17 August 2026" in " ".join(said.split())
