from importlib.util import find_spec

from tests.acceptance.warm_worker import PRELOADED


def test_a_further_worker_has_settings_of_its_own(bare_stack, review_id):
    bare_stack.start_worker(api_key="a-key-for-this-worker", CLAUDE_MODEL="claude-opus-5")

    bare_stack.review(review_id)

    request = bare_stack.await_request(review_id, "structure")
    assert "a-key-for-this-worker" in str(request.headers)
    assert request.body["model"] == "claude-opus-5"
    assert bare_stack.variables()["ANTHROPIC_API_KEY"] == "stand-in-dummy-key"


def test_every_preloaded_module_exists():
    """The fork server passes over one that has moved, and every warm process then loads it for itself."""
    assert [name for name in PRELOADED if not find_spec(name)] == []


def test_a_warm_process_reports_its_output_and_its_failure(bare_stack, tmp_path):
    code = "import os; print(os.getcwd(), os.environ['REDIS_URL']); 1 / 0"

    failed = bare_stack.python(code, cwd=tmp_path)

    assert failed.returncode == 1
    assert failed.stdout.split() == [str(tmp_path.resolve()), bare_stack.redis_url]
    assert "ZeroDivisionError" in failed.stderr
