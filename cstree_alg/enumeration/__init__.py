"""Counting, listing, ranking and sampling of stagings and CStrees."""
