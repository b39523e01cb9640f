import pytest

from reviewchain.verdict import merge_verdict
from tests.verdict.pairs import CACHE, LOGS, RETRY, draft, json_verdict, resolutions, resolved, verdict

READS, WRITES = (f"What should the default timeout be for database {kind}?" for kind in ("reads", "writes"))
ONE_CLOSED = f"- [x] ~~{CACHE}~~ **RESOLVED:** Redis.\n- [ ] {RETRY}\n- [ ] {LOGS}"


@pytest.mark.parametrize(
    ("quoted", "question"),
    [
        ("Should the cache be kept in Redis or on disk?", CACHE),
        ("Should the cache...", CACHE),
        ("How many retries … alert the operator?", RETRY),
        ("How many retries?", RETRY),
        ("how many retries should a failed uplaod get before we alert the operater", RETRY),
        ("How many retries does a failed upload get before the operator is alerted, at most?", RETRY),
        ("Do we need to redact user_email from the audit logs (GDPR)?", LOGS),
        ("Redact audit logs", LOGS),
        ("Default timeout for database writes?", WRITES),
        (READS, READS),
    ],
)
def test_a_shortened_or_reworded_question_is_found(quoted, question):
    result = merge_verdict(draft([CACHE, RETRY, LOGS, READS, WRITES]), verdict(resolved(quoted)))
    assert resolutions(result) == {question: "Yes."}


@pytest.mark.parametrize(
    ("questions", "quoted"),
    [
        ([READS, WRITES], "What should the default timeout be...?"),
        ([READS, READS], READS),
        ([READS], WRITES),
        (
            ["Should the sync client retry uploads by default?"],
            "Should the async client retry uploads by default?",
        ),
        (["Should we drop support for Python 3.10 now?"], "Should we drop support for Python 3.11 now?"),
        (["Should we log request bodies?"], "Should we not log request bodies?"),
        (
            ["Should retries happen before the upload lock is taken?"],
            "Should retries happen after the upload lock is taken?",
        ),
        ([CACHE], "Should the cache be encrypted?"),
        ([RETRY], "Who is the operator?"),
        ([LOGS], "Which licence should we choose?"),
    ],
)
def test_a_weak_or_double_match_changes_nothing(questions, quoted):
    result = merge_verdict(
        draft(questions),
        verdict(resolved(quoted).replace("- ", "1. ", 1) if len(questions) == 1 else resolved(quoted)),
    )
    assert (result.resolved, result.still_open, len(result.unmatched)) == ([], questions, 1)
    assert quoted in result.unmatched[0]
    assert [warning.code for warning in result.warnings] == ["answer_unmatched"]


def test_a_repeated_question_is_not_moved_to_its_open_twin():
    text = draft(f"- [x] {READS} Five seconds.\n- [ ] {WRITES}")
    result = merge_verdict(text, verdict(resolved(READS)))
    assert (result.resolved, result.unmatched, result.still_open) == ([], [], [WRITES])
    assert [warning.code for warning in result.warnings] == ["already_closed"]


def test_a_list_s_own_numbers_do_not_outrank_the_text():
    entries = f"1. {LOGS}\n   Resolution: Yes.\n2. {CACHE}\n   Resolution: Redis."
    assert resolutions(merge_verdict(draft(), verdict(entries))) == {LOGS: "Yes.", CACHE: "Redis."}


def test_rival_answers():
    assert merge_verdict(draft(), verdict(f"{resolved(LOGS)}\n{resolved(LOGS, 'No.')}")).resolved == []
    assert resolutions(merge_verdict(draft(), verdict(f"{resolved(LOGS)}\n{resolved(LOGS)}"))) == {
        LOGS: "Yes."
    }
    result = merge_verdict(draft(), verdict(f"{resolved('Redact audit logs', 'No.')}\n{resolved(LOGS)}"))
    assert (resolutions(result), len(result.unmatched)) == ({LOGS: "Yes."}, 1)


def test_an_entry_that_only_copies_the_question_is_no_answer():
    question = "Is the limit 2 GB? The host says so."
    assert merge_verdict(draft([question]), verdict(f"- [x] {question}")).still_open == [question]


@pytest.mark.parametrize(
    ("questions", "entries", "expected"),
    [
        # Counting all questions, or only the open ones
        (ONE_CLOSED, ["RESOLVED Q2: Three.", "RESOLVED Q3: Yes."], {RETRY: "Three.", LOGS: "Yes."}),
        (ONE_CLOSED, ["Q1 (retries) RESOLVED: Three.", "Q2 RESOLVED: Yes."], {RETRY: "Three.", LOGS: "Yes."}),
        (ONE_CLOSED, ["Q1 RESOLVED: Redis.", "Q2 RESOLVED: Three retries."], {RETRY: "Three retries."}),
        (ONE_CLOSED, ["RESOLVED Q2: Yes."], {}),
        # The draft's own labels
        ("- [ ] **Q4:** Why?\n- [ ] **Q1:** When?", ["RESOLVED Q1: Now."], {"**Q1:** When?": "Now."}),
        ("- [ ] Q4: Why?\n- [ ] Q5: When?\n- [ ] How?", ["RESOLVED Q5: Now."], {"Q5: When?": "Now."}),
        ("1. Why?\n1. When?", ["RESOLVED Q2: Now."], {"When?": "Now."}),
        ("- [ ] None — so far\n- [ ] When?", ["RESOLVED Q1: Now."], {"When?": "Now."}),
        # A number that cannot be right
        ([CACHE, RETRY], ["RESOLVED Q3: Yes.", "RESOLVED Q0: No."], {}),
        ([CACHE, RETRY], ["Open Question 1 (upload retries) RESOLVED: Three."], {}),
        ([CACHE, RETRY], ["RESOLVED Q1: Alert the operator after three retries."], {}),
        ([CACHE, RETRY], ["RESOLVED Q1: Which licence do we choose? MIT."], {}),
        # A number settles what the text cannot
        ([READS, WRITES], ["Open Question 2 (default timeout) RESOLVED: 5 s."], {WRITES: "5 s."}),
        # No numbers
        (
            [CACHE, RETRY],
            ["Section 1 Open Question RESOLVED: A.", "Section 1 Open Question RESOLVED: B."],
            {CACHE: "A.", RETRY: "B."},
        ),
        (
            ONE_CLOSED,
            ["OPEN QUESTION RESOLVED: Three.", "OPEN QUESTION RESOLVED: Yes."],
            {RETRY: "Three.", LOGS: "Yes."},
        ),
        (
            ONE_CLOSED,
            [f"OPEN QUESTION RESOLVED: {word}" for word in ("Same.", "Three.", "Yes.")],
            {RETRY: "Three.", LOGS: "Yes."},
        ),
        (
            [CACHE, RETRY],
            ["RESOLVED Q1: Redis.", "Open Question RESOLVED: Three."],
            {CACHE: "Redis.", RETRY: "Three."},
        ),
        ([CACHE, RETRY], ["Section 1 Open Question RESOLVED: Yes."], {}),
        (
            [CACHE, RETRY],
            ["Open Question RESOLVED: Three retries per upload."],
            {RETRY: "Three retries per upload."},
        ),
        (
            [CACHE, RETRY],
            ["Open Question RESOLVED: Three retries per upload.", "Open Question RESOLVED: Cache in Redis."],
            {RETRY: "Three retries per upload.", CACHE: "Cache in Redis."},
        ),
        ([CACHE], ["RESOLVED: The earlier path problem is gone."], {}),
    ],
)
def test_numbers_and_order(questions, entries, expected):
    result = merge_verdict(draft(questions), json_verdict(*entries))
    assert (resolutions(result), result.suggestions) == (expected, [])


@pytest.mark.parametrize(
    ("question", "quoted", "is_same"),
    [
        ("What is the maximum number of requests we allow per key?", "Max number of requests per key?", True),
        ("Should we create the directory if it does not exist?", "Create the dir if it doesn't exist?", True),
        ("Should we support C# (later)?", "Support C#?", True),
        ("Should we support C++ projects?", "Should we support C# projects?", False),
        ("What is the maximum size of an upload?", "What is the min size of an upload?", False),
    ],
)
def test_short_forms_are_the_same_word_and_signs_are_not(question, quoted, is_same):
    result = merge_verdict(draft([question, LOGS]), verdict(resolved(quoted)))
    assert resolutions(result) == ({question: "Yes."} if is_same else {})


def test_a_reviewer_may_adopt_the_answer_that_the_draft_proposes():
    question = "Use SQLite or JSON? → SQLite"
    result = merge_verdict(draft([question]), verdict(resolved("Use SQLite or JSON?", "SQLite")))
    assert resolutions(result) == {question: "SQLite"}
