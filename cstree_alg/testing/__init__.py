"""Hypothesis strategies and assertions for testing code about CStrees."""
