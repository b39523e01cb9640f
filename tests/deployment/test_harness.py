def test_a_further_worker_has_settings_of_its_own(bare_stack, review_id):
    bare_stack.start_worker(api_key="a-key-for-this-worker", CLAUDE_MODEL="claude-opus-5")

    bare_stack.review(review_id)

    request = bare_stack.await_request(review_id, "structure")
    assert "a-key-for-this-worker" in str(request.headers)
    assert request.body["model"] == "claude-opus-5"
    assert bare_stack.variables()["ANTHROPIC_API_KEY"] == "stand-in-dummy-key"
