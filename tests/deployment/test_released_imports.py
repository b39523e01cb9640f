"""What a program that follows the docs may import."""

from importlib import import_module

import pytest

DOCUMENTED = {
    "reviewchain": "AsyncClient Client InputError JobError JobStatus MergeResult ReplyError ReviewRequest "
    "ReviewResult ReviewchainError SetupError Summary WaitTimeout merge_verdict shape_summary",
    "reviewchain.cli": "main",
    "reviewchain.prompts": "",
    "reviewchain.schemas": "",
    "reviewchain.tasks": "",
    "reviewchain.testing": "Reply Request Stack StandIn example_request",
    "reviewchain.testing.fixtures": "reviewchain_stack reviewchain_stand_in reviewchain_variables",
    "reviewchain.worker.app": "app",
    "reviewchain.worker.replies": "OUT_OF_ROOM Reading check_stop_reason read_reply without_thinking",
}


@pytest.mark.parametrize("path", DOCUMENTED)
def test_a_documented_module_has_its_names(path):
    module = import_module(path)

    assert [name for name in DOCUMENTED[path].split() if not hasattr(module, name)] == []
