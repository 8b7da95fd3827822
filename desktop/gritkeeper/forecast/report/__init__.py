"""A forecast's results as sentences, warnings, tables and JSON."""
