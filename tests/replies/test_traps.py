import pytest

from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.errors import ReplyError
from reviewchain.worker.replies import read_reply
from tests.replies.samples import TRAPS

CODES = {"end_turn": "invalid_reply", "max_tokens": "cut_off", "refusal": "refused"}


@pytest.mark.parametrize("trap", [trap for trap in TRAPS if trap["expect"]], ids=lambda trap: trap["name"])
def test_a_reply_with_one_meaning_is_read(trap):
    reading = read_reply(trap["reply"], Assessment, trap["stop_reason"])
    assert reading.value.model_dump(exclude_unset=True) == trap["expect"]
    assert bool(reading.warnings) == (trap["kind"] != "clean")


@pytest.mark.parametrize(
    "trap", [trap for trap in TRAPS if not trap["expect"]], ids=lambda trap: trap["name"]
)
def test_any_other_reply_is_refused(trap):
    with pytest.raises(ReplyError) as caught:
        read_reply(trap["reply"], Assessment, trap["stop_reason"])
    assert caught.value.code == CODES[trap["stop_reason"]]
