"""Pictures of trees, graphs and counterexamples."""
