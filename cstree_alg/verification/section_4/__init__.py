"""Trees with targets, many at once: what the claims of Section 4 and the repairs are checked on."""
