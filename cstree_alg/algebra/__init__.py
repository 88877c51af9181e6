"""Trees as polynomial maps, and statements as polynomial ideals."""
