"""What a CStree implies: closure, contexts, graphs, statements and equivalence."""
