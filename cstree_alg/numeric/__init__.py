"""Parameters on a tree: distributions, sampling, queries, estimates and scores."""
