"""Model files, tables, and other tools' formats."""
