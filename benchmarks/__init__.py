"""Benchmarks and the chaos run, all against the stand-in on loopback."""
