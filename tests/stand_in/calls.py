def arguments(step="structure", job="rev_1", prompt="Assess this.", **overrides):
    return {
        "model": "claude-sonnet-5-5",
        "max_tokens": 12_000,
        "messages": [{"role": "user", "content": prompt}],
        "extra_headers": {"x-reviewchain-job": job, "x-reviewchain-step": step},
    } | overrides


def ask(client, *args, **overrides):
    with client.messages.stream(**arguments(*args, **overrides)) as stream:
        return stream.get_final_message()


def text_of(client, *args, **overrides):
    return ask(client, *args, **overrides).content[-1].text
