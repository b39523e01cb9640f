from benchmarks import chaos
from tests.acceptance.warm_worker import WarmWorker


def test_a_short_chaos_run_breaks_no_promise(monkeypatch):
    monkeypatch.setattr("benchmarks.rig.Rig.worker_class", WarmWorker)

    assert chaos.run(reviews=40, seed=1, seconds=200, blow_every=1, most_blows=4) == []
