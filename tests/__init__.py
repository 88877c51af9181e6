"""Unit and property tests, mirroring the package."""
