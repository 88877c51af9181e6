"""Certificates: counterexamples with proofs that a small, separate program can check."""
