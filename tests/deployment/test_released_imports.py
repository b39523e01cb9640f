"""What a program written against release 0.1.0 may import."""

from importlib import import_module

import pytest

from reviewchain import worker

DOCUMENTED = {
    "reviewchain": "AsyncClient Client InputError JobError JobStatus MergeResult ReplyError ReviewRequest "
    "ReviewResult ReviewchainError SetupError Summary WaitTimeout merge_verdict shape_summary",
    "reviewchain.cli": "main",
    "reviewchain.prompts": "",
    "reviewchain.schemas": "",
    "reviewchain.tasks": "",
    "reviewchain.tasks.steps": "fallback_markdown_task persist_task report_task structure_task summary_task",
    "reviewchain.testing": "Reply Request Stack StandIn example_request",
    "reviewchain.testing.fixtures": "reviewchain_stack reviewchain_stand_in reviewchain_variables",
    "reviewchain.worker.app": "app",
    "reviewchain.worker.replies": "OUT_OF_ROOM Reading check_stop_reason read_reply without_thinking",
}
# Under reviewchain.worker: the released path, and where the module is now.
MOVED = {
    "celery_config": "runtime.celery_config",
    "consumer": "runtime.consumer",
    "dashboard": "runtime.dashboard",
    "input_tokens": "text.tokens",
    "kombu_workaround": "runtime.kombu_workaround",
    "logs": "runtime.logs",
    "quotes": "text.quotes",
    "report": "jobs.review.report",
    "report.renderer": "jobs.review.report.renderer",
    "review": "jobs.review",
    "review.job": "jobs.review.job",
    "startup": "runtime.startup",
    "summary": "jobs.summary",
    "summary.figures": "text.figures",
    "summary.job": "jobs.summary.job",
    "summary.number_words": "text.number_words",
    "summary.prose": "text.prose",
    "summary.sentences": "text.sentences",
    "summary.shaping": "jobs.summary.shaping",
    "verdict": "jobs.verdict",
    "verdict.merge": "jobs.verdict.merge",
}


@pytest.mark.parametrize("path", DOCUMENTED)
def test_a_documented_module_has_its_names(path):
    module = import_module(path)

    assert [name for name in DOCUMENTED[path].split() if not hasattr(module, name)] == []


@pytest.mark.parametrize(("old", "new"), (worker._MOVED | MOVED).items())
def test_a_released_path_gives_the_very_module_that_moved(old, new):
    assert import_module(f"reviewchain.worker.{old}") is import_module(f"reviewchain.worker.{new}")


def test_a_module_that_never_was_is_still_missing():
    with pytest.raises(ModuleNotFoundError):
        import_module("reviewchain.worker.summary.nothing")
