"""Section 4: complete targets, context I-DAGs and the I-Markov property."""
