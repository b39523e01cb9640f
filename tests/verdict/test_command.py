import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from reviewchain.cli.app import app
from tests.verdict.pairs import EXAMPLE

DRAFT = (EXAMPLE / "draft.md").read_bytes()
MERGED = (EXAMPLE / "merged.md").read_bytes()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in ("draft.md", "verdict.md"):
        shutil.copy(EXAMPLE / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(*options, draft="draft.md", verdict="verdict.md", stdin=None):
    return CliRunner().invoke(app, ["merge", draft, verdict, *options], input=stdin)


def refusal(result):
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_example_pair():
    result = run()
    assert (result.exit_code, result.stdout_bytes) == (0, MERGED)
    assert result.stderr == "APPROVED: 3 resolved, 2 suggested, 0 still open.\n"
    assert Path("draft.md").read_bytes() == DRAFT


def test_json():
    fields = json.loads(run("--json").stdout)
    assert list(fields) == [
        "status",
        "draft",
        "resolved",
        "suggestions",
        "still_open",
        "unmatched",
        "warnings",
    ]
    assert (fields["status"], fields["draft"]) == ("APPROVED", MERGED.decode())


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        ("\ufeff", "utf-8"),
        ("\ufeff", "utf-16-le"),
        ("\ufeff", "utf-16-be"),
        ("", "utf-16-le"),
        ("\ufeff", "utf-32-le"),
        ("\ufeff", "utf-32-be"),
    ],
)
def test_the_draft_s_bytes_survive_every_way_out(mark, encoding):
    def saved(data):
        return (mark + data.decode().replace("\n", "\r\n").replace("\r\n", "\n", 2).rstrip()).encode(encoding)

    Path("draft.md").write_bytes(saved(DRAFT))
    assert run().stdout_bytes == saved(MERGED)
    assert (run("--out", "out.md").stdout, run("--in-place").stdout) == ("", "")
    assert Path("out.md").read_bytes() == Path("draft.md").read_bytes() == saved(MERGED)
    assert Path("draft.md.bak").read_bytes() == saved(DRAFT)


def test_a_draft_stays_in_its_code_page_or_is_left_alone(folder):
    price = "It costs £5 a m².\n".encode("cp1252")
    Path("draft.md").write_bytes(price + DRAFT)
    assert run().stdout_bytes == price + MERGED.decode().encode("cp1252")
    arrow = "Verdict: APPROVED\n## Suggestions\n- Rename a → b."
    assert "Save it as UTF-8" in refusal(run("--in-place", verdict="-", stdin=arrow))
    assert (names(folder), Path("draft.md").read_bytes()) == (["draft.md", "verdict.md"], price + DRAFT)


@pytest.mark.parametrize(
    ("encoding", "question", "answer"),
    [
        ("cp1252", "Is the café’s store 25 m²?", "Yes – for £5 a month."),
        ("cp1251", "Сколько дней хранить журнал?", "Тридцать дней — не больше."),
    ],
)
def test_a_pair_saved_in_a_windows_code_page(encoding, question, answer):
    def saved(text):
        return text.replace("\n", "\r\n").encode(encoding)

    Path("draft.md").write_bytes(saved(f"## Open Questions\n- [ ] {question}\n"))
    Path("verdict.md").write_bytes(saved(f"Verdict: APPROVED\n## Answers\n- {question} RESOLVED: {answer}\n"))
    assert run("--in-place").exit_code == 0
    assert saved(f"- [x] ~~{question}~~ **RESOLVED:** {answer}\n") in Path("draft.md").read_bytes()


def test_in_place_keeps_the_mode_and_every_backup(folder):
    Path("draft.md").chmod(0o640)
    Path("draft.md.bak").write_text("earlier")
    assert "draft.md.bak.1" in run("--in-place").stderr
    assert run("--in-place").exit_code == 0
    assert names(folder) == ["draft.md", "draft.md.bak", "draft.md.bak.1", "verdict.md"]
    assert (Path("draft.md.bak").read_text(), Path("draft.md.bak.1").read_bytes()) == ("earlier", DRAFT)
    assert {Path(name).stat().st_mode & 0o777 for name in ("draft.md", "draft.md.bak.1")} == {0o640}


def test_out_onto_the_draft_keeps_a_backup_and_a_link_stays_a_link():
    Path("link.md").symlink_to("draft.md")
    run("--out", "draft.md", draft="link.md")
    assert Path("link.md").is_symlink()
    assert (Path("draft.md").read_bytes(), Path("link.md.bak").read_bytes()) == (MERGED, DRAFT)


def test_diff_previews_and_writes_nothing(folder):
    Path("draft.md").write_bytes(DRAFT.rstrip())
    lines = run("--diff").stdout.splitlines()
    assert (
        sum(line.startswith("-- [ ] ") for line in lines)
        == sum(line.startswith("+- [x] ") for line in lines)
        == 3
    )
    assert lines[-1] == "\\ No newline at end of file"
    assert (names(folder), Path("draft.md").read_bytes()) == (["draft.md", "verdict.md"], DRAFT.rstrip())


def test_a_refusal_exits_1_and_changes_nothing(folder):
    assert run(verdict="-", stdin="Verdict: BLOCK").stdout_bytes == DRAFT
    result = run("--in-place", verdict="-", stdin="Verdict: BLOCK")
    assert (result.exit_code, result.stderr[:8]) == (1, "REJECTED")
    assert (names(folder), Path("draft.md").read_bytes()) == (["draft.md", "verdict.md"], DRAFT)


def test_open_questions_exit_1_and_are_named():
    result = run(verdict="-", stdin="Verdict: APPROVED\n## Answers\n- Q9: \x1b[2JSoon.")
    assert (result.exit_code, result.stderr.count("Still open: ")) == (1, 3)
    assert "Unmatched entry 1: Q9: [2JSoon." in result.stderr


def test_bad_files_are_named_and_nothing_is_written(folder):
    assert "missing.md does not exist" in refusal(run(draft="missing.md"))
    assert "status cannot be told" in refusal(run("--in-place", verdict="-", stdin="Hmm."))
    assert "is empty" in refusal(run(draft="-", stdin=" "))
    assert "is binary" in refusal(run(draft="-", stdin="%PDF-1.7"))
    assert "Use --out" in refusal(run("--in-place", draft="-", stdin="# A"))
    assert "nowhere/out.md cannot be used" in refusal(run("--out", "nowhere/out.md"))
    assert ". cannot be used: Is a directory" in refusal(run("--out", "."))
    assert (names(folder), Path("draft.md").read_bytes()) == (["draft.md", "verdict.md"], DRAFT)


@pytest.mark.parametrize(
    "options", [["--in-place", "--out", "a"], ["--diff", "--in-place"], ["--out", "verdict.md"]]
)
def test_options_that_conflict(options, folder):
    assert (run(*options).exit_code, names(folder)) == (2, ["draft.md", "verdict.md"])


def test_registering_the_command_loads_nothing_heavy():
    loads_heavy = "bool({'pydantic', 'markdown_it'} & set(sys.modules))"
    code = f"import sys, reviewchain.cli.commands.merge; sys.exit({loads_heavy})"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
