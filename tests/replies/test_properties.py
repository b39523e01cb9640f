import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.errors import ReplyError
from reviewchain.worker.replies import read_reply
from reviewchain.worker.replies.omissions import is_placeholder
from tests.replies.samples import CLEAN, TRAPS, refused

PIECES = [
    *"\"'“”{}[],:\\\n #",
    "//",
    "/*",
    "*/",
    "```",
    "...",
    "<think>",
    "</think>",
    "null",
    "4",
    "kerb",
    "notes",
]
LOOKALIKES = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
TEXTS = (st.text(max_size=20) | LOOKALIKES).filter(lambda text: text.strip() and not is_placeholder(text))
# Sentences whose quotes a writer could mean
PHRASES = ["the kerb", '"safe"', '"a quiet lane"', '4"', "isn't", "riders'", "(see [1])", '"No."', "{tbc}"]
SENTENCES = st.lists(
    st.tuples(st.sampled_from(PHRASES), st.sampled_from([" ", ", ", ": ", ". ", "\n"])),
    min_size=1,
    max_size=4,
).map(lambda parts: "".join(phrase + gap for phrase, gap in parts)[: -len(parts[-1][1])])
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\w+|\S')


@st.composite
def assessments(draw, texts=TEXTS):
    data = json.loads(CLEAN)
    data["overall_rating"] = draw(st.sampled_from(["red", "amber", "green"]))
    data["aspects"][2] |= {"analysis": draw(texts), "quotes": draw(st.lists(texts, max_size=2))}
    data["policy_compliance"][1] |= {"compliant": draw(st.booleans()), "notes": draw(st.none() | texts)}
    data["recommendations"] = draw(st.lists(texts, max_size=3))
    return data | {"summary": draw(texts)}


def read_or_none(reply):
    try:
        return read_reply(reply, Assessment).value
    except ReplyError as error:
        str(error).encode()
        return None


def damaged(token, following, choose):
    """One token of valid JSON, perhaps written in a way that keeps its meaning."""
    options = [token] * 8
    if token == ",":
        options += ["\n", ", // checked\n", " /* checked */ ,"]
    elif token in ("true", "false"):
        options += [token.title(), '"Yes"' if token == "true" else '"no"']
    elif token[0] == '"':
        options += [repr(json.loads(token)), re.sub(r"\\.", lambda m: m[0].replace("\\n", "\n"), token)]
        if following == ":":
            options += [token[1:-1], token.upper()]
    return choose(options) + (choose(["", ","]) if following in "]}" and token not in "[{" else "")


@given(assessments(), st.sampled_from([None, 2]), st.booleans())
def test_valid_json_reads_back_with_no_warning(data, indent, ensure_ascii):
    reading = read_reply(json.dumps(data, indent=indent, ensure_ascii=ensure_ascii), Assessment)
    assert (reading.value.model_dump(exclude_unset=True), reading.warnings) == (data, [])


@pytest.mark.parametrize("write", [json.dumps, repr, lambda data: json.dumps(json.dumps([data]))])
def test_every_proper_prefix_of_the_clean_reply_is_refused(write):
    reply = write(json.loads(CLEAN))
    for length in range(len(reply)):
        refused(reply[:length])


@settings(max_examples=30)
@given(assessments(), st.sampled_from(["", "```json\n"]), st.data())
def test_a_proper_prefix_of_any_valid_reply_is_refused(data, opening, more):
    reply = json.dumps(data, ensure_ascii=False)
    after_brackets = [bracket.end() for bracket in re.finditer(r"[\]}](?=.)", reply)]
    for length in [*after_brackets[-6:], more.draw(st.integers(0, len(reply) - 1))]:
        refused(opening + reply[:length])


@given(
    assessments(),
    st.randoms(use_true_random=True),
    st.sampled_from(["{}", "<think>{{</think>So:\n{}\nDone."]),
)
def test_harmless_damage_reads_back_equal_or_is_refused(data, random, frame):
    tokens = TOKEN.findall(json.dumps(data))
    body = " ".join(
        damaged(token, after, random.choice) for token, after in zip(tokens, [*tokens[1:], "$"], strict=True)
    )
    assert read_or_none(frame.format(body)) in (None, Assessment.model_validate(data))


@given(assessments(SENTENCES), st.sampled_from([None, 2]))
def test_unescaped_quotes_read_back_equal_or_are_refused(data, indent):
    reply = json.dumps(data, indent=indent).replace('\\"', '"')
    assert read_or_none(reply) in (None, Assessment.model_validate(data))


@given(
    st.sampled_from([trap["reply"] for trap in TRAPS]),
    st.integers(0, 2100),
    st.integers(0, 30),
    LOOKALIKES | st.text(st.characters(exclude_categories=()), max_size=4) | st.just("[" * 2000),
)
def test_any_text_is_refused_or_can_be_stored(reply, position, removed, inserted):
    value = read_or_none(reply[:position] + inserted + reply[position + removed :])
    assert value is None or Assessment.model_validate_json(value.model_dump_json().encode()) == value
