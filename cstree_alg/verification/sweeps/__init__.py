"""How a space is cut into portions, and how those are run and stored."""
