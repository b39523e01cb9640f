from benchmarks import chaos
from tests.acceptance.warm_worker import WarmWorker


def test_a_short_chaos_run_breaks_no_promise(monkeypatch):
    monkeypatch.setattr("benchmarks.rig.Rig.worker_class", WarmWorker)

    assert chaos.run(reviews=24, seed=6, seconds=200, blow_every=0.3, most_blows=6) == []
