"""Many trees at once, with one bit for each: a fact about them all is one row of words."""
