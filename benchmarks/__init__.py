"""Timings of every feature, beside the peers where they exist: `python -m benchmarks`."""
