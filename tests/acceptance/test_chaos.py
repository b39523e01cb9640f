from benchmarks import chaos


def test_a_short_chaos_run_breaks_no_promise():
    assert chaos.run(reviews=40, seed=1, seconds=200, blow_every=2, most_blows=4) == []
