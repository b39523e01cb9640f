"""From a review with two doubts to one that can be sent."""

import hashlib
import json
import re
import shutil
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import docx
import pytest

from reviewchain.cli.formats import chosen_format
from reviewchain.stand_in import Reply
from tests.acceptance.stack import ROOT, example_reply
from tests.cli.commands import invoke, invoke_json, request_file
from tests.report.reading import comments, opened

CUT_SHORT = "Light the path between the school and the"
LEAKED = "Widen the gate.</answer>"
REPORTS = ("review.md", "review.html", "review.docx", "check.html", "response.txt", "response.docx")


@pytest.fixture(scope="module")
def first(tmp_path_factory, api, api_env):
    folder = tmp_path_factory.mktemp("sending")
    reply = json.loads(example_reply("structure.json"))
    reply["recommendations"][:0] = CUT_SHORT, LEAKED
    api.script("structure", Reply(text=json.dumps(reply)), job="doubted")
    request = request_file(folder, "doubted")
    result = invoke("run", request, "--out", folder / "out", env=api_env)
    return SimpleNamespace(request=request, out=folder / "out", result=result)


@pytest.fixture
def review(first, tmp_path):
    """In a copy of its folder, away from the state of `run`."""
    return shutil.copytree(first.out / "doubted", tmp_path / "doubted") / "review.json"


@pytest.fixture
def out(first, tmp_path):
    return shutil.copytree(first.out, tmp_path / "out")


def recommend(review, index, text):
    record = json.loads(review.read_text())
    record["review"]["recommendations"][index] = text
    review.write_text(json.dumps(record))


def findings(review):
    return [
        (each["where"], each["accepted"]) for each in json.loads(review.read_text())["review"]["findings"]
    ]


def edit(path):
    if path.suffix == ".docx":
        document = docx.Document(path)
        document.add_paragraph("Yours faithfully")
        document.save(path)
    else:
        path.write_text(path.read_text() + "Yours faithfully\n")
    return path.read_bytes()


def marks(review):
    """How many each of the markdown, the HTML and the Word file has."""
    counts = [review.with_suffix(suffix).read_text().count("Check:") for suffix in (".md", ".html")]
    return [*counts, len(docx.Document(review.with_suffix(".docx")).comments)]


def test_run_prints_the_findings_and_writes_what_is_needed_to_settle_them(first):
    folder, printed = first.out / "doubted", first.result.stdout

    assert "doubted has 2 open findings" in printed
    assert "2. damaged in recommendations.1: “</answer>”" in printed
    assert f"reviewchain accept {folder / 'review.json'} N" in printed
    assert all(str(folder / name) in printed for name in (*REPORTS, "request.json"))
    assert marks(folder / "review.json") == [2, 2, 2]
    assert comments(docx.Document(folder / "review.docx"))[1][:2] == ("</answer>", LEAKED)


def test_accepting_takes_the_marks_out_of_every_file(review):
    assert (invoke("check", review).exit_code, invoke("check", review, "--strict").exit_code) == (0, 1)

    accepted = invoke("accept", review, 2)
    assert "</answer>" in accepted.stdout
    assert "1 open finding" in accepted.stderr
    assert marks(review) == [1, 1, 1]
    assert [each["number"] for each in invoke_json("check", review)["open_findings"]] == [1]

    assert [each["accepted"] for each in invoke_json("accept", review, 1)["findings"]] == [True, True]
    assert marks(review) == [0, 0, 0]
    assert "None is open" in review.with_name("check.html").read_text()
    assert invoke("check", review, "--strict").exit_code == 0


@pytest.mark.parametrize("number", [0, 3])
def test_an_unknown_number_accepts_nothing(review, number):
    before = review.read_bytes()
    refused = invoke("accept", review, 1, number)

    assert (refused.exit_code, review.read_bytes()) == (2, before)
    assert "from 1 to 2" in refused.stderr


def test_an_acceptance_ends_when_its_words_change(review):
    invoke("accept", review, 1, 2)
    recommend(review, 1, "Widen the gate.</reply>")

    assert invoke("check", review, "--strict").exit_code == 1
    assert "“</reply>”" in invoke("render", review, "--write").stderr
    assert findings(review) == [("recommendations.0", True), ("recommendations.1", False)]
    assert marks(review) == [1, 1, 1]


def test_mending_one_finding_does_not_change_what_anothers_number_means(review):
    recommend(review, 0, "Light the path.")
    recommend(review, 2, "Move the stands.</item>")

    assert "3. damaged in recommendations.2" in invoke("render", review).stderr
    assert "Finding 1 needs no accepting" in invoke("accept", review, 1, 2).stderr
    assert findings(review) == [("recommendations.1", True), ("recommendations.2", False)]


@pytest.mark.parametrize("settled_by", ["accepting", "mending"])
def test_a_citation_is_called_not_found_only_while_its_finding_is_open(review, settled_by):
    def cite(policy):
        record = json.loads(review.read_text())
        row = record["review"]["policy_compliance"][0]
        earlier, row["policy_source"] = row["policy_source"], policy
        review.write_text(json.dumps(record))
        invoke("render", review, "--write")
        return earlier

    def is_marked():
        flag = json.loads(review.read_text())["review"]["policy_compliance"][0]["citation_not_found"]
        return flag, "not found in the supplied extracts" in review.with_suffix(".md").read_text()

    true_source = cite("Aldermere Local Plan Policy TR99")
    assert is_marked() == (True, True)
    invoke("accept", review, 3) if settled_by == "accepting" else cite(true_source)
    assert is_marked() == (False, False)


@pytest.mark.parametrize("fault", ["in the same folder", "another review", "not valid JSON"])
def test_without_its_request_render_says_that_it_could_not_check(review, fault):
    request = review.with_name("request.json")
    other = request.read_text().replace('"doubted"', '"other"')
    request.unlink()
    if text := {"another review": other, "not valid JSON": "{"}.get(fault):
        request.write_text(text)
    recommend(review, 0, "Light the path.")
    rendered = invoke("render", review, "--write")

    assert rendered.exit_code == 0
    assert "could not be checked again" in rendered.stderr
    assert fault in rendered.stderr
    assert marks(review) == [2, 2, 2]
    invoke("accept", review, 1, 2)
    assert not invoke_json("check", review, "--strict", exit_code=1)["checked"]
    assert "could not be checked again" in review.with_name("check.html").read_text()


@pytest.mark.parametrize("name", REPORTS[:3])
def test_an_edited_report_is_kept_and_the_others_are_renewed(review, name):
    before = {each: review.with_name(each).read_bytes() for each in REPORTS}
    edited = edit(review.with_name(name))
    recommend(review, 0, "Light the path.")

    for command in (("render", review, "--write"), ("accept", review, 1)):
        assert f"{name} has been edited" in invoke(*command).stderr
        assert review.with_name(name).read_bytes() == edited
    assert not any(review.with_name(each).read_bytes() == before[each] for each in REPORTS)


def test_files_that_were_copied_without_their_receipt_are_told_apart(review):
    review.with_name(".review.written").unlink()
    edited = edit(review.with_suffix(".md"))
    page = edit(review.with_suffix(".html"))
    invoke("accept", review, 1)

    assert review.with_suffix(".md").read_bytes() == edited
    assert (review.parent / "earlier-1" / "review.html").read_bytes() == page
    assert marks(review) == [2, 1, 1]


def test_run_again_keeps_acceptances_and_an_edited_word_file(first, out, api_env):
    review = out / "doubted" / "review.json"
    invoke("accept", review, 1)
    edited = edit(review.with_suffix(".docx"))
    review.with_suffix(".md").unlink()
    again = invoke("run", first.request, "--out", out, env=api_env)

    assert "Your changes to review.docx are kept" in again.stderr
    assert "1 open finding" in again.stdout
    assert review.with_suffix(".docx").read_bytes() == edited
    assert marks(review) == [1, 1, 1]


def test_a_folder_that_the_released_version_wrote_is_brought_up_to_date(first, out, api_env):
    folder = out / "doubted"
    receipt = json.loads((folder / ".review.written").read_text())
    for name in (".review.written", "review.docx", "check.html", "request.json"):
        (folder / name).unlink()
    edited = edit(folder / "review.md")
    receipt["digests"] = {
        ".json": receipt["digests"]["review.json"],
        ".md": receipt["digests"]["review.md"],
        ".html": hashlib.sha256(edit(folder / "review.html")).hexdigest(),
    }
    (out / ".state" / "written").mkdir()
    (out / ".state" / "written" / "doubted.json").write_text(json.dumps(receipt))
    invoke("run", first.request, "--out", out, env=api_env)

    assert (folder / "review.md").read_bytes() == edited
    assert "Yours faithfully" not in (folder / "review.html").read_text()
    assert (folder / "review.docx").exists()


def test_out_follows_its_ending(review):
    assert invoke("render", review, "--out", review.with_name("letter.DOCX")).exit_code == 0
    assert len(docx.Document(review.with_name("letter.DOCX")).comments) == 2

    names = ("a.html", "a.json", "a.txt", "a.md", "a.pdf", "check.html", "a")
    formats = [chosen_format(None, Path(name)) for name in names]
    assert formats == ["html", "json", "text", "markdown", "pdf", "check", None]
    assert chosen_format("html", Path("a.txt")) == "html"


@pytest.mark.parametrize(
    "options", ["letter.doc", "letter.docx --format html", "letter.md --format pdf", "request.json"]
)
def test_an_out_that_would_mislead_or_destroy_is_refused(review, options):
    name, *more = options.split()
    before = {path: path.read_bytes() for path in review.parent.iterdir()}

    assert invoke("render", review, "--out", review.with_name(name), *more).exit_code == 2
    assert {path: path.read_bytes() for path in review.parent.iterdir()} == before


def test_an_edited_report_that_out_names_moves_aside(review):
    edited = edit(review.with_suffix(".docx"))
    invoke("render", review, "--out", review.with_suffix(".docx"))

    assert (review.parent / "earlier-1" / "review.docx").read_bytes() == edited
    assert review.with_suffix(".docx").read_bytes() != edited


def test_a_pdf_beside_the_review_is_renewed_too(review):
    invoke("render", review, "--out", pdf := review.with_suffix(".pdf"))
    marked = pdf.read_bytes()

    assert "review.pdf" in invoke("accept", review, 1).stderr.partition("Wrote")[2]
    assert pdf.read_bytes().startswith(b"%PDF")
    assert pdf.read_bytes() != marked


def test_show_gives_the_same_sheet_and_word_file(first):
    show = "show", "doubted", "--state", first.out, "--format"

    assert invoke(*show, "check").stdout == (first.out / "doubted" / "check.html").read_text()
    assert len(comments(opened(invoke(*show, "docx").stdout_bytes))) == 2


@pytest.mark.parametrize(
    ("format", "library", "ours", "extra"),
    [("docx", "docx.text.paragraph", "word.report", "documents"), ("pdf", "weasyprint", "pdf", "pdf")],
)
def test_a_missing_extra_gives_the_command_that_installs_it(
    review, monkeypatch, format, library, ours, extra
):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"reviewchain.report.{ours}", raising=False)
    review.with_suffix(f".{format}").touch()
    refused, accepted = invoke("render", review, "--format", format), invoke("accept", review, 1)

    assert (refused.exit_code, accepted.exit_code) == (2, 0)
    assert re.search(rf"pip install .*'{re.escape(str(ROOT))}\[{extra}]'", refused.stderr)
    assert f"review.{format} is not up to date" in accepted.stderr


def test_an_edited_citation_gains_its_mark_and_loses_it_when_accepted(review):
    record = json.loads(review.read_text())
    record["review"]["policy_compliance"][0]["policy_source"] = "Harbury Local Plan Policy TR3"
    review.write_text(json.dumps(record))
    report = review.with_suffix(".md")

    invoke("render", review, "--write")
    assert "(Citation not found in the supplied extracts.)" in report.read_text()

    invoke("accept", review, 3)
    assert "not found in the supplied extracts" not in report.read_text()


def test_a_page_in_the_released_layout_matches_until_its_words_change(review):
    page = review.with_suffix(".html")
    released = re.sub(r'.*(?:imprint|class="sender").*\n', "", page.read_text())
    page.write_text(released)
    assert invoke("check", review).exit_code == 0

    page.write_text(released.replace("Widen the gate", "Close the gate"))
    assert invoke("check", review).exit_code == 1


def test_the_warning_of_a_citation_comes_and_goes_with_its_finding(review):
    def warned():
        warnings = json.loads(review.read_text())["metadata"]["generation"]["warnings"]
        return [each["message"] for each in warnings if each["code"] == "citation_not_found"]

    recommend(review, 2, "Meet Policy ZZ9.")
    invoke("render", review, "--write")
    assert len(warned()) == 1
    recommend(review, 2, "Meet Policy ZZ8.")
    invoke("render", review, "--write")
    assert ["ZZ8" in message for message in warned()] == [True]
    invoke("accept", review, "3")
    assert warned() == []


def test_no_command_checks_under_todays_input_budget(first, review):
    small = {"REVIEWCHAIN_INPUT_BUDGET": "1000"}
    sheet = invoke("show", "doubted", "--state", first.out, "--format", "check", env=small)

    assert sheet.stdout == review.with_name("check.html").read_text()
    assert len(invoke_json("check", review, env=small)["open_findings"]) == 2


def test_a_check_that_crashes_is_a_notice_until_it_works_again(review, monkeypatch):
    report = review.with_suffix(".md")
    with monkeypatch.context() as broken:
        broken.setattr("reviewchain.review.checks.check_damage", lambda *_: 1 / 0)
        assert "A check failed" in invoke("accept", review, 1, 2).stderr
        assert "has not been checked" in report.read_text()
        assert (invoke("check", review).exit_code, invoke("check", review, "--strict").exit_code) == (0, 1)

    invoke("render", review, "--write")
    assert "has not been checked" not in report.read_text()
    assert invoke("check", review, "--strict").exit_code == 0


@pytest.mark.parametrize("command", [("render", "--write"), ("accept", 1), ("render", "--json", "--out")])
def test_words_typed_into_full_markdown_are_kept(review, command):
    record = json.loads(review.read_text())
    record["review"]["full_markdown"] += "Yours faithfully"
    review.write_text(typed := json.dumps(record))
    result = invoke(command[0], review, *command[1:], *[review] * ("--out" in command))

    assert (kept := review.parent / "earlier-1" / "review.json").read_text() == typed
    assert str(kept) in result.stderr


def test_a_correction_of_a_field_sets_nothing_aside(review):
    recommend(review, 0, "Light the path.")
    invoke("render", review, "--write")

    assert not list(review.parent.glob("earlier-*"))


@pytest.mark.parametrize("saved_in_word", [False, True])
def test_a_word_file_of_another_version_needs_no_receipt(review, saved_in_word):
    review.with_name(".review.written").unlink()
    with zipfile.ZipFile(word := review.with_suffix(".docx")) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    parts["word/settings.xml"] += b"\n"
    with zipfile.ZipFile(word, "w") as package:
        for name, data in (parts | ({"docProps/app.xml": b"<Properties/>"} if saved_in_word else {})).items():
            package.writestr(zipfile.ZipInfo(name), data)
    invoke("accept", review, 1)

    assert marks(review) == [1, 1, 2 if saved_in_word else 1]


def test_a_polished_word_file_is_kept_wherever_out_names_it(review, tmp_path):
    response = tmp_path / "response.docx"
    invoke("render", review, "--out", response)
    polished = edit(response)
    invoke("render", review, "--out", response)

    assert (tmp_path / "earlier-1" / "response.docx").read_bytes() == polished


def test_the_groups_name_stays_where_no_setting_gives_it(review):
    invoke("render", review, "--write", env={"REVIEWCHAIN_GROUP": "Invented Cyclists"})
    invoke("accept", review, 1)

    assert "Invented Cyclists" in review.with_suffix(".html").read_text()


def declarations(review):
    words = [
        "\n".join(each.text for each in docx.Document(path).paragraphs)
        for path in review.parent.glob("*.docx")
    ]
    return [*words, *(review.with_name(name).read_text() for name in ("response.txt", "review.html"))]


def test_a_persons_check_is_declared_until_the_text_changes(review):
    assert not any("has checked" in text for text in declarations(review))
    assert invoke("accept", review, "--checked-by", " ").exit_code == 2
    assert invoke("accept", review, "--checked-by", "Jo Invented").exit_code == 0
    assert all(each["accepted"] for each in invoke_json("accept", review, "1-2")["findings"])
    assert ["Jo Invented has checked" in text for text in declarations(review)] == [True] * 4

    recommend(review, 0, "Light the path.")
    shown = invoke("render", review, "--format", "response")
    assert "Jo Invented" not in shown.stdout
    assert "changed since Jo Invented checked it" in shown.stderr
    invoke("render", review, "--write")
    assert not any("Jo Invented" in text for text in [*declarations(review), review.read_text()])


def test_a_response_keeps_its_addressee_length_and_signature_when_it_is_renewed(review):
    text, letter = review.with_name("response.txt"), review.with_name("response.docx")
    assert len(text.read_text()) > 2000
    invoke("render", review, "--write", "--to", "Town Hall", env={"REVIEWCHAIN_SIGNATURE": "Jo Invented"})
    invoke("render", review, "--format", "response", "--max-characters", 2000, "--out", text)
    invoke("accept", review, 1, 2)

    paragraphs = [each.text for each in docx.Document(letter).paragraphs]
    assert {"Town Hall", "Jo Invented"} < set(paragraphs)
    assert 1500 < len(text.read_text()) <= 2000 < len("".join(paragraphs))
    assert "Check:" not in text.read_text()
    assert not list(review.parent.glob("earlier-*"))

    invoke("render", review, "--write", "--to", "")
    assert "Town Hall" not in [each.text for each in docx.Document(letter).paragraphs]


def test_show_gives_the_same_response(first, tmp_path):
    for name in ("response.txt", "response.docx"):
        invoke("show", "doubted", "--state", first.out, "--format", "response", "--out", tmp_path / name)
        assert (tmp_path / name).read_bytes() == (first.out / "doubted" / name).read_bytes()


@pytest.mark.parametrize(
    "options",
    [["--to", "Town Hall"], ["--format", "response", "--out", "a.pdf"], ["--write", "--max-characters", 50]],
)
def test_a_response_that_cannot_be_made_as_asked_is_refused(review, options):
    assert invoke("render", review, *options).exit_code == 2
    assert "not up to date" not in invoke("render", review, "--write").stderr


def test_each_correction_of_a_verdict_is_written_to_both_its_fields(review):
    def corrected(**fields):
        record = json.loads(review.read_text())
        record["review"]["policy_compliance"][0] |= fields
        review.write_text(json.dumps(record))
        invoke("render", review, "--write")
        row = json.loads(review.read_text())["review"]["policy_compliance"][0]
        return row["outcome"], row["compliant"]

    assert corrected(outcome="justified") == ("justified", False)
    assert corrected(compliant=True) == ("met", True)
    assert corrected(outcome="not_shown") == ("not_shown", False)
